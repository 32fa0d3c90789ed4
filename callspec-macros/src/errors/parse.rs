//! Reading and checking the items of `define_errors!`.

use proc_macro2::{Ident, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Fields, LitInt, LitStr, Token, Type, Visibility, parenthesized};

use super::conditions;
use super::model::{Code, Data, Error, Item, NamedFailure};
use crate::failure_enum::Declared;
use crate::mistakes::Mistakes;
use crate::{attrs, names};

const MAX_CODE: usize = 128;

pub fn items(input: TokenStream, mistakes: &mut Mistakes) -> Vec<Item> {
    let mut items = Vec::new();
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            items.extend(item(input, mistakes)?);
        }
        Ok(())
    };
    let parsed = parser.parse2(input);
    mistakes.keep(parsed);
    items
}

fn item(input: ParseStream<'_>, mistakes: &mut Mistakes) -> syn::Result<Vec<Item>> {
    let ahead = input.fork();
    ahead.call(Attribute::parse_outer)?;
    ahead.parse::<Visibility>()?;
    if ahead.peek(Token![type]) {
        Ok(vec![Item::Failure(named_failure(input, mistakes)?)])
    } else if ahead.peek(Token![struct]) || ahead.peek(Token![enum]) {
        // Some forms are never compiled, such as the one for both `test` and `not(test)`.
        let read = |form: DeriveInput| {
            let (cfgs, mut own) = (attrs::cfgs(&form.attrs), Mistakes::default());
            let item = error(form, &mut own);
            mistakes.extend_under(&cfgs, own);
            item
        };
        Ok(conditions::forms(input.parse()?)?.into_iter().map(read).collect())
    } else {
        Err(ahead.error("expected a `struct` (one code), an `enum` (a set of codes) or a `type` (a failure enum)"))
    }
}

fn named_failure(input: ParseStream<'_>, mistakes: &mut Mistakes) -> syn::Result<NamedFailure> {
    let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
    input.parse::<Token![type]>()?;
    let name = input.parse()?;
    input.parse::<Token![=]>()?;
    input.parse::<Option<Token![|]>>()?;
    let mut declared = Declared::default();
    loop {
        if input.peek2(syn::token::Paren)
            && input.fork().parse::<Ident>().is_ok_and(|word| word == "internal")
        {
            let list;
            input.parse::<Ident>()?;
            parenthesized!(list in input);
            declared.internal.extend(Punctuated::<Type, Token![,]>::parse_terminated(&list)?);
        } else {
            declared.members.push(input.parse()?);
        }
        if input.parse::<Option<Token![;]>>()?.is_some() {
            declared.check(mistakes);
            return Ok(NamedFailure { attrs, vis, name, declared });
        }
        input
            .parse::<Token![|]>()
            .map_err(|_| input.error("expected `|` and another member, or `;`"))?;
    }
}

fn error(mut item: DeriveInput, mistakes: &mut Mistakes) -> Item {
    let codes = match &mut item.data {
        syn::Data::Struct(data) => vec![code(&item.ident, &mut item.attrs, &data.fields, mistakes)],
        syn::Data::Enum(data) => {
            for attr in take_error_attrs(&mut item.attrs) {
                mistakes.at(
                    attr,
                    "each variant of a set is its own code: move `#[error(..)]` to a variant",
                );
            }
            let variant = |variant: &mut syn::Variant| Code {
                variant: Some(variant.ident.clone()),
                ..code(&variant.ident, &mut variant.attrs, &variant.fields, mistakes)
            };
            data.variants.iter_mut().map(variant).collect()
        }
        syn::Data::Union(_) => Vec::new(),
    };
    if !item.generics.params.is_empty() {
        mistakes.at(
            &item.generics,
            "an error cannot be generic, because its code has one schema: use concrete types",
        );
        return Item::Broken(item);
    }
    check_distinct(&codes, mistakes);
    Item::Error(Error { item, codes })
}

fn take_error_attrs(attrs: &mut Vec<Attribute>) -> Vec<Attribute> {
    attrs.extract_if(.., |attr| attr.path().is_ident("error")).collect()
}

fn code(
    name: &Ident,
    attrs: &mut Vec<Attribute>,
    fields: &Fields,
    mistakes: &mut Mistakes,
) -> Code {
    let mut options = Options::default();
    for attr in take_error_attrs(attrs) {
        mistakes.keep(options.read(&attr));
    }
    let (code, span) = options
        .code
        .map_or_else(|| (names::error_code(name), name.span()), |code| (code.value(), code.span()));
    // The edge writes a code into JSON as it is.
    if code.is_empty()
        || code.len() > MAX_CODE
        || !code.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c))
    {
        let message = format!(
            "a code is 1 to {MAX_CODE} letters, digits and `_-.:`, as in `code = \"USER_EXISTS\"`"
        );
        mistakes.at(LitStr::new("", span), message);
    }
    let data = data(fields, mistakes);
    Code {
        variant: None,
        attrs: attrs.clone(),
        fields: fields.clone(),
        code,
        span,
        status: options.status.unwrap_or(400),
        data,
    }
}

fn data(fields: &Fields, mistakes: &mut Mistakes) -> Data {
    match (fields, fields.iter().collect::<Vec<_>>().as_slice()) {
        (_, []) => Data::None,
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

/// Under `cfg`, two variants may share a code, as they may never be compiled together.
fn check_distinct(codes: &[Code], mistakes: &mut Mistakes) {
    let mut seen = std::collections::HashSet::new();
    for code in codes.iter().filter(|code| attrs::named(&code.attrs, "cfg").next().is_none()) {
        if !seen.insert(&code.code) {
            let message = format!(
                "`{}` is already a code of this set: give this variant another `code`",
                code.code
            );
            mistakes.at(LitStr::new("", code.span), message);
        }
    }
}

/// `#[error(status = 409, code = "TAKEN")]`
#[derive(Default)]
struct Options {
    status: Option<u16>,
    code: Option<LitStr>,
}

impl Options {
    fn read(&mut self, attr: &Attribute) -> syn::Result<()> {
        if let Ok(message) = attr.parse_args::<LitStr>() {
            let fix =
                "`#[error(..)]` takes `status` and `code`: put the description in a doc comment";
            return Err(syn::Error::new_spanned(message, fix));
        }
        attr.parse_nested_meta(|meta| {
            let repeated = if meta.path.is_ident("status") {
                self.status.replace(status(meta.value()?)?).is_some()
            } else if meta.path.is_ident("code") {
                self.code.replace(meta.value()?.parse()?).is_some()
            } else {
                return Err(meta.error(
                    "unknown option: `#[error(..)]` takes `status = 409` and `code = \"TAKEN\"`",
                ));
            };
            if repeated {
                Err(syn::Error::new_spanned(&meta.path, "this option is given twice: remove one"))
            } else {
                Ok(())
            }
        })
    }
}

fn status(input: ParseStream<'_>) -> syn::Result<u16> {
    const FIX: &str = "a failure's status is a number from 400 to 599: use 4xx for the caller's mistake, 5xx for ours";
    let number: LitInt = input.parse().map_err(|error| syn::Error::new(error.span(), FIX))?;
    let status = number.base10_parse().ok().filter(|status| (400..=599).contains(status));
    status.ok_or_else(|| syn::Error::new_spanned(number, FIX))
}
