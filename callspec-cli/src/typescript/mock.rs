//! The typed mock of a server: see `runtime/mock.ts`.

use super::names::Names;
use super::runtime;
use super::shapes::record_entry;
use super::syntax::{self, block, indent, property, string};
use crate::contract::{Contract, Errors};

/// The type of the handlers, and the function that makes a `fetch` of them.
pub fn declare(contract: &Contract, names: &Names<'_>) -> [String; 2] {
    let (mut handlers, mut routes) = (Vec::new(), Vec::new());
    for (name, route) in &contract.routes {
        let names = &names.routes[name.as_str()];
        let (handler, answer) = match &names.stream {
            Some((_, step)) => ("MockStreamHandler", step),
            None => ("MockHandler", &names.result),
        };
        let (method, input) = (&names.method, &names.input.local);
        handlers.push(format!("{method}?: {handler}<{input}, {}>", answer.local));
        let kind = string(runtime::caller(route.kind));
        let mocked = syntax::array([string(method), kind, statuses(&route.errors)]);
        routes.push(record_entry(name, &mocked, "MockedRoute"));
    }
    let body = format!(
        "const builtins = {};\nreturn serveMocks(handlers, builtins, {});",
        statuses(&contract.builtins),
        block("{", routes, ',', "}"),
    );
    [
        format!("export interface MockRoutes {}", block("{", handlers, ';', "}")),
        format!(
            "/** A `fetch` for tests. A call of a route that has no handler throws. */\n\
             export function mockFetch(handlers: MockRoutes): ReturnType<typeof serveMocks> {{\n  {}\n}}",
            indent(&body)
        ),
    ]
}

fn statuses(errors: &Errors) -> String {
    syntax::object(errors.iter().map(|(code, error)| property(code, &error.status.to_string())))
}
