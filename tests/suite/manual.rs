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
        if fs::read_to_string(page.path()).is_ok_and(|text| text.contains("```rust")) {
            assert!(
                include_str!("../support/manual.rs").contains(&format!("\"{name}\"")),
                "{name}"
            );
        }
    }
}
