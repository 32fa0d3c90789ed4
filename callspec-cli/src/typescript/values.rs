//! The private constants or functions that stand for named types at run time.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::forms::{Forms, Refer};
use super::names::Names;
use super::scope::{Scope, camel};
use callspec::model::{Schema, TypeId, Types};

/// One kind of value, such as the zod schemas. Only those that are referred to get declared.
pub struct Values {
    forms: Forms,
    names: HashMap<TypeId, String>,
    referenced: HashSet<TypeId>,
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
        let referenced = types.ids().filter(|id| types[*id].referenced);
        Self {
            names: firsts.map(name).collect(),
            referenced: referenced.map(|id| forms.of(id)).collect(),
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

    /// Whether the type may be part of a cycle, and so has to be referred to lazily.
    pub fn is_lazy(&self, id: TypeId) -> bool {
        self.referenced.contains(&self.forms.of(id))
    }

    /// Declares every value that has been named, each after those that it refers to directly.
    pub fn declare(&self, declare: impl Fn(TypeId, &str) -> String) -> Vec<String> {
        let mut declared = BTreeMap::new();
        let next = || self.wanted.borrow_mut().pop();
        while let Some(form) = next() {
            let entry = declared.entry((self.is_lazy(form), form));
            entry.or_insert_with(|| declare(form, &self.names[&form]));
        }
        declared.into_values().collect()
    }
}
