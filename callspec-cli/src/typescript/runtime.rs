//! The fixed part of every client.
//!
//! The files in `runtime/` are ordinary modules, so that they can be linted and type-checked. A
//! client is one file, so their imports and their `export { .. }` lists are left out here. What a
//! file exports in place, as `export function`, is public.

use callspec::document::RouteKind;

use crate::contract::Contract;

const CORE: [&str; 10] = [
    include_str!("runtime/config.ts"),
    include_str!("runtime/exchange.ts"),
    include_str!("runtime/line.ts"),
    include_str!("runtime/request.ts"),
    include_str!("runtime/narrow.ts"),
    include_str!("runtime/text.ts"),
    include_str!("runtime/reply.ts"),
    include_str!("runtime/shape.ts"),
    include_str!("runtime/on-demand.ts"),
    include_str!("runtime/mock.ts"),
];

// These are only for clients that use them, as `noUnusedLocals` would refuse them in any other.
const CALL: &[&str] = &[include_str!("runtime/call.ts")];
const STREAM: &[&str] = &[include_str!("runtime/stream.ts"), include_str!("runtime/events.ts")];
const DOWNLOAD: &[&str] = &[include_str!("runtime/download.ts")];
const HEADERS: &[&str] = &[include_str!("runtime/headers.ts")];
const RULES: &[&str] =
    &[include_str!("runtime/rules.ts"), include_str!("runtime/decimal.ts"), FORMATS];

const FORMATS: &str = include_str!("runtime/formats.ts");

pub fn source(contract: &Contract, with_rules: bool) -> Vec<String> {
    let has_kind = |kind| contract.routes.values().any(|route| route.kind == kind);
    let parts = [
        (CORE.as_slice(), true),
        (CALL, has_kind(RouteKind::Json)),
        (STREAM, has_kind(RouteKind::Stream)),
        (DOWNLOAD, has_kind(RouteKind::Download)),
        (HEADERS, contract.routes.values().any(|route| route.headers.is_some())),
        (RULES, with_rules),
    ];
    let files = parts.into_iter().filter(|(_, is_used)| *is_used).flat_map(|(files, _)| files);
    files.map(|file| inline(file)).collect()
}

/// The function of the fixed part that makes a call of this kind.
pub fn caller(kind: RouteKind) -> &'static str {
    match kind {
        RouteKind::Stream => "stream",
        RouteKind::Download => "download",
        _ => "call",
    }
}

pub fn inline(file: &str) -> String {
    let is_link = |line: &&str| {
        ["import ", "export {", "export type {"].iter().any(|start| line.starts_with(start))
    };
    let lines: Vec<_> = file.lines().filter(|line| !is_link(line)).collect();
    lines.join("\n").trim().to_owned()
}

/// Whether the client can check this `format` of a string.
pub fn knows_format(name: &str) -> bool {
    let table = FORMATS.lines().skip_while(|line| !line.starts_with("const FORMATS"));
    let mut keys = table.filter_map(|line| Some(line.split_once(": [")?.0));
    keys.any(|key| key.trim().trim_matches('"') == name)
}

/// The names that the fixed part exports.
pub fn exports() -> impl Iterator<Item = &'static str> {
    let declarations = code().filter_map(|line| line.strip_prefix("export "));
    declarations.filter(|line| !line.contains(" };")).filter_map(|line| words(line).nth(1))
}

/// Every name that the fixed part declares or takes from the platform, and some that are neither.
pub fn names() -> impl Iterator<Item = &'static str> {
    code().flat_map(words)
}

fn code() -> impl Iterator<Item = &'static str> {
    let lines =
        [&CORE, CALL, STREAM, DOWNLOAD, HEADERS, RULES].concat().into_iter().flat_map(str::lines);
    lines.filter(|line| !["/*", "*", "//"].iter().any(|start| line.trim_start().starts_with(start)))
}

/// The identifiers of a line, apart from members: no declaration hides `globalThis.File`.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c);
    line.split(is_gap).filter_map(|path| path.split('.').find(|word| !word.is_empty()))
}
