//! Errors and routes, declared by the macros that a hand-written client would use.

use callspec::document::FileEntry;

use super::syntax::{self, braces, string};
use super::types::{Fields, Printer};
use crate::contract::Errors;
use crate::nominal::{Doc, Endpoint, Failure, Type};

/// Whether `define_errors!` takes the code. A server in another language may have any.
pub fn can_declare(Failure { code, .. }: &Failure<'_>) -> bool {
    (1..=128).contains(&code.len())
        && code.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c))
}

pub fn declare_error(failure: &Failure<'_>, builtins: &Errors, printer: &mut Printer) {
    let Failure { name, code, error, data } = failure;
    printer.needs_schema = true;
    let hint = format!("{name}Data");
    let (case, body) = match data {
        None => (None, ";".to_owned()),
        Some(Type::Record(record)) if error.requires_data && record.rest.is_none() => {
            let Fields { case, lines } = printer.fields(record, name, "pub ");
            (case, format!(" {}", braces(&lines)))
        }
        // To `define_errors!`, a field spelt `Option<T>` is data that may be absent, so an alias hides it.
        Some(data @ Type::Nullable(_)) if error.requires_data => {
            let alias = printer.scope.claim(&hint);
            printer.item(&alias, &Doc::default(), data);
            (None, format!("(pub {alias});"))
        }
        Some(data) if error.requires_data => {
            (None, format!("(pub {});", printer.print(data, &hint)))
        }
        Some(data) => (None, format!("(pub Option<{}>);", printer.print(data, &hint))),
    };
    printer.needs_schema = false;

    let status = error.status;
    let remote = if builtins.contains_key(*code) { ", remote" } else { "" };
    let lines = [
        syntax::doc(&Doc::new([&error.description])),
        "#[derive(Clone, PartialEq)]\n".to_owned(),
        format!("#[error(status = {status}, code = {}{remote})]\n", string(code)),
        syntax::serde(case.as_slice()),
        format!("pub struct {name}{body}\n"),
    ];
    printer.items.push(format!("callspec::define_errors! {}\n", braces(&lines.concat())));
}

pub fn declare(endpoint: &Endpoint<'_>, failures: &[Failure<'_>], printer: &mut Printer) {
    let Endpoint { name, stem, route, .. } = endpoint;
    let mut parts = vec![format!("{stem}Route = {}", string(name))];
    parts.extend(
        endpoint.input.as_ref().map(|ty| format!("input({})", side(ty, stem, "Input", printer))),
    );
    let output = endpoint.output.as_ref().map(|ty| side(ty, stem, "Output", printer));
    parts
        .push(format!("output({})", output.as_deref().unwrap_or("callspec::client::IncomingFile")));
    let event = endpoint.event.as_ref().map(|ty| printer.print(ty, &format!("{stem}Event")));

    let (errors, unfit): (Vec<_>, Vec<_>) =
        endpoint.failures.iter().map(|at| &failures[*at]).partition(|failure| can_declare(failure));
    for Failure { code, .. } in unfit {
        let (name, code) = (name.escape_debug(), code.escape_debug());
        eprintln!(
            "warning: in Rust, `{code}` of `{name}` is an UNKNOWN_ERROR: it is no valid code"
        );
    }
    let errors: Vec<_> = errors.iter().map(|failure| failure.name.as_str()).collect();
    printer.items.push(failure_enum(stem, &errors));
    parts.push(format!("failure({stem}Failure)"));
    if !errors.is_empty() {
        parts.push(format!("errors({})", errors.join(", ")));
    }
    parts.extend(event.map(|event| format!("events({event})")));
    let files =
        route.files.iter().map(|(part, file)| format!("{}: {}", string(part), count(*file)));
    if !route.files.is_empty() {
        parts.push(format!("files({})", files.collect::<Vec<_>>().join(", ")));
    }

    let deprecated = route.deprecated.as_deref().map(|note| match note {
        "" => "#[deprecated]\n".to_owned(),
        note => format!("#[deprecated = {}]\n", string(note)),
    });
    let code = deprecated.unwrap_or_default()
        + &format!("#[derive(Clone, Copy, Debug)]\npub struct {stem}Route;");
    printer.items.push(syntax::item(&endpoint.doc(&usage(endpoint)), &code));
    let lines: String = parts.iter().map(|part| format!("{part},\n")).collect();
    printer.items.push(format!("callspec::client::contract! {}\n", braces(&lines)));
}

/// The input or output. Its name is kept for the route, so it need not be claimed.
fn side(ty: &Type, stem: &str, suffix: &str, printer: &mut Printer) -> String {
    let name = format!("{stem}{suffix}");
    match ty {
        Type::Nullable(inner) => format!("Option<{}>", side(inner, stem, suffix, printer)),
        Type::Record(_) | Type::Choice(_) | Type::Literal(_) | Type::Never => {
            printer.item(&name, &Doc::default(), ty);
            name
        }
        _ => printer.print(ty, &name),
    }
}

fn failure_enum(stem: &str, errors: &[&str]) -> String {
    let doc = Doc::new([format!("How a call of [`{stem}Route`] can fail.")]);
    if errors.is_empty() {
        return syntax::item(&doc, &format!("pub type {stem}Failure = callspec::Failure;"));
    }
    let lines = format!("{}pub type {stem}Failure = {};\n", syntax::doc(&doc), errors.join(" | "));
    format!("callspec::define_errors! {}\n", braces(&lines))
}

fn count(file: FileEntry) -> &'static str {
    match (file.multiple, file.required) {
        (true, _) => "Many",
        (false, true) => "One",
        (false, false) => "Optional",
    }
}

/// What a caller passes beside the input.
fn usage(endpoint: &Endpoint<'_>) -> String {
    let headers = endpoint.headers.as_ref();
    let headers = headers.map(|name| format!("Give [`{name}`] to the client's `with_headers`."));
    let parts: Vec<_> = endpoint.route.files.keys().map(|part| format!("`{part}`")).collect();
    let files =
        (!parts.is_empty()).then(|| format!("`with_files` takes {}.", parts.join(", then ")));
    headers.into_iter().chain(files).collect::<Vec<_>>().join(" ")
}
