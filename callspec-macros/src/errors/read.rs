//! Reading and checking one error type.

use std::collections::HashSet;

use heck::ToUpperCamelCase;
use proc_macro2::Ident;
use quote::quote;
use syn::{Attribute, DeriveInput, Field, Fields, LitStr};

use super::copy::{has_option, options};
use super::marks::{Marks, word_for};
use super::model::{Case, Code, Data, Error, Kind, Origin};
use crate::mistakes::Mistakes;
use crate::{attrs, names};

const MAX_CODE: usize = 128;

/// `None` if the type is beyond repair. After a lesser mistake, a case is internal or has no data, so
/// that nothing more is asked of its fields.
pub fn error(item: DeriveInput, origin: Origin, mistakes: &mut Mistakes) -> Option<Error> {
    if !item.generics.params.is_empty() {
        let fix = "an error cannot be generic, because its code has one schema: use concrete types";
        mistakes.at(&item.generics, fix);
        return None;
    }
    let is_foreign = origin == Origin::Declared && refuse_thiserror(&item, mistakes);
    let marks =
        Marks::read(&item.attrs, if is_foreign { Origin::Derived } else { origin }, mistakes);
    let reader = Reader { origin, is_foreign };
    let cases = match &item.data {
        syn::Data::Struct(data) => {
            let kind = reader.kind(&item.ident, &marks, &data.fields, mistakes);
            vec![Case {
                variant: None,
                attrs: item.attrs.clone(),
                fields: data.fields.clone(),
                kind,
            }]
        }
        syn::Data::Enum(data) => {
            if let Some(option) = &marks.of_case {
                mistakes.at(option, "each variant has a code of its own: move this to a variant");
            }
            data.variants.iter().map(|variant| reader.variant(variant, mistakes)).collect()
        }
        syn::Data::Union(data) => {
            mistakes.at(data.union_token, "an error is a `struct` or an `enum`");
            return None;
        }
    };
    let mut error = Error {
        krate: marks.krate.unwrap_or_else(|| quote!(::callspec)),
        into_response: marks.into_response.unwrap_or(true),
        item,
        origin,
        cases,
    };
    check_distinct(&mut error.cases, mistakes);
    check_keeps_its_form(&error, mistakes);
    Some(error)
}

struct Reader {
    origin: Origin,
    /// It was written for thiserror, which has been reported.
    is_foreign: bool,
}

impl Reader {
    fn variant(&self, variant: &syn::Variant, mistakes: &mut Mistakes) -> Case {
        let syn::Variant { ident, attrs, fields, .. } = variant;
        let marks = if self.is_foreign {
            Marks::default()
        } else {
            Marks::read(attrs, self.origin, mistakes)
        };
        let kind = match &marks.of_type {
            Some(option) => {
                mistakes.at(option, "this option is for the whole type: move it to the enum");
                Kind::Internal
            }
            None => self.kind(ident, &marks, fields, mistakes),
        };
        Case { variant: Some(ident.clone()), attrs: attrs.clone(), fields: fields.clone(), kind }
    }

    fn kind(&self, name: &Ident, marks: &Marks, fields: &Fields, mistakes: &mut Mistakes) -> Kind {
        if self.is_foreign || marks.incomplete {
            return Kind::Internal;
        }
        if self.origin == Origin::Derived && marks.of_case.is_none() {
            let fix = "add `#[callspec(status = 400)]` to send its code and fields, a builtin such as `#[callspec(not_found)]`, `#[callspec(internal)]` for an opaque 500, or `#[callspec(transparent)]` around an error that has marks of its own";
            mistakes.at(name, format!("say what callers see of `{name}`: {fix}"));
            return Kind::Internal;
        }
        if let Some(word) = &marks.word {
            return kind_of_word(word, fields, mistakes);
        }
        let code = code(name, marks, fields, mistakes);
        if let (Origin::Derived, Some(word)) = (self.origin, word_for(&code.text)) {
            let fix = format!("mark this `#[callspec({word})]`, or give it another `code`");
            mistakes.at(LitStr::new("", code.span), format!("`{}` is built in: {fix}", code.text));
            return Kind::Internal;
        }
        Kind::Domain(code)
    }
}

fn kind_of_word(word: &Ident, fields: &Fields, mistakes: &mut Mistakes) -> Kind {
    match (word.to_string().as_str(), fields.iter().collect::<Vec<_>>().as_slice()) {
        ("internal", _) => Kind::Internal,
        ("transparent", [only]) => Kind::Transparent(only.ty.clone().into()),
        ("transparent", _) => {
            mistakes.at(word, "`transparent` needs exactly one field, the error that it passes on");
            Kind::Internal
        }
        (builtin, _) => Kind::Builtin(Ident::new(&builtin.to_upper_camel_case(), word.span())),
    }
}

/// An enum that was written for thiserror gets one message, however many signs of that it has.
fn refuse_thiserror(item: &DeriveInput, mistakes: &mut Mistakes) -> bool {
    let cases: Vec<(&[Attribute], &Fields)> = match &item.data {
        syn::Data::Struct(data) => vec![(&item.attrs, &data.fields)],
        syn::Data::Enum(data) => data.variants.iter().map(|it| (&*it.attrs, &it.fields)).collect(),
        syn::Data::Union(_) => Vec::new(),
    };
    let mut on_fields = cases.iter().flat_map(|(_, fields)| *fields).flat_map(|field| &field.attrs);
    let cause =
        on_fields.find(|attr| attr.path().is_ident("from") || attr.path().is_ident("source"));
    let mut marks = cases.iter().flat_map(|(attrs, _)| attrs::named(attrs, "error"));
    let text = marks.find(|attr| {
        let tokens =
            attr.meta.require_list().map(|list| list.tokens.to_string()).unwrap_or_default();
        tokens.starts_with('"') || tokens == "transparent"
    });
    let derive = "outside `define_errors!`, with `#[derive(Debug, thiserror::Error, callspec::Errors)]` and a mark such as `#[callspec(internal)]` on each variant";
    match (cause, text) {
        (Some(cause), _) => mistakes.at(cause, format!("callers see all of a declared error: write one that has a cause {derive}")),
        (_, Some(text)) => mistakes.at(text, format!("`#[error(..)]` takes `status` and `code` here: put the text in a doc comment, or write this error {derive}")),
        (None, None) => return false,
    }
    true
}

fn code(name: &Ident, marks: &Marks, fields: &Fields, mistakes: &mut Mistakes) -> Code {
    let (text, span) = match &marks.code {
        Some(code) => (code.value(), code.span()),
        None => (names::error_code(name), name.span()),
    };
    // The edge writes a code into JSON as it is.
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c));
    if text.is_empty() || text.len() > MAX_CODE || !is_plain {
        let rule = format!("a code is 1 to {MAX_CODE} letters, digits and `_-.:`");
        mistakes.at(LitStr::new("", span), format!("{rule}, as in `code = \"USER_EXISTS\"`"));
    }
    let (status, remote) = (marks.status.unwrap_or(400), marks.remote);
    Code { text, span, status, data: data(fields, mistakes), remote }
}

fn data(fields: &Fields, mistakes: &mut Mistakes) -> Data {
    let is_skipped =
        |field: &Field| has_option(&field.attrs, "serde", &["skip", "skip_serializing"]);
    match (fields, fields.iter().collect::<Vec<_>>().as_slice()) {
        (_, []) => Data::None,
        (Fields::Unnamed(_), _) if fields.iter().all(is_skipped) => Data::None,
        (Fields::Unnamed(_), [only]) if names::inside(&only.ty, "Option").is_some() => {
            Data::Optional
        }
        (Fields::Unnamed(_), [_, second, ..]) => {
            mistakes.at(second, "error data is one value: give these fields names, as in `{ have: u32, need: u32 }`");
            Data::None
        }
        _ => Data::Required,
    }
}

fn check_distinct(cases: &mut [Case], mistakes: &mut Mistakes) {
    let mut seen = HashSet::new();
    for case in cases {
        if let Some(Code { text, span, .. }) = case.code()
            && !seen.insert(text.clone())
        {
            let fix = "give this variant another `code`";
            mistakes.at(
                LitStr::new("", *span),
                format!("`{text}` is already a code of this set: {fix}"),
            );
            case.kind = Kind::Internal;
        }
    }
}

/// With `#[serde(into = "String")]`, a set would have no variants from which to take each code's data.
fn check_keeps_its_form(error: &Error, mistakes: &mut Mistakes) {
    if !error.is_set() || !error.has_data() {
        return;
    }
    let written = ["serde", "schemars"].into_iter().flat_map(|it| options(&error.item.attrs, it));
    for option in written {
        if ["into", "with", "schema_with"].iter().any(|name| option.path().is_ident(name)) {
            let fix =
                "remove this, and convert a field with `serialize_with` if it needs another form";
            mistakes.at(option, format!("each variant of a set sends its own data: {fix}"));
        }
    }
}
