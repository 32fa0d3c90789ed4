//! Each file in `tests/ui` makes one mistake, and gets one error that says what to do.

use std::fs;

#[test]
fn each_mistake_gets_its_message() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}

/// The files mark their mistake with `// <-`, so this holds however the messages are regenerated.
#[test]
fn each_message_is_one_error_on_the_line_of_the_mistake() {
    let files = fs::read_dir("ui").unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> = files.filter(|path| path.extension().unwrap() == "rs").collect();
    assert!(sources.len() > 25);
    for path in sources {
        let marked = fs::read_to_string(&path)
            .unwrap()
            .lines()
            .position(|line| line.ends_with("// <-"))
            .unwrap()
            + 1;
        let output = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let headlines: Vec<_> = output
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"))
            .collect();
        assert!(
            matches!(headlines[..], [only] if only.starts_with("error")),
            "{path:?}: {headlines:?}"
        );
        let place = output.lines().find(|line| line.contains("-->")).unwrap();
        assert!(place.contains(&format!("{}:{marked}:", path.display())), "{path:?}: {place}");
    }
}
