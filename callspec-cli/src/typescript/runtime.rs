//! The fixed part of every client.
//!
//! The files in `runtime/` are ordinary modules, so that they can be linted and type-checked. A
//! client is one file, so their imports and their `export { .. }` lists are left out here. What a
//! file exports in place, as `export function`, is public.

const CORE: [&str; 6] = [
    include_str!("runtime/call.ts"),
    include_str!("runtime/request.ts"),
    include_str!("runtime/narrow.ts"),
    include_str!("runtime/reply.ts"),
    include_str!("runtime/shape.ts"),
    include_str!("runtime/on-demand.ts"),
];

/// Only for clients that use them, as `noUnusedLocals` would refuse them in any other.
const RULES: [&str; 2] = [include_str!("runtime/rules.ts"), FORMATS];

const FORMATS: &str = include_str!("runtime/formats.ts");

pub fn source(with_rules: bool) -> Vec<String> {
    let rules = RULES.iter().filter(|_| with_rules);
    CORE.iter().chain(rules).map(|file| inline(file)).collect()
}

fn inline(file: &str) -> String {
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
    let lines = CORE.into_iter().chain(RULES).flat_map(str::lines);
    lines.filter(|line| !["/*", "*", "//"].iter().any(|start| line.trim_start().starts_with(start)))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    line.split(is_gap).filter(|word| !word.is_empty())
}
