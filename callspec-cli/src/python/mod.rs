//! The Python client: one file on httpx2 and pydantic.
//!
//! It begins with the fixed part in `runtime/`. Then come a class for each object and each failure,
//! a table entry for each route, and the two clients, whose methods only pair a route with its types.

mod client;
mod failures;
mod runtime;
mod syntax;
mod types;

use anyhow::{Result, ensure};

use self::syntax::Module;
use self::types::Printer;
use crate::contract::Contract;
use crate::nominal::{Api, Doc, Style};
use crate::print::Scope;

/// An annotation that names a class further down would get the builtin of that name.
const BUILTIN_CLASSES: &str = "\
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup \
    BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError \
    ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError \
    DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception \
    ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning \
    GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError \
    IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError \
    NameError NotADirectoryError NotImplemented NotImplementedError OSError OverflowError \
    PendingDeprecationWarning PermissionError ProcessLookupError RecursionError ReferenceError \
    ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError \
    SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError \
    UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning \
    UserWarning ValueError Warning ZeroDivisionError";

pub fn generate(contract: &Contract, class: &str) -> Result<String> {
    ensure!(syntax::is_identifier(class), "invalid --class-name: it is not a Python identifier");
    let mut taken = Scope::new(runtime::names().chain(["None", "True", "False"]));
    let builtins = failures::builtins(contract, &mut taken);
    ensure!(
        taken.try_claim(class) && taken.try_claim(&format!("Async{class}")),
        "invalid --class-name: the client has something else by that name"
    );
    let no_types = BUILTIN_CLASSES.split(' ').collect();
    let api =
        Api::new(contract, Style { taken, suffixes: &["Result"], no_failures: &[], no_types });

    let mut printer = Printer::new(api.scope, &api.declarations);
    failures::declare_common(&builtins, &mut printer);
    for declaration in &api.declarations {
        printer.declare(&declaration.name, &declaration.doc, &declaration.ty);
    }
    for failure in &api.failures {
        failures::declare(failure, &mut printer);
    }
    client::declare(class, contract, &api.endpoints, &api.failures, &mut printer);

    let doc = Doc::of_client(&contract.info);
    let Module { text, imports, .. } = printer.module;
    Ok(runtime::file(&syntax::docstring(&doc, ""), &imports, &text))
}
