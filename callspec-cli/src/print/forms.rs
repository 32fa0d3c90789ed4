//! Finds the occurrences of a named type that can share one declaration.

use std::collections::{BTreeMap, HashMap, HashSet};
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

    /// Gives each form a name. `spell` makes an identifier of a type's title, and `claim` takes a
    /// name for a form unless it is taken.
    ///
    /// The form that replies use keeps the plain name, as in `User` and `UserInput`. A type whose
    /// name is taken by something else gets `Type` after it, and then a number.
    pub fn name<T>(
        &self,
        types: &Types,
        spell: impl Fn(&str) -> String,
        mut claim: impl FnMut(&str, TypeId) -> Option<T>,
    ) -> BTreeMap<TypeId, T> {
        let outputs = types.ids().filter(|id| types[*id].is_output);
        let outputs: HashSet<_> = outputs.map(|id| self.of(id)).collect();
        let mut forms: Vec<_> = types.ids().filter(|id| self.of(*id) == *id).collect();
        forms.sort_by_key(|form| !outputs.contains(form));

        let mut named = BTreeMap::new();
        let mut directions = HashSet::new();
        // A name made by adding a suffix must not take the own name of another type.
        forms.retain(|&form| {
            directions.insert((&types[form].name, outputs.contains(&form)));
            let name = claim(&spell(&types[form].name), form);
            name.map(|name| named.insert(form, name)).is_none()
        });
        let mut numbers = HashMap::new();
        for form in forms {
            let (title, is_output) = (&types[form].name, outputs.contains(&form));
            let suffix = match (directions.contains(&(title, !is_output)), is_output) {
                (true, true) => "Output",
                (true, false) => "Input",
                (false, _) => "Type",
            };
            let wanted = format!("{}{suffix}", spell(title));
            let mut name = claim(&wanted, form);
            while name.is_none() {
                let number = numbers.entry(wanted.clone()).or_insert(1);
                *number += 1;
                name = claim(&format!("{wanted}{number}"), form);
            }
            named.extend(name.map(|name| (form, name)));
        }
        named
    }
}
