//! A class for each code, and the tables by which `runtime/` reads a reply.

use callspec::code::{BY_PHRASE, BY_STATUS, VALIDATION_ERROR};

use super::syntax::{self, Expr, INDENT, string};
use super::types::Printer;
use crate::contract::Contract;
use crate::nominal::{Doc, Failure, Type, type_name};
use crate::print::{MADE_BY_CLIENT, Scope};

/// The builtins that the fixed part does not declare. Takes the names that they need.
pub fn builtins<'c>(contract: &'c Contract, taken: &mut Scope) -> Vec<Failure<'c>> {
    let from_server = contract.builtins.iter().filter(|(code, _)| *code != VALIDATION_ERROR);
    let builtins: Vec<_> =
        from_server.map(|(code, error)| Failure::builtin(code, error, &contract.types)).collect();
    for Failure { name, .. } in &builtins {
        taken.try_claim(name);
    }
    taken.try_claim("CommonFailure");
    builtins
}

pub fn declare_common(builtins: &[Failure<'_>], printer: &mut Printer) {
    for builtin in builtins {
        declare(builtin, printer);
    }
    let names = builtins.iter().map(|builtin| Expr::from(builtin.name.as_str()));
    let made_here = MADE_BY_CLIENT.map(|(code, _)| type_name(code).into());
    let common = Expr::union(names.clone().chain(made_here));
    let common = common.statement("", "CommonFailure: TypeAlias = ", "");
    printer
        .module
        .statements(&format!("{common}\"\"\"The failures that any call may end in.\"\"\"\n"));

    let classes = Expr::call("", names.chain([type_name(VALIDATION_ERROR).into()]));
    let phrases = BY_PHRASE.map(|(phrase, code)| format!("{}: {}", string(phrase), string(code)));
    let statuses = BY_STATUS.map(|(status, code)| format!("{status}: {}", string(code)));
    let tables = [
        classes.statement("", "_BUILTINS: _Failures = ", ""),
        Expr::dictionary(phrases).statement("", "_BY_PHRASE = ", ""),
        Expr::dictionary(statuses).statement("", "_BY_STATUS = ", ""),
    ];
    printer.module.statements(&tables.concat());
}

/// The fixed part learns from `data` what to read: it has a default where it may be absent.
pub fn declare(failure: &Failure<'_>, printer: &mut Printer) {
    let Failure { name, code, error, data } = failure;
    let ty = match data {
        None => Type::Null,
        Some(data @ (Type::Any | Type::Null | Type::Nullable(_))) => data.clone(),
        Some(data) if error.requires_data => data.clone(),
        Some(data) => Type::Nullable(data.clone().into()),
    };
    let data = printer.annotation(&ty, &format!("{name}Data"));
    let code = string(code);
    let body = [
        Expr::subscript("Literal", [code.as_str().into()]).statement(
            INDENT,
            "code: ",
            &format!(" = {code}"),
        ),
        data.statement(INDENT, "data: ", if error.requires_data { "" } else { " = None" }),
    ];
    let class = syntax::class(name, "Failure", &Doc::new([&error.description]), &[body.concat()]);
    printer.module.class(&format!("@typing.final\n{class}"));
}
