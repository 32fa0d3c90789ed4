//! The routes: their aliases, their entries for the fixed part, and their methods.

use callspec::document::{FileEntry, RouteKind};
use callspec::model::Types;

use super::syntax::{self, Expr, INDENT, KEYWORDS, docstring, string};
use super::types::Printer;
use crate::contract::Contract;
use crate::nominal::{Doc, Endpoint, Failure, Type, members};
use crate::print::Scope;

/// What a client has from its base class, and the module that its decorators name.
const CLIENT_MEMBERS: [&str; 5] =
    ["aclose", "builtins", "close", "typing_extensions", "with_options"];
const PARAMETERS: [&str; 4] = ["self", "input", "headers", "last_event_id"];

/// One route's method, in the parts that the two clients share.
struct Method {
    name: String,
    /// The decorator, if any.
    deprecation: String,
    parameters: Vec<Expr>,
    /// The type of its result, or of each step of a stream.
    gives: Expr,
    is_stream: bool,
    doc: Doc,
    /// What it passes to the fixed part.
    arguments: Vec<Expr>,
}

/// Declares the routes, and then both clients.
pub fn declare(
    class: &str,
    contract: &Contract,
    endpoints: &[Endpoint<'_>],
    failures: &[Failure<'_>],
    printer: &mut Printer,
) {
    let wire_names: Vec<_> = endpoints.iter().map(|endpoint| endpoint.name).collect();
    let names = members(&wire_names, Scope::new(KEYWORDS.split(' ').chain(CLIENT_MEMBERS)));
    printer.members = names.iter().cloned().collect();
    let mut methods = Vec::new();
    for (endpoint, name) in endpoints.iter().zip(names) {
        let errors: Vec<_> = endpoint.failures.iter().map(|at| &*failures[*at].name).collect();
        let entry = format!("_{name}_route");
        let gives = declare_route(endpoint, &entry, &errors, printer);
        methods.push(Method::new(endpoint, name, entry, gives, &contract.types, printer));
    }
    for (prefix, base) in [("", "_SyncClient"), ("Async", "_AsyncClient")] {
        let how = if prefix.is_empty() { "" } else { ", with `await`" };
        let doc = Doc::new([format!("Calls the routes of {}{how}.", contract.info.title)]);
        let body: Vec<_> = methods.iter().map(|method| method.print(prefix)).collect();
        printer.module.class(&syntax::class(&format!("{prefix}{class}"), base, &doc, &body));
    }
}

/// Gives the type of the route's result, or of its steps.
fn declare_route(
    endpoint: &Endpoint<'_>,
    entry: &str,
    errors: &[&str],
    printer: &mut Printer,
) -> Expr {
    let stem = &endpoint.stem;
    let mut arguments = vec![Expr::from(string(endpoint.name))];
    for (key, suffix, ty) in
        [("input", "Input", &endpoint.input), ("output", "Output", &endpoint.output)]
    {
        let name = format!("{stem}{suffix}");
        let Some(ty) = ty else { continue };
        if !matches!(ty, Type::Named(own) if *own == name) {
            printer.declare(&name, &Doc::default(), ty);
        }
        arguments.push(format!("{key}={name}").into());
    }
    let failures = errors.iter().map(|name| Expr::from(*name));
    if !errors.is_empty() {
        arguments.push(Expr::Brackets("errors=[".to_owned(), failures.clone().collect(), ']'));
    }

    let value = if endpoint.output.is_some() { format!("{stem}Output") } else { "Download".into() };
    let options = [Expr::subscript("Ok", [value.into()])].into_iter().chain(failures);
    let result = Expr::union(options.chain(["CommonFailure".into()]));
    let mut lines = result.statement("", &format!("{stem}Result: TypeAlias = "), "");
    let mut gives = format!("{stem}Result");
    if let Some(event) = &endpoint.event {
        let event = printer.named(event, &format!("{stem}Event"));
        arguments.extend([r#"kind="stream""#.into(), format!("event={event}").into()]);
        let step = Expr::union([Expr::subscript("StreamEvent", [event.into()]), gives.into()]);
        gives = printer.claim(&format!("{stem}Step"));
        lines += &step.statement("", &format!("{gives}: TypeAlias = "), "");
    } else if endpoint.route.kind == RouteKind::Download {
        arguments.push(r#"kind="download""#.into());
    }
    lines +=
        &Expr::call("_Route", arguments).statement("", &format!("{entry}: _Route[{gives}] = "), "");
    printer.module.statements(&lines);
    gives.into()
}

impl Method {
    fn new(
        endpoint: &Endpoint<'_>,
        name: String,
        entry: String,
        gives: Expr,
        types: &Types,
        printer: &mut Printer,
    ) -> Self {
        let (parameter, input) = input(endpoint, types);
        let mut parameters: Vec<Expr> = vec!["self".into()];
        parameters.extend(parameter.map(Expr::from).into_iter().chain(["*".into()]));
        let mut arguments = vec![entry.into(), input.into(), "headers".into()];

        let files = &endpoint.route.files;
        let parts: Vec<_> = files.keys().map(String::as_str).collect();
        let file_names = members(&parts, Scope::new(KEYWORDS.split(' ').chain(PARAMETERS)));
        let mut by_part = Vec::new();
        for ((part, file), name) in files.iter().zip(file_names) {
            parameters.push(format!("{name}: {}", upload(*file)).into());
            by_part.push(format!("{}: {name}", string(part)));
        }
        if !by_part.is_empty() {
            arguments.push(Expr::dictionary(by_part));
        }

        let own = endpoint.headers.as_ref();
        let more = own.map(|own| format!("Reads the headers of `{own}`."));
        let own = own.map(|own| format!("{own} | ")).unwrap_or_default();
        parameters.push(format!("headers: {own}HeaderMap | None = None").into());
        let is_stream = endpoint.event.is_some();
        if is_stream {
            parameters
                .push(format!("last_event_id: {} | None = None", printer.builtin("str")).into());
            arguments.push("last_event_id=last_event_id".into());
        }

        let deprecation = endpoint.route.deprecated.as_deref().map(|note| {
            let note = if note.is_empty() { "This route is deprecated." } else { note };
            Expr::call("@typing_extensions.deprecated", [string(note).into()]).lines(INDENT, "", "")
        });
        let (deprecation, doc) =
            (deprecation.unwrap_or_default(), endpoint.doc(&more.unwrap_or_default()));
        Self { name, deprecation, parameters, gives, is_stream, doc, arguments }
    }

    /// `prefix` is `Async`, or nothing.
    fn print(&self, prefix: &str) -> String {
        let gives = self.gives.flat();
        let (def, returns, call) = match (self.is_stream, prefix) {
            (false, "") => ("def", gives, "self._call"),
            (false, _) => ("async def", gives, "await self._call"),
            (true, "") => ("def", format!("Generator[{gives}, None, None]"), "self._stream"),
            (true, _) => ("def", format!("AsyncGenerator[{gives}, None]"), "self._stream"),
        };
        let head = Expr::call(&format!("{def} {}", self.name), self.parameters.clone());
        let inner = INDENT.repeat(2);
        [
            self.deprecation.clone(),
            head.lines(INDENT, "", &format!(" -> {returns}:")),
            docstring(&self.doc, &inner),
            Expr::call(call, self.arguments.clone()).statement(&inner, "return ", ""),
        ]
        .concat()
    }
}

/// The parameter for the input, if there is one, and what is sent.
fn input(endpoint: &Endpoint<'_>, types: &Types) -> (Option<String>, String) {
    let name = format!("{}Input", endpoint.stem);
    match (&endpoint.input, endpoint.route.optional_input(types)) {
        (None, _) => (None, "{}".to_owned()),
        (Some(Type::Null), _) => (None, "None".to_owned()),
        (Some(Type::Record(_) | Type::Named(_)), Some(object)) => {
            let is_map = object.fields.is_empty() && object.entries().is_some();
            let empty = if is_map { "{}".to_owned() } else { format!("{name}()") };
            (Some(format!("input: {name} | None = None")), format!("input or {empty}"))
        }
        (Some(_), _) => (Some(format!("input: {name}")), "input".to_owned()),
    }
}

fn upload(file: FileEntry) -> &'static str {
    match (file.multiple, file.required) {
        (false, true) => "Upload",
        (false, false) => "Upload | None = None",
        (true, true) => "Sequence[Upload]",
        (true, false) => "Sequence[Upload] = ()",
    }
}
