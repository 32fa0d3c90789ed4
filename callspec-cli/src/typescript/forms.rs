//! Finds the occurrences of a named type that can share one declaration.

use std::collections::HashMap;
use std::hash::Hash;

use callspec::model::{Schema, TypeId, Types};

/// How a printer refers to a named type.
pub type Refer<'a> = &'a dyn Fn(TypeId) -> String;

/// One round tells apart types that differ one level further down. Only a contrived document needs
/// more than a few, and it gets a declaration for each occurrence.
const MAX_ROUNDS: usize = 100;

/// Maps each type to the first that has the same label and prints the same.
#[derive(Debug)]
pub struct Forms(Vec<TypeId>);

impl Forms {
    /// Types may be recursive, so this starts by taking all with one label for equal, and splits
    /// the groups until the members of each print alike.
    pub fn new<'a>(
        types: &Types,
        label: impl Fn(TypeId) -> &'a str,
        print: impl Fn(&Schema, Refer<'_>) -> String,
    ) -> Self {
        let mut forms = Self::by_key(types, label);
        for _ in 0..MAX_ROUNDS {
            let mut is_shared = vec![false; forms.0.len()];
            for id in types.ids().filter(|id| forms.of(*id) != *id) {
                is_shared[forms.of(id).0] = true;
            }
            let split = Self::by_key(types, |id| {
                let refer = |inner| format!("#{}", forms.of(inner).0);
                let form = forms.of(id);
                (form, is_shared[form.0].then(|| print(&types[id].schema, &refer)))
            });
            if split.0 == forms.0 {
                return forms;
            }
            forms = split;
        }
        Self(types.ids().collect())
    }

    fn by_key<K: Hash + Eq>(types: &Types, key: impl Fn(TypeId) -> K) -> Self {
        let mut first = HashMap::new();
        Self(types.ids().map(|id| *first.entry(key(id)).or_insert(id)).collect())
    }

    pub fn of(&self, id: TypeId) -> TypeId {
        self.0[id.0]
    }
}
