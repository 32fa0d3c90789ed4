//! A page of the manual as rustdoc, for docs.rs.
//!
//! `include_str!` would do, but for the links. The pages link to each other as files, while rustdoc
//! gives each a folder.

use std::path::Path;
use std::{env, fs};

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

/// The page that `module` is named after: `docs/tanstack-query.md` for `tanstack_query`.
pub fn page(module: TokenStream) -> syn::Result<TokenStream> {
    let module: Ident = syn::parse2(module)?;
    let file = format!("docs/{}.md", module.to_string().replace('_', "-"));
    let path = Path::new(&env::var("CARGO_MANIFEST_DIR").unwrap_or_default()).join(&file);
    let text =
        fs::read_to_string(path).unwrap_or_else(|_| format!("See `{file}` in the repository."));
    let lines = text.lines().filter(|line| !line.starts_with("!["));
    Ok(with_links_for_rustdoc(&lines.collect::<Vec<_>>().join("\n")).into_token_stream())
}

/// `[a](edge.md#hooks)` becomes `[a](../edge/index.html#hooks)`. A link to a source file becomes text.
fn with_links_for_rustdoc(mut text: &str) -> String {
    let mut page = String::new();
    while let Some((before, (target, after))) =
        text.split_once("](").and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
    {
        page += &match (target.split_once(".md"), before.rsplit_once('[')) {
            (_, Some((lead, label))) if target.starts_with("../") => format!("{lead}{label}"),
            (Some((name, anchor)), _) if !name.contains('/') => {
                format!("{before}](../{}/index.html{anchor})", name.replace('-', "_"))
            }
            _ => format!("{before}]({target})"),
        };
        text = after;
    }
    page + text
}

#[test]
fn links_lead_to_the_pages_of_rustdoc() {
    let page = "[a](tanstack-query.md#keys), [b](#here), [c](../examples/shop), [d](https://a.example/b.md).";
    let expected =
        "[a](../tanstack_query/index.html#keys), [b](#here), c, [d](https://a.example/b.md).";
    assert_eq!(with_links_for_rustdoc(page), expected);
}
