//! Which types and failures share a declaration, and what each is called.

use std::collections::{BTreeMap, HashMap, HashSet};

use callspec::model::{Kind, Schema, TypeId, Types};

use super::lower::{Lowering, is_option};
use super::{Failure, type_name};
use crate::contract::Contract;
use crate::print::{Forms, Refer, Scope};

/// The names that a language needs.
pub struct Style {
    /// What nothing may be called.
    pub taken: Scope,
    /// What is declared for each route, beside its `Input`, `Output` and `Headers`.
    pub suffixes: &'static [&'static str],
    /// What no failure may be called, though a type may.
    pub no_failures: &'static [&'static str],
    /// What no type may be called, though a failure may.
    pub no_types: Vec<&'static str>,
}

impl Style {
    pub(super) fn claim_stem(&mut self, route: &str) -> String {
        let wanted = type_name(route);
        let (mut stem, mut number) = (wanted.clone(), 1);
        let suffixes = ["Input", "Output", "Headers"].iter().chain(self.suffixes);
        while suffixes.clone().any(|suffix| self.taken.has(&format!("{stem}{suffix}"))) {
            number += 1;
            stem = format!("{wanted}{number}");
        }
        for suffix in suffixes {
            self.taken.try_claim(&format!("{stem}{suffix}"));
        }
        stem
    }

    /// A second `LOCKED`, with other data, is called after its route: `SaveLocked`.
    fn claim_failure(&mut self, code: &str, stem: &str) -> String {
        let name = type_name(code);
        if !self.no_failures.contains(&name.as_str()) && self.taken.try_claim(&name) {
            return name;
        }
        self.taken.claim(&format!("{stem}{name}"))
    }
}

/// Text that is equal for schemas that give the same type.
pub(super) fn fingerprint(schema: &Schema, types: &Types, refer: Refer<'_>) -> String {
    let lowering = Lowering { types, refer, keeps_required: false, keeps_docs: false };
    format!("{:?}", lowering.lower(schema))
}

/// An input that demands a field even where it is null shares its declaration with no other form.
pub(super) fn forms(types: &Types) -> Forms {
    let demands_null = |schema: &Schema| match &schema.kind {
        Kind::Object(object) => {
            object.fields.values().any(|field| field.required && is_option(&field.schema))
        }
        _ => false,
    };
    let label = |id: TypeId| {
        let named = &types[id];
        let is_strict = named.is_input && named.schema.descendants().any(demands_null);
        format!("{} {is_strict}", named.name)
    };
    let labels: Vec<_> = types.ids().map(label).collect();
    Forms::new(types, |id| &labels[id.0], |schema, refer| fingerprint(schema, types, refer))
}

/// The distinct failures, still without their data, and the positions of each route's.
pub(super) fn failures<'c>(
    contract: &'c Contract,
    stems: &[String],
    forms: &Forms,
    style: &mut Style,
) -> (Vec<Failure<'c>>, Vec<Vec<usize>>) {
    let refer = |id| forms.of(id).0.to_string();
    let (mut all, mut positions, mut by_route) = (Vec::new(), HashMap::new(), Vec::new());
    for (route, stem) in contract.routes.values().zip(stems) {
        let own = route.errors.iter().map(|(code, error)| {
            let data = error.data.as_ref().map(|data| fingerprint(data, &contract.types, &refer));
            *positions.entry((code, data, error.requires_data)).or_insert_with(|| {
                all.push(Failure {
                    name: style.claim_failure(code, stem),
                    code,
                    error,
                    data: None,
                });
                all.len() - 1
            })
        });
        by_route.push(own.collect());
    }
    (all, by_route)
}

/// The name of each form, and the exports that are not one of those.
pub(super) fn name_types<'c>(
    contract: &'c Contract,
    stems: &[String],
    failures: &[Failure<'_>],
    forms: &Forms,
    scope: &mut Scope,
) -> (BTreeMap<TypeId, String>, Vec<(String, &'c Schema)>) {
    // A route's `RegisterInput` may be the type that wants that name. Then the two are one.
    let mut aliases = HashSet::new();
    let mut alias = |name: &str, schema: &Schema| {
        if let Kind::Named(id) = schema.kind {
            aliases.insert((name.to_owned(), forms.of(id)));
        }
    };
    for (route, stem) in contract.routes.values().zip(stems) {
        alias(&format!("{stem}Input"), &route.input);
        alias(&format!("{stem}Output"), &route.output);
    }
    let mut exports = Vec::new();
    for (name, schema) in &contract.exports {
        let name = scope.claim_or(&type_name(name), "Type");
        alias(&name, schema);
        exports.push((name, schema));
    }

    let failures: HashSet<_> = failures.iter().map(|failure| failure.name.as_str()).collect();
    let spell = |title: &str| match type_name(title) {
        name if failures.contains(name.as_str()) => format!("{name}Data"),
        name => name,
    };
    let names = forms.name(&contract.types, spell, |name, form| {
        let is_free = aliases.contains(&(name.to_owned(), form)) || scope.try_claim(name);
        is_free.then(|| name.to_owned())
    });
    exports.retain(
        |(name, schema)| !matches!(schema.kind, Kind::Named(id) if names[&forms.of(id)] == *name),
    );
    (names, exports)
}
