//! Formats and patterns mean what their authors meant, and take what their types write.

use serde_json::json;

use super::{assert_says, published, refusal};

crate::inputs! {
    route idn(Idn);
    route link(Link);
    route durations(Vec<jiff::SignedDuration>);
    route meeting(Meeting);
    route phone(Phone);

    types {
        pub struct Idn { #[schemars(extend("format" = "idn-email"))] email: String, #[schemars(extend("format" = "idn-hostname"))] host: String }
        pub struct Link(#[schemars(url)] String);
        pub struct Meeting { start: chrono::NaiveDateTime, end: jiff::civil::DateTime, lunch: chrono::NaiveTime, #[schemars(range(min = 1))] seats: u8 }
        pub struct Phone(#[schemars(regex(pattern = r"^\d{3}\-[\-\#\d]\.$"))] String);
    }
}

#[tokio::test]
async fn international_addresses_are_checked() {
    let body = json!({ "email": "jörg@bücher.example", "host": "例え.example" });
    assert_eq!(
        check("idn", body).await,
        r#"Idn { email: "jörg@bücher.example", host: "例え.example" }"#
    );
    let errors = check("idn", json!({ "email": "not an address", "host": "a\u{a0}b" })).await;
    assert_eq!(
        errors,
        json!({ "email": "must be an email address", "host": "must be a host name" })
    );
}

#[tokio::test]
async fn a_url_is_taken_as_a_browser_shows_it() {
    for good in ["https://shop.example.com/?filter[size]=m", "https://de.example.org/wiki/Käse"] {
        assert_eq!(check("link", json!(good)).await, format!("Link({good:?})"));
    }
    for bad in ["example.com/a:b", "https://exa mple.com", "https://a:b/", "https://[x]/", "a:\n"] {
        assert_eq!(check("link", json!(bad)).await, json!({ "root": "must be a URL" }), "{bad}");
    }
}

#[tokio::test]
async fn a_duration_may_have_a_sign_a_fraction_and_gaps() {
    assert_eq!(
        check("durations", json!(["PT0.5S", "PT1H5S", "-PT1H"])).await,
        "[500ms, 1h 5s, 1h ago]"
    );
    for bad in ["P", "PT", "P1S", "PT1S1H", "PT1.5H1S", "1h", "PT.5S"] {
        assert_eq!(
            check("durations", json!([bad])).await,
            json!({ "0": "must be an ISO 8601 duration" })
        );
    }
}

#[tokio::test]
async fn a_local_time_from_a_form_is_accepted_and_a_bad_one_is_told_the_form() {
    let body = json!({ "start": "2027-03-01T09:30", "end": "2027-03-01 09:30", "lunch": "12:15", "seats": 1 });
    assert_eq!(
        check("meeting", body).await,
        "Meeting { start: 2027-03-01T09:30:00, end: 2027-03-01T09:30:00, lunch: 12:15:00, seats: 1 }"
    );
    let body = json!({ "start": "2027-02-30T09:30", "end": "2027-03-01T09:30:00+01:00", "lunch": "noon", "seats": 0 });
    let local = "must be a date and time with no offset, as YYYY-MM-DDTHH:MM:SS";
    assert_eq!(
        check("meeting", body).await,
        json!({ "start": local, "end": local, "lunch": "must be a time, as HH:MM:SS", "seats": "must be at least 1" })
    );
}

#[test]
fn a_pattern_that_rust_and_javascript_read_differently_is_refused() {
    macro_rules! with_pattern {
        ($pattern:literal) => {
            refusal! { struct Input { #[schemars(regex(pattern = $pattern))] word: String } }
        };
    }
    assert_says(&with_pattern!("^[[:alpha:]]+$"), &["in `word`", "`^[[:alpha:]]+$`", "`[A-Za-z]`"]);
    assert_says(&with_pattern!("^[a-z&&[^b]]$"), &["without `&&`"]);
    assert_says(&with_pattern!("^[a[b]]$"), &["write one class"]);
    assert_says(&with_pattern!("^[]a]$"), &[r"write `\]`"]);
    assert_eq!(with_pattern!(r"^[^[\]]\p{L}$"), "");
}

#[tokio::test]
async fn a_pattern_is_published_without_the_escapes_that_javascript_refuses() {
    assert_eq!(published(routes::routes(), "Phone")["pattern"], r"^\d{3}-[\-#\d]\.$");
    assert_eq!(check("phone", json!("555-#.")).await, r#"Phone("555-#.")"#);
}

#[test]
fn a_rule_that_cannot_hold_for_its_field_is_refused() {
    let list = refusal! { struct Input { #[schemars(email)] to: Vec<String> } };
    assert_says(&list, &["in `to`, the format `email`", "inner(..)"]);
    let map = refusal! {
        struct Input { #[schemars(extend("maxItems" = 2))] labels: Option<std::collections::BTreeMap<String, u8>> }
    };
    assert_says(&map, &["in `labels`, `maxItems` does not apply", "`maxProperties`"]);
}
