//! The client's class, with a method for each route.

use std::collections::BTreeSet;

use callspec::document::{Info, RouteKind};
use callspec::model::Types;

use super::names::{Names, RouteNames};
use super::runtime;
use super::syntax::{self, comment, comment_with_tags, indent};
use crate::contract::{Contract, Route};

/// The class, and the type of its methods.
pub fn declare(contract: &Contract, names: &Names<'_>) -> [String; 2] {
    // Where routes declare headers, the class knows by its type which of them it sends itself.
    let declared = names.routes.values().filter_map(|route| Some(&*route.headers.as_ref()?.local));
    let declared = Vec::from_iter(declared.collect::<BTreeSet<_>>()).join(" & ");
    let (parameter, argument) = match declared.as_str() {
        "" => (String::new(), ""),
        all => (format!("<Shared extends HeadersWith<{all}> | undefined = undefined>"), "<Shared>"),
    };
    let class = &names.class.local;
    let mut members = vec![
        "readonly #config: ClientConfig<HeaderList>;".to_owned(),
        format!(
            "constructor(config: ClientConfig{argument}) {{\n  this.#config = config;\n  \
             bindMethods(this, {class}.prototype);\n}}"
        ),
    ];
    for (name, route) in &contract.routes {
        members.push(method(route, &names.routes[name.as_str()], &contract.types));
    }
    let members: String = members.iter().map(|text| format!("\n  {}\n", indent(text))).collect();

    let Info { title, version, description, .. } = &contract.info;
    let about = format!("{title} {version}\n\n{}", description.as_deref().unwrap_or(""));
    let methods = format!("{parameter} = Pick<{class}{argument}, keyof {class}>;");
    [
        comment(&about) + &names.class.declare("class", &format!("{parameter} {{{members}}}")),
        comment("The client's methods, which a fake can implement.")
            + &names.interface.declare("type", &methods),
    ]
}

fn method(route: &Route, names: &RouteNames, types: &Types) -> String {
    let needs_files = route.files.values().any(|file| file.required);
    let optional = if !needs_files && route.optional_input(types).is_some() { "?" } else { "" };
    let mut parameters = vec![format!("input{optional}: {}", names.input.local)];
    let mut given = vec!["input"];
    if let Some(files) = &names.files {
        parameters.push(format!("files{}: {}", if needs_files { "" } else { "?" }, files.local));
        given.push("files");
    }
    parameters.push(match (&names.headers, route.kind) {
        (None, RouteKind::Stream) => "options?: AbortSignal | StreamOptions".to_owned(),
        (None, _) => "options?: CallOptions".to_owned(),
        (Some(headers), RouteKind::Stream) => format!(
            r#"...[options]: OptionsWith<{}, Shared, Omit<StreamOptions, "headers">>"#,
            headers.local
        ),
        (Some(headers), _) => format!("...[options]: OptionsWith<{}, Shared>", headers.local),
    });
    given.push("options");
    let returns = match &names.stream {
        Some((_, step)) => format!("AsyncGenerator<{}, void>", step.local),
        None => format!("Promise<{}>", names.result.local),
    };
    format!(
        "{}{}{}: {returns} {{\n  return {}(this.#config, {}, {{ {} }});\n}}",
        documentation(route),
        names.method,
        syntax::list("(", parameters, ',', ")").replace(",\n)", "\n)"),
        runtime::caller(route.kind),
        names.constant,
        given.join(", "),
    )
}

fn documentation(route: &Route) -> String {
    let effect = match (route.read_only, route.idempotent) {
        (true, _) => "Changes nothing.",
        (false, true) => "Is safe to repeat.",
        (false, false) => "",
    };
    let facts = format!("{} {effect}", route.credential());
    let paragraphs = [&route.summary, &route.description, &facts].map(|text| text.trim());
    let paragraphs = Vec::from_iter(paragraphs.into_iter().filter(|text| !text.is_empty()));
    let tags =
        route.deprecated.iter().map(|note| format!("@deprecated {}", note.replace('@', "\\@")));
    comment_with_tags(&paragraphs.join("\n\n"), &Vec::from_iter(tags))
}
