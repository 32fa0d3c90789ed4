//! The second file, with option factories for `@tanstack/query`: see `runtime/query.ts`.

use callspec::document::RouteKind;

use super::names::Names;
use super::reserved::{self, ClassName};
use super::runtime;
use super::sections::HEADER;
use super::syntax::{self, block, comment_with_tags, indent, string};
use crate::contract::Contract;

/// `client` is the path by which this file imports the client.
pub fn generate_queries(contract: &Contract, class: &ClassName, client: &str) -> String {
    let names = Names::new(contract, class, &mut reserved::of_module());
    let mut members = vec!["/** Matches every query and mutation. */\n$key: Key".to_owned()];
    let mut values = vec!["$key: root".to_owned()];
    for (name, route) in contract.routes.iter().filter(|(_, route)| route.kind != RouteKind::Stream)
    {
        let method = &names.routes[name.as_str()].method;
        let is_upload = !route.files.is_empty();
        let kind = match (is_upload, route.read_only) {
            (true, _) => "UploadRoute",
            (false, true) => "QueryRoute",
            (false, false) => "MutationRoute",
        };
        let tags = Vec::from_iter(route.deprecated.iter().map(|_| "@deprecated".to_owned()));
        let comment = comment_with_tags(&route.summary, &tags);
        members.push(format!("{comment}{method}: {kind}<Api[{}]>", string(method)));

        let traits = [("repeatable", route.read_only || route.idempotent), ("upload", is_upload)];
        let traits =
            traits.iter().filter(|(_, holds)| *holds).map(|(name, _)| format!("{name}: true"));
        values.push(format!(
            "{method}: factories(api, root, {}, {})",
            string(method),
            syntax::object(traits)
        ));
    }
    let parts = [
        HEADER.to_owned(),
        format!("import type {{ {} as Client }} from {};", names.interface.name, string(client)),
        format!(
            "export interface Queries<Api extends Client = Client> {}",
            block("{", members, ';', "}")
        ),
        format!(
            "/** Every key begins with `root`. Give each client its own, if they share a cache. */\n\
             export function createQueries<Api extends Client>(\n  api: Api,\n  root: Key = [{}],\n\
             ): Queries<Api> {{\n  return {};\n}}",
            string(&contract.info.title),
            indent(&block("{", values, ',', "}")),
        ),
        syntax::heading("Runtime"),
        runtime::inline(include_str!("runtime/query.ts")),
    ];
    parts.join("\n\n") + "\n"
}
