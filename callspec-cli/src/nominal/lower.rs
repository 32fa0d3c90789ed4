//! From a schema to a [`Type`].

use std::cmp::Reverse;
use std::collections::HashSet;

use callspec::model::{
    self, Array, Kind, Notes, Numeric, Object, SIGNED, Schema, Text, Types, UNSIGNED, Union,
};

use super::{Choice, Doc, Field, Format, Record, Tagging, Type, Variant};
use crate::print::Refer;

const INTEGERS: [(&str, &str); 10] = [
    ("int8", "i8"),
    ("int16", "i16"),
    ("int32", "i32"),
    ("int64", "i64"),
    ("int128", "i128"),
    ("uint8", "u8"),
    ("uint16", "u16"),
    ("uint32", "u32"),
    ("uint64", "u64"),
    ("uint128", "u128"),
];

const FORMATS: [(&str, Format); 7] = [
    ("uuid", Format::Uuid),
    ("date", Format::Date),
    ("time", Format::Time),
    ("partial-time", Format::Time),
    ("date-time", Format::DateTime),
    ("partial-date-time", Format::DateTime),
    ("decimal", Format::Decimal),
];

/// How the patterns of the decimal types begin.
const DECIMAL: &str = r"^-?\d+(\.\d+)?";
/// The patterns of a map's keys, where they are integers. Documents of format 2 have the last two.
const INT_KEYS: [&str; 4] = [UNSIGNED, SIGNED, r"^\d+$", r"^-?\d+$"];

#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub types: &'a Types,
    pub refer: Refer<'a>,
    /// A reply always has its `Option` fields, and an input may leave them out. Unless this is set,
    /// each such field is optional, so that one type serves for both.
    pub keeps_required: bool,
    pub keeps_docs: bool,
}

impl Lowering<'_> {
    pub fn lower(self, schema: &Schema) -> Type {
        match &schema.kind {
            Kind::Any => Type::Any,
            Kind::Never => Type::Never,
            Kind::Null => Type::Null,
            Kind::Boolean => Type::Boolean,
            Kind::Literal(value) => Type::Literal(value.clone()),
            Kind::Number(number) if number.integer => Type::Integer(machine_type(number)),
            Kind::Number(number) => {
                Type::Float { is_single: number.format.as_deref() == Some("float") }
            }
            Kind::String(text) => Type::Text(format(text)),
            Kind::Array(array) => self.array(array),
            Kind::Object(object) => self.object(object),
            Kind::Union(options) => self.union(options),
            Kind::Named(id) => Type::Named((self.refer)(*id)),
        }
    }

    fn doc(self, notes: &Notes) -> Doc {
        if self.keeps_docs { Doc::of(notes) } else { Doc::default() }
    }

    fn array(self, array: &Array) -> Type {
        let length = array.prefix.len();
        let is_closed = array.rest.is_never() || array.size.max == Some(length as u64);
        if length == 0 {
            Type::List(self.lower(&array.rest).into())
        } else if is_closed && array.required() == length {
            Type::Tuple(array.prefix.iter().map(|item| self.lower(item)).collect())
        } else {
            Type::List(Type::Any.into())
        }
    }

    fn object(self, object: &Object) -> Type {
        match object.entries().map(|values| Box::new(self.lower(values))) {
            Some(values) if object.fields.is_empty() => Type::Map(self.keys(object).into(), values),
            rest => {
                let fields = object.fields.iter().map(|(name, field)| self.field(name, field));
                Type::Record(Record { fields: fields.collect(), rest })
            }
        }
    }

    fn keys(self, object: &Object) -> Type {
        let plain = Type::Text(Format::Plain);
        let Some(keys) = &object.keys else { return plain };
        let is_word = |key: &&Schema| matches!(&key.kind, Kind::Literal(word) if word.is_string());
        match &self.types.resolve(keys).kind {
            Kind::String(text) if INT_KEYS.iter().any(|key| text.patterns.contains(*key)) => {
                Type::Integer("i64")
            }
            Kind::String(text) if format(text) == Format::Uuid => Type::Text(Format::Uuid),
            Kind::Union(options) if options.iter().all(|key| is_word(&key)) => self.lower(keys),
            _ => plain,
        }
    }

    fn field(self, name: &str, field: &model::Field) -> Field {
        let options = self.types.alternatives(&field.schema);
        let may_be_null =
            options.iter().any(|option| matches!(option.kind, Kind::Null | Kind::Any));
        // Left out, a field with a default is not null.
        let has_default = field.schema.notes.default.as_ref().is_some_and(|value| !value.is_null());
        Field {
            name: name.to_owned(),
            doc: self.doc(&field.schema.notes),
            ty: self.lower(&field.schema),
            is_required: field.required && (self.keeps_required || !is_option(&field.schema)),
            may_be_null,
            is_patch: may_be_null && !field.required && (field.schema.notes.patch || has_default),
        }
    }

    fn union(self, options: &[Schema]) -> Type {
        let mut seen = HashSet::new();
        let distinct = options.iter().filter(|option| seen.insert(&option.kind));
        let mut union = Union::new(distinct, self.types);
        let tagging = tagging(&union);
        if matches!(tagging, Tagging::Untagged) {
            union.variants.sort_by_key(|variant| precedence(variant.schema, self.types));
        }
        let variants = union.variants.iter().map(|variant| Variant {
            name: variant.name.clone(),
            doc: self.doc(&variant.schema.notes),
            ty: self.lower(variant.schema),
        });
        let variants: Vec<_> = variants.collect();
        let ty = match variants.as_slice() {
            [] => return Type::Null,
            [only] => only.ty.clone(),
            // A decimal may be sent as a number too, which would round it.
            [
                Variant { ty: Type::Float { .. }, .. },
                Variant { ty: decimal @ Type::Text(Format::Decimal), .. },
            ] => decimal.clone(),
            _ => Type::Choice(Choice { tagging, variants }),
        };
        if union.nullable { Type::Nullable(ty.into()) } else { ty }
    }
}

pub fn is_option(schema: &Schema) -> bool {
    matches!(&schema.kind, Kind::Union(options) if options.iter().any(|one| one.kind == Kind::Null))
}

/// A named type keeps its tag as a field, and serde knows no tags but strings.
fn tagging(union: &Union<'_>) -> Tagging {
    let is_unfit = |variant: &model::Variant<'_>| {
        matches!(variant.schema.kind, Kind::Named(_))
            || matches!(variant.mark, Some(model::Mark::Tag(_, value)) if !value.is_string())
    };
    match union.tagging {
        _ if union.variants.iter().any(is_unfit) => Tagging::Untagged,
        model::Tagging::Untagged => Tagging::Untagged,
        model::Tagging::External => Tagging::External,
        model::Tagging::Internal { tag } => Tagging::Internal { tag: tag.to_owned() },
        model::Tagging::Adjacent { tag, content } => {
            Tagging::Adjacent { tag: tag.to_owned(), content: content.to_owned() }
        }
    }
}

/// A reader takes the first untagged variant that fits, and ignores unknown fields. So the narrower
/// must come first: with `{ q }` before `{ q, page }`, each `page` would be lost.
fn precedence(schema: &Schema, types: &Types) -> (u8, Reverse<(usize, usize)>) {
    let rank = match &types.resolve(schema).kind {
        _ if matches!(&schema.kind, Kind::Literal(word) if word.is_string()) => 0,
        Kind::Literal(_) => 1,
        Kind::Number(number) if number.integer => 2,
        Kind::Number(_) => 3,
        Kind::Object(object) => {
            let required = object.fields.values().filter(|field| field.required).count();
            return (5, Reverse((required, object.fields.len())));
        }
        Kind::Any => 6,
        _ => 4,
    };
    (rank, Reverse((0, 0)))
}

fn machine_type(number: &Numeric) -> &'static str {
    let stated = INTEGERS.iter().find(|(format, _)| Some(*format) == number.format.as_deref());
    let min = number.min.as_ref().and_then(|min| min.value.as_f64());
    match stated {
        Some((_, name)) => name,
        None if min.is_some_and(|min| min >= 0.0) => "u64",
        None => "i64",
    }
}

fn format(text: &Text) -> Format {
    match FORMATS.iter().find(|(name, _)| text.formats.contains(*name)) {
        Some((_, format)) => *format,
        None if text.patterns.iter().any(|pattern| pattern.starts_with(DECIMAL)) => Format::Decimal,
        None if text.patterns.contains(UNSIGNED) => Format::Integer { is_signed: false },
        None if text.patterns.contains(SIGNED) => Format::Integer { is_signed: true },
        None => Format::Plain,
    }
}
