//! The options on an error: `#[error(..)]` in `define_errors!`, and `#[callspec(..)]` under the derive.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::{Attribute, LitBool, LitInt, LitStr, Token};

use super::model::Origin;
use crate::attrs;
use crate::mistakes::{Mistakes, closest};

/// The marks that stand alone. The other builtins need data, or are the edge's to send.
const WORDS: [&str; 8] = [
    "internal",
    "transparent",
    "unauthorized",
    "forbidden",
    "not_found",
    "conflict",
    "too_many_requests",
    "service_unavailable",
];

#[derive(Default)]
pub struct Marks {
    pub status: Option<u16>,
    pub code: Option<LitStr>,
    /// It is another server's, which may have given a builtin's code data of its own.
    pub remote: bool,
    /// One of [`WORDS`].
    pub word: Option<Ident>,
    /// The first option that belongs on a struct or a variant.
    pub of_case: Option<Ident>,
    pub krate: Option<TokenStream>,
    pub into_response: Option<bool>,
    /// The first option that belongs on the type.
    pub of_type: Option<Ident>,
    /// An option could not be read, and may have been any of these.
    pub incomplete: bool,
}

impl Marks {
    pub fn read(attrs: &[Attribute], origin: Origin, mistakes: &mut Mistakes) -> Self {
        let mut marks = Self::default();
        // Under the derive, `#[error(..)]` is thiserror's.
        let declared = attrs::named(attrs, "error").filter(|_| origin == Origin::Declared);
        for attr in declared.chain(attrs::named(attrs, "callspec")) {
            let is_plain = attr.path().is_ident("error");
            let read = attr.parse_nested_meta(|meta| marks.read_one(&meta, is_plain, origin));
            marks.incomplete |= mistakes.keep(read).is_none();
        }
        marks
    }

    fn read_one(
        &mut self,
        meta: &ParseNestedMeta<'_>,
        is_plain: bool,
        origin: Origin,
    ) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let refuse = |message: &str| Err(syn::Error::new_spanned(key, message));
        let name = key.to_string();
        let is_repeated = match name.as_str() {
            "status" => self.status.replace(status(meta.input)?).is_some(),
            "code" => self.code.replace(meta.value()?.parse()?).is_some(),
            "remote" if is_plain => std::mem::replace(&mut self.remote, true),
            "crate" if !is_plain => self.krate.replace(path(meta.value()?)?).is_some(),
            _ if origin == Origin::Declared => {
                return refuse(
                    "unknown option: `#[error(..)]` takes `status = 409` and `code = \"TAKEN\"`",
                );
            }
            "into_response" => {
                self.into_response.replace(meta.value()?.parse::<LitBool>()?.value).is_some()
            }
            word if WORDS.contains(&word) => {
                if !meta.input.is_empty() && !meta.input.peek(Token![,]) {
                    return refuse(&format!(
                        "this mark takes nothing: write `#[callspec({word})]`"
                    ));
                }
                if self.word.replace(key.clone()).is_some() {
                    return refuse("a variant has one mark: remove this one");
                }
                false
            }
            unknown => return refuse(&unknown_mark(unknown)),
        };
        if is_repeated {
            return refuse("this option is given twice: remove one");
        }
        if self.word.is_some() && (self.status.is_some() || self.code.is_some()) {
            return refuse(
                "only a domain error has a `status` or a `code` of its own: keep one mark",
            );
        }
        let is_of_type = matches!(name.as_str(), "crate" | "into_response");
        let first = if is_of_type { &mut self.of_type } else { &mut self.of_case };
        first.get_or_insert_with(|| key.clone());
        Ok(())
    }
}

/// The mark that stands for a builtin's code.
pub fn word_for(code: &str) -> Option<&'static str> {
    let code_of = |word: &str| word.replace("internal", "internal_error").to_uppercase();
    WORDS.into_iter().find(|word| *word != "transparent" && code_of(word) == code)
}

fn unknown_mark(typed: &str) -> String {
    let known = [&["status", "code", "into_response"], &WORDS[..]].concat();
    match closest(typed, &known) {
        Some(meant) => format!("unknown mark `{typed}`: did you mean `{meant}`?"),
        None => format!(
            "unknown mark `{typed}`: write `status = 400` for a domain error, or one of `{}`",
            WORDS.join("`, `"),
        ),
    }
}

fn status(input: ParseStream<'_>) -> syn::Result<u16> {
    const FIX: &str = "a failure's status is a number from 400 to 599: use 4xx for the caller's mistake, 5xx for ours";
    let number = input.parse::<Token![=]>().and_then(|_| input.parse::<LitInt>());
    let number = number.map_err(|error| syn::Error::new(error.span(), FIX))?;
    let status = number.base10_parse().ok().filter(|status| (400..=599).contains(status));
    status.ok_or_else(|| syn::Error::new_spanned(number, FIX))
}

/// As tokens, since it may be `$crate`. It may also be in quotes, as serde has it.
fn path(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    if input.peek(LitStr) {
        return input.parse::<LitStr>()?.parse();
    }
    let mut path = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        path.extend([input.parse::<TokenTree>()?]);
    }
    Ok(path)
}
