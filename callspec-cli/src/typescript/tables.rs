//! The tables of the `callspec` crate, printed for `runtime/`.

use callspec::code::{BY_PHRASE, BY_STATUS, CLIENT_ONLY, NETWORK_ERROR, VALIDATION_ERROR};

use super::shapes;
use super::syntax::{self, block, comment, property, string};
use super::types::{self, TypePrinter};
use crate::contract::Errors;
use crate::print::{MADE_BY_CLIENT, Refer};

pub const EXPORTS: [&str; 3] = ["BUILTIN_ERROR", "CLIENT_ERROR", "CommonFailure"];

/// The type of the data of a failure that the client makes.
fn data_type(code: &str) -> &'static str {
    match code {
        VALIDATION_ERROR => "Record<string, string>",
        NETWORK_ERROR => "{ message: string; name?: string }",
        _ => "{ body: unknown; headers?: Record<string, string> }",
    }
}

/// The codes that every route has, as constants and as a type.
pub fn public(builtins: &Errors, printer: TypePrinter<'_>) -> [String; 3] {
    let from_server = builtins.iter().filter(|(code, _)| *code != VALIDATION_ERROR);
    let from_server = from_server.map(|(code, error)| printer.failure(code, error));
    let from_client = MADE_BY_CLIENT.map(|(code, meaning)| {
        (comment(meaning), format!("{{ code: {}; data: {} }}", string(code), data_type(code)))
    });
    [
        format!(
            "/** The codes that a server may send for any route. */\n\
             export const BUILTIN_ERROR = {} as const;",
            codes(builtins.keys().map(String::as_str))
        ),
        format!(
            "/** The codes that the client makes, and no server sends. */\n\
             export const CLIENT_ERROR = {} as const;",
            codes(CLIENT_ONLY)
        ),
        format!(
            "/** The failures that any call may end in. */\nexport type CommonFailure ={};",
            types::union(from_server.chain(from_client).collect())
        ),
    ]
}

/// The tables by which a reply is read.
pub fn private(builtins: &Errors, refer: Refer<'_>) -> [String; 3] {
    let specs = builtins.iter().map(|(code, error)| match code.as_str() {
        VALIDATION_ERROR => property(code, r#"{ data: { fields: {}, entries: "string" } }"#),
        _ => shapes::error(code, error, refer),
    });
    let phrases = BY_PHRASE.map(|(phrase, code)| property(phrase, &string(code)));
    let statuses = BY_STATUS.map(|(status, code)| format!("{status}: {}", string(code)));
    [
        format!("const BUILTINS: ErrorSpecs = {};", syntax::object(specs)),
        format!("const BY_PHRASE: Readonly<Record<string, string>> = {};", syntax::object(phrases)),
        format!(
            "const BY_STATUS: Readonly<Record<number, string>> = {};",
            syntax::object(statuses)
        ),
    ]
}

fn codes<'a>(codes: impl IntoIterator<Item = &'a str>) -> String {
    let properties = codes.into_iter().map(|code| property(code, &string(code)));
    block("{", properties, ',', "}")
}
