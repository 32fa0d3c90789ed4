//! The names that TypeScript, or the client's fixed part, has taken.

use std::str::FromStr;

use super::syntax::is_identifier;
use super::{runtime, tables};
use crate::print::Scope;

/// The words that cannot name a class.
const KEYWORDS: &str = "any arguments await bigint boolean break case catch class const continue \
    debugger default delete do else enum eval export extends false finally for function if \
    implements import in instanceof interface let never new null number object package private \
    protected public return static string super switch symbol this throw true try typeof undefined \
    unknown var void while with yield";

/// The members that every object has. With a `toString` of its own, logging would make a call.
pub const OBJECT_MEMBERS: [&str; 8] = [
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

/// A valid name for the client's class.
#[derive(Clone, Debug)]
pub struct ClassName(pub(super) String);

impl FromStr for ClassName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        if !is_identifier(name) || KEYWORDS.split(' ').any(|keyword| keyword == name) {
            Err("it is not a TypeScript identifier")
        } else if of_exports().has(name) {
            Err("the client exports something else by that name")
        } else {
            Ok(Self(name.to_owned()))
        }
    }
}

/// What every client exports.
pub fn of_exports() -> Scope {
    Scope::new(runtime::exports().chain(tables::EXPORTS).chain([
        "schemas",
        "mockFetch",
        "MockRoutes",
    ]))
}

/// What a declaration at the top of a client must not hide.
pub fn of_module() -> Scope {
    Scope::new(runtime::names().chain([
        "schemas",
        "builders",
        "mockFetch",
        "Pick",
        "Exclude",
        "AsyncGenerator",
    ]))
}
