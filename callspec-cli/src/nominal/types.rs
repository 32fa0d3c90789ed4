//! Types without their rules. A record or a choice has no name here: its printer gives it one.

use serde_json::Value;

use super::Doc;

#[derive(Clone, Debug)]
pub enum Type {
    Any,
    Never,
    Null,
    Boolean,
    Literal(Value),
    /// With the machine type that `format` states, such as `u32`, or else `u64` or `i64`.
    Integer(&'static str),
    Float {
        is_single: bool,
    },
    Text(Format),
    List(Box<Type>),
    Tuple(Vec<Type>),
    /// Keys and values. The keys are `Text`, an `Integer`, or a choice of words.
    Map(Box<Type>, Box<Type>),
    Nullable(Box<Type>),
    Record(Record),
    Choice(Choice),
    Named(String),
}

/// What a string stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Plain,
    Uuid,
    Date,
    Time,
    DateTime,
    Decimal,
    Integer { is_signed: bool },
}

#[derive(Clone, Debug)]
pub struct Record {
    pub fields: Vec<Field>,
    /// The values of all other keys, as in a flattened map.
    pub rest: Option<Box<Type>>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// As on the wire.
    pub name: String,
    pub doc: Doc,
    pub ty: Type,
    pub is_required: bool,
    pub may_be_null: bool,
    /// Whether `null` means something else than leaving the field out.
    pub is_patch: bool,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub tagging: Tagging,
    pub variants: Vec<Variant>,
}

/// In serde's terms. The variants of all but `Untagged` are words or records, never named types.
#[derive(Clone, Debug)]
pub enum Tagging {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

#[derive(Clone, Debug)]
pub struct Variant {
    /// For a tagged variant, as on the wire.
    pub name: String,
    pub doc: Doc,
    /// The whole alternative, with its tag.
    pub ty: Type,
}

impl Type {
    /// The string that is this type's only value.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Literal(value) => value.as_str(),
            _ => None,
        }
    }

    /// The types directly inside this one.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::List(inner) | Self::Nullable(inner) => vec![inner],
            Self::Tuple(items) => items.iter().collect(),
            Self::Map(keys, values) => vec![keys, values],
            Self::Record(Record { fields, rest }) => {
                fields.iter().map(|field| &field.ty).chain(rest.as_deref()).collect()
            }
            Self::Choice(choice) => choice.variants.iter().map(|variant| &variant.ty).collect(),
            _ => Vec::new(),
        }
    }
}

impl Choice {
    pub fn tag(&self) -> Option<&str> {
        match &self.tagging {
            Tagging::Internal { tag } | Tagging::Adjacent { tag, .. } => Some(tag),
            Tagging::External | Tagging::Untagged => None,
        }
    }
}
