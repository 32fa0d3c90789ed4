//! The private constants or functions that stand for named types at run time.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::names::Names;
use crate::print::{Forms, Refer, Scope, camel};
use callspec::model::{Schema, TypeId, Types};

/// TypeScript writes an inferred type out in full, which takes 2^20 steps for a type that holds the
/// one below it twice, 20 deep. So a type that holds more types than this is referred to by name.
const MAX_WEIGHT: usize = 200;

/// One kind of value, such as the zod schemas. Only those that are referred to get declared.
pub struct Values {
    forms: Forms,
    names: HashMap<TypeId, String>,
    lazy: HashSet<TypeId>,
    /// The place of each form, which is after those that it holds.
    places: HashMap<TypeId, usize>,
    wanted: RefCell<Vec<TypeId>>,
}

impl Values {
    /// Two occurrences of one TypeScript type still need a value each if their rules differ.
    pub fn new(
        types: &Types,
        names: &Names<'_>,
        module: &mut Scope,
        suffix: &str,
        print: impl Fn(&Schema, Refer<'_>) -> String,
    ) -> Self {
        let forms = Forms::new(types, |id| &names.of(id).name, print);
        let firsts = types.ids().filter(|id| forms.of(*id) == *id);
        let name = |id| (id, module.claim(&format!("{}{suffix}", camel(&names.of(id).name))));
        let lazy =
            types.ids().filter(|id| types[*id].cycle.is_some() || types[*id].weight > MAX_WEIGHT);
        let places = types.ordered().iter().enumerate().rev();
        Self {
            names: firsts.map(name).collect(),
            lazy: lazy.map(|id| forms.of(id)).collect(),
            places: places.map(|(place, id)| (forms.of(*id), place)).collect(),
            wanted: RefCell::default(),
            forms,
        }
    }

    /// The name of a type's value, which will now be declared.
    pub fn name(&self, id: TypeId) -> &str {
        let form = self.forms.of(id);
        self.wanted.borrow_mut().push(form);
        &self.names[&form]
    }

    /// Whether the type is part of a cycle, or very large, and so has to be referred to lazily.
    pub fn is_lazy(&self, id: TypeId) -> bool {
        self.lazy.contains(&self.forms.of(id))
    }

    /// Declares every value that has been named, each after those that it refers to directly.
    pub fn declare(&self, declare: impl Fn(TypeId, &str) -> String) -> Vec<String> {
        let mut declared = BTreeMap::new();
        let next = || self.wanted.borrow_mut().pop();
        while let Some(form) = next() {
            let entry = declared.entry((self.is_lazy(form), self.places[&form]));
            entry.or_insert_with(|| declare(form, &self.names[&form]));
        }
        declared.into_values().collect()
    }
}
