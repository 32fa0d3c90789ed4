//! Holds each format to the `jsonschema` crate's, on texts that are a few edits away from a good one.

use jsonschema::formats as standard;

use super::{IsValid, accepts};

const PIECES: &str = r#"a Z 0 1 2 3 9 . - _ + @ : / ~ # % " \ { } [ ] , * é T"#;

/// Gives the texts on which the two differ.
fn differences(format: &str, standard: IsValid, seeds: &[&str]) -> Vec<String> {
    let (mut rng, pieces) = (fastrand::Rng::with_seed(1), Vec::from_iter(PIECES.split(' ')));
    let (mut differences, mut valid) = (Vec::new(), 0);
    for _ in 0..20_000 {
        let mut letters: Vec<_> = rng.choice(seeds).unwrap().chars().map(String::from).collect();
        for _ in 0..rng.u8(..3) {
            let at = rng.usize(..letters.len());
            let kept = if rng.bool() { &letters[at] } else { "" };
            letters[at] =
                [kept, if rng.u8(..4) > 0 { rng.choice(&pieces).unwrap() } else { "" }].concat();
        }
        let text = letters.concat();
        valid += usize::from(standard(&text));
        differences.extend((accepts(format, &text) != standard(&text)).then_some(text));
    }
    assert!((2000..19_000).contains(&valid), "{valid} of {format} are valid");
    differences
}

#[track_caller]
fn assert_same(format: &str, standard: IsValid, seeds: &[&str], but_for: fn(&str) -> bool) {
    let mut differences = differences(format, standard, seeds);
    differences.retain(|text| !(but_for(text) && accepts(format, text)));
    differences.truncate(20);
    assert_eq!(differences, [""; 0], "{format}");
}

#[test]
fn addresses_are_those_of_the_standard() {
    // The crate holds a label such as `r3--a` to the rules of international names.
    let has_two_hyphens = |text: &str| text.contains("--");
    let hosts = ["example.com", "a-b.c1.de", "x"];
    assert_same("hostname", standard::is_valid_hostname, &hosts, has_two_hyphens);
    let emails = ["ann.lee+x@a-b.example", r#""a b\"c"@x"#, "a@[192.0.2.1]", "a@[IPv6:::1]"];
    // RFC 5321 lets a space be escaped, and the crate does not.
    assert_same("email", standard::is_valid_email, &emails, |it| {
        it.contains("--") || it.contains("\\ ")
    });
    assert!(!accepts("email", "Ann <ann@example.com>"));
    assert!(!accepts("email", &format!("{}@example.com", "a".repeat(65))));
    assert!(!accepts("hostname", &"a".repeat(64)) && !accepts("hostname", &["a"; 128].join(".")));
}

#[test]
fn dates_and_times_are_those_of_the_standard() {
    let dates = ["2024-02-29", "1900-02-28", "2000-02-29", "2027-12-31", "2027-04-30"];
    assert_same("date", standard::is_valid_date, &dates, |text| text.starts_with(['+', '-']));
    let times = ["23:59:59Z", "00:00:00.5+01:30", "12:30:00-23:59"];
    assert_same("time", standard::is_valid_time, &times, |text| text.contains(":60"));
    let moments = ["2027-03-01T09:30:00Z", "2027-03-01t09:30:00.123-05:00"];
    assert_same("date-time", standard::is_valid_datetime, &moments, |it| {
        it.starts_with(['+', '-'])
    });
}

#[test]
fn identifiers_are_those_of_the_standard() {
    let nothing = |_: &str| false;
    assert_same(
        "uuid",
        standard::is_valid_uuid,
        &["123e4567-E89B-12d3-a456-426614174000"],
        nothing,
    );
    assert_same("json-pointer", standard::is_valid_json_pointer, &["/a~0b/~1/2"], nothing);
    let relative = ["0/a~1", "12#", "1"];
    assert_same(
        "relative-json-pointer",
        standard::is_valid_relative_json_pointer,
        &relative,
        nothing,
    );
    let templates = ["/a/{id}{?q,page:3}", "x%20{+path.a*}"];
    assert_same("uri-template", standard::is_valid_uri_template, &templates, nothing);
    let urls = ["https://ann@example.com:8/a%20b?q=1#top", "mailto:a@b.c", "http://[::1]/"];
    assert_same("uri", standard::is_valid_uri, &urls, |_| true);
}
