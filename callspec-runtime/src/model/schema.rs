//! What a schema says, with one variant for each kind of JSON value.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Number, Value};

use super::TypeId;

/// The one way to write each integer as text: the patterns of `IntString`, and of integer keys.
pub const UNSIGNED: &str = "^(0|[1-9][0-9]*)$";
pub const SIGNED: &str = "^(0|-?[1-9][0-9]*)$";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Schema {
    pub kind: Kind,
    pub notes: Notes,
    /// Keywords that restrict values in ways that `kind` cannot express, each with the text of a schema
    /// that has only that rule.
    pub unsupported: BTreeSet<(String, String)>,
    /// Whether `kind` may admit too much for another reason, as for a `const` beside a `pattern`.
    pub loose: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Any,
    Never,
    Null,
    Boolean,
    /// One boolean, number or string.
    Literal(Value),
    Number(Box<Numeric>),
    String(Box<Text>),
    Array(Box<Array>),
    Object(Box<Object>),
    /// Two or more alternatives, none of which is itself a union, `Any` or `Never`.
    Union(Vec<Schema>),
    Named(TypeId),
}

/// What a schema says to people.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes {
    pub description: String,
    pub default: Option<Box<Value>>,
    /// The first of `examples`.
    pub example: Option<Box<Value>>,
    pub deprecated: bool,
    /// `x-message`: what to say in place of the message of any broken rule.
    pub message: Option<String>,
    /// `x-patch`: an absent field and a null one mean different things.
    pub patch: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub integer: bool,
    /// The machine type, such as `uint32`.
    pub format: Option<String>,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub multiple_of: Vec<Number>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    pub value: Number,
    pub exclusive: bool,
}

/// Limits on a count of characters, items or entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub min: u64,
    pub max: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text {
    pub size: Size,
    pub patterns: BTreeSet<String>,
    pub formats: BTreeSet<String>,
    /// What the text must keep to if it is a decimal number, such as `-1.5e3`. It is compared exactly.
    pub number: Option<Numeric>,
    /// `x-integer`: the machine type of an integer that is written as text, such as `uint32`.
    pub integer: Option<String>,
    /// `x-trim`: the rules hold for the text without the white space at its ends.
    pub trimmed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The leading items of a tuple. Those beyond `size.min` may be absent.
    pub prefix: Vec<Schema>,
    /// Every item after them.
    pub rest: Schema,
    pub size: Size,
    pub unique: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub fields: BTreeMap<String, Field>,
    /// The values of all other keys: `Never` if they are refused, `None` if nothing is said.
    pub rest: Option<Schema>,
    /// What those other keys must look like.
    pub keys: Option<Schema>,
    /// The keys that must be there if a certain key is.
    pub needs: BTreeMap<String, BTreeSet<String>>,
    pub size: Size,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub schema: Schema,
    pub required: bool,
}

static ANY: Schema = Schema {
    kind: Kind::Any,
    notes: Notes {
        description: String::new(),
        default: None,
        example: None,
        deprecated: false,
        message: None,
        patch: false,
    },
    unsupported: BTreeSet::new(),
    loose: false,
};

impl Schema {
    pub fn any() -> &'static Self {
        &ANY
    }

    pub fn is_never(&self) -> bool {
        self.kind == Kind::Never
    }

    /// The schemas directly inside this one. A named type is not entered.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Union(options) => options.iter().collect(),
            Kind::Array(array) => array.prefix.iter().chain([&array.rest]).collect(),
            Kind::Object(object) => {
                let fields = object.fields.values().map(|field| &field.schema);
                fields.chain(&object.rest).chain(&object.keys).collect()
            }
            _ => Vec::new(),
        }
    }

    /// This schema and all inside it, each before its children. A named type is not entered.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The named types that this schema mentions, once for each mention.
    pub fn mentions(&self) -> impl Iterator<Item = TypeId> {
        self.descendants().filter_map(|schema| match schema.kind {
            Kind::Named(id) => Some(id),
            _ => None,
        })
    }

    /// The schema of the values that any of `options` admits.
    pub fn union(options: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for option in options {
            match option.kind {
                Kind::Never => {}
                Kind::Union(inner) => flat.extend(inner),
                _ => flat.push(option),
            }
        }
        if flat.len() > 1
            && let Some(index) = flat.iter().position(|it| it.kind == Kind::Any)
        {
            // Its rules, such as a `not`, do not hold for the others.
            let mut any = flat.swap_remove(index);
            any.loose |= !std::mem::take(&mut any.unsupported).is_empty();
            return any;
        }
        // Most unions are an `Option`'s two, and a mount holds thousands of them.
        flat.shrink_to_fit();
        match flat.len() {
            0 => Kind::Never.into(),
            1 => flat.remove(0),
            _ => Kind::Union(flat).into(),
        }
    }
}

impl From<Kind> for Schema {
    fn from(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl Size {
    pub fn admits(self, count: usize) -> bool {
        (self.min..=self.max.unwrap_or(u64::MAX)).contains(&(count as u64))
    }
}

impl Array {
    /// How many of the tuple's items must be there.
    pub fn required(&self) -> usize {
        self.size.min.min(self.prefix.len() as u64) as usize
    }
}

impl Object {
    /// The values of the undeclared keys that are part of the type, as those of a map are.
    ///
    /// A struct that says nothing of other keys merely tolerates them. An object that says nothing
    /// at all is a map of anything.
    pub fn entries(&self) -> Option<&Schema> {
        match &self.rest {
            Some(_) => self.stated_entries(),
            None => self.fields.is_empty().then_some(Schema::any()),
        }
    }

    /// The same, but only if the schema says so.
    pub fn stated_entries(&self) -> Option<&Schema> {
        self.rest.as_ref().filter(|rest| !rest.is_never())
    }

    /// The required fields that have one possible value, by which a union tells its variants apart.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().filter_map(|(name, field)| match &field.schema.kind {
            Kind::Literal(value) if field.required => Some((name.as_str(), value)),
            _ => None,
        })
    }
}

/// Compares integers exactly, as the 64-bit limits are not all floats.
pub fn order(a: &Number, b: &Number) -> Ordering {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal),
    }
}
