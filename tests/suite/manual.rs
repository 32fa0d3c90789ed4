//! The README says what is so. The code in it and in `docs` is run by the doctests of `support`.

use std::fs;

use support::readme::{README, block};

#[test]
fn the_example_is_hello() {
    assert!(include_str!("../../examples/hello/main.rs").ends_with(block("rust,no_run")));
}

#[test]
fn the_compiler_error_is_the_real_one() {
    for line in block("text").lines() {
        assert!(include_str!("../ui/readme.stderr").contains(line.trim_start()), "{line}");
    }
}

#[test]
fn every_page_is_listed_and_its_code_is_compiled() {
    for page in fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap()) {
        let name = page.file_name().into_string().unwrap();
        assert!(README.contains(&format!("(docs/{name})")), "{name}");
        if let Some(module) = name.strip_suffix(".md") {
            let rustdoc = include_str!("../../callspec-runtime/src/manual.rs");
            assert!(
                rustdoc.split_whitespace().any(|word| word == module.replace('-', "_")),
                "{name}"
            );
        }
        if fs::read_to_string(page.path()).is_ok_and(|text| text.contains("```rust")) {
            assert!(
                include_str!("../support/manual.rs").contains(&format!("\"{name}\"")),
                "{name}"
            );
        }
    }
}

#[test]
fn the_cors_recipe_is_the_one_that_browsers_are_tested_with() {
    let tested = include_str!("../support/cors.rs");
    assert!(
        include_str!("../../docs/production.md")
            .contains(&tested[tested.find("pub fn").unwrap()..])
    );
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain(["../README.md".into(), "../CHANGELOG.md".into()]) {
        let Ok(text) = fs::read_to_string(&page) else { continue };
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http") && !link.contains(' ')) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{link} in {page:?}");
            if !anchor.is_empty() {
                let text = fs::read_to_string(target).unwrap().to_lowercase();
                let mut headings =
                    text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
                let slug = |heading: &str| {
                    heading
                        .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
                        .replace(' ', "-")
                };
                assert!(headings.any(|(_, heading)| slug(heading) == anchor), "{link} in {page:?}");
            }
        }
    }
}
