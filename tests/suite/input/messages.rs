//! The words that a form shows: the application's own where it has any.

use std::collections::BTreeMap;

use callspec::Trimmed;
use serde_json::json;

use super::Even;

crate::inputs! {
    route guest(Guest);
    route team(Team);
    route book(Book);
    route action(Action);
    route secrets(Vec<Password>);
    route anything(serde_json::Value);

    types {
        pub struct Guest {
            #[schemars(regex(pattern = "^[a-z]{2,5}$"), extend("x-message" = "use 2 to 5 letters"))]
            slug: Option<String>,
            #[schemars(length(min = 1, max = 2))]
            name: Trimmed,
            #[schemars(email)]
            email: Option<Trimmed>,
            pin: Option<Pin>,
            #[schemars(inner(length(max = 1)), extend("x-message" = "use single letters"))]
            marks: Option<Vec<String>>,
        }
        #[schemars(extend("x-message" = "use four digits"))]
        pub struct Pin(#[schemars(length(equal = 4))] String);

        pub struct Team { size: Even, #[schemars(length(min = 1))] name: String, rooms: Vec<Room>, spare: Option<Even>, by_day: Option<BTreeMap<String, Even>> }
        pub struct Room { beds: Even, #[schemars(range(min = 1))] floor: u8, stay: Option<Stay> }
        #[serde(try_from = "Dates")]
        pub struct Stay(u8);
        pub struct Dates { from: u8, to: Option<u8> }

        pub struct Book { guest: String, #[serde(flatten)] beds: Beds }
        pub struct Beds { single: Even, double: Even, floor: u8 }
        #[serde(tag = "kind")]
        pub enum Action { Wait, Move { x: Even, y: Even, #[schemars(range(min = 1))] speed: u8 } }

        #[serde(try_from = "String")]
        pub struct Password(String);
    }
}

impl TryFrom<Dates> for Stay {
    type Error = &'static str;

    fn try_from(dates: Dates) -> Result<Self, Self::Error> {
        dates
            .to
            .and_then(|to| to.checked_sub(dates.from))
            .map(Self)
            .ok_or("must end after it starts")
    }
}

impl TryFrom<String> for Password {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Err(match text.len() {
            ..4 => "must be at least four characters".to_owned(),
            4..10 => format!("{:?} is too weak", text.to_uppercase()),
            _ => format!("`{}` is too weak", text.trim()),
        })
    }
}

#[tokio::test]
async fn x_message_replaces_the_message_of_any_broken_rule() {
    let errors = check("guest", json!({ "slug": "A", "pin": "1", "marks": ["a", "bc"] })).await;
    let expected = json!({ "slug": "use 2 to 5 letters", "name": "is required", "pin": "use four digits", "marks.1": "use single letters" });
    assert_eq!(errors, expected);
}

#[tokio::test]
async fn the_rules_of_trimmed_text_hold_for_what_is_left() {
    assert_eq!(
        check("guest", json!({ "name": " \t\u{3000}" })).await,
        json!({ "name": "must not be empty" })
    );
    assert_eq!(
        check("guest", json!({ "name": "  Al\n", "email": " al@example.com " })).await,
        r#"Guest { slug: None, name: "Al", email: Some("al@example.com"), pin: None, marks: None }"#
    );
}

#[tokio::test]
async fn refusals_are_listed_with_the_other_errors_under_their_own_keys() {
    let rooms = json!([
        { "beds": 2, "floor": 1 },
        { "beds": 3, "floor": 0 },
        { "beds": 5, "floor": 1, "stay": { "from": 9, "to": 7 } },
        { "beds": 2, "floor": 1, "stay": { "from": 1, "to": -1 } },
    ]);
    let errors = check("team", json!({ "size": 1, "name": "", "rooms": rooms, "spare": 7 })).await;
    let expected = json!({
        "size": "must be even",
        "name": "must not be empty",
        "rooms.1.beds": "must be even",
        "rooms.1.floor": "must be at least 1",
        "rooms.2.beds": "must be even",
        "rooms.2.stay": "must end after it starts",
        "rooms.3.stay.to": "must be at least 0",
        "spare": "must be even",
    });
    assert_eq!(errors, expected);
    let body =
        json!({ "size": 1, "name": "a", "rooms": [], "by_day": { "mon": 1, "tue": 2, "wed": 3 } });
    let even = "must be even";
    assert_eq!(
        check("team", body).await,
        json!({ "size": even, "by_day.mon": even, "by_day.wed": even })
    );
}

#[tokio::test]
async fn a_refusal_in_a_flattened_struct_or_a_tagged_enum_has_its_own_key() {
    let even = "must be even";
    let errors = check("book", json!({ "guest": "a", "single": 1, "double": 3, "floor": 1 })).await;
    assert_eq!(errors, json!({ "single": even, "double": even }));
    let errors = check("action", json!({ "x": 2, "y": 3, "speed": 0, "kind": "Move" })).await;
    assert_eq!(errors, json!({ "y": even, "speed": "must be at least 1" }));
}

#[tokio::test]
async fn a_refusal_that_quotes_the_value_is_not_shown() {
    let errors = check("secrets", json!(["a", "", "hun\"ter", " correct horse "])).await;
    let short = "must be at least four characters";
    assert_eq!(errors, json!({ "0": short, "1": short, "2": "is not valid", "3": "is not valid" }));
}

#[tokio::test]
async fn half_a_surrogate_pair_is_refused_at_its_field() {
    let half = "must not hold half of a character (a lone surrogate)";
    let errors = check("guest", r#"{"name":"a\ud83d","slug":"\ude00b","pin":"1"}"#).await;
    assert_eq!(errors, json!({ "name": half, "slug": half, "pin": "use four digits" }));
    assert_eq!(check("anything", r#"{"a":[1,"\ud83d"]}"#).await, json!({ "a.1": half }));
}

#[tokio::test]
async fn each_bad_item_of_a_long_list_is_found_among_the_good_ones() {
    let rooms = [
        (r#"{"beds":2,"floor":1,"stay":{"from":1,"to":2}}"#, None),
        (r#"{"beds":2,"floor":1.0}"#, None),
        (r#"{"beds":2,"floor":0}"#, Some((".floor", "must be at least 1"))),
        (r#"{"beds":3,"floor":1}"#, Some((".beds", "must be even"))),
        (r#"{"beds":2}"#, Some((".floor", "is required"))),
        (r#"[[",",{}]]"#, Some(("", "must be an object"))),
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let pick = |_| rooms[if rng.u8(..6) > 0 { 0 } else { rng.usize(1..rooms.len()) }];
        let picked: Vec<_> = (0..20).map(pick).collect();
        let list = Vec::from_iter(picked.iter().map(|(room, _)| *room));
        let (gap, spare) = (rng.choice(["", " \r\n\t"]).unwrap(), rng.u8(2..4));
        let list = list.join(&format!("{gap},{gap}"));
        let body = format!(r#"{{"size":2,"name":"a","rooms":[{gap}{list}{gap}],"spare":{spare}}}"#);

        let faults = picked.iter().enumerate().filter_map(|(index, (_, fault))| {
            fault.map(|(field, message)| (format!("rooms.{index}{field}"), message))
        });
        let faults = faults.chain((spare == 3).then(|| ("spare".to_owned(), "must be even")));
        let (expected, answer) = (BTreeMap::from_iter(faults), check("team", &body).await);
        match answer.as_str() {
            Some(arrived) => assert_eq!((arrived.matches("Room").count(), expected.len()), (20, 0)),
            None => assert_eq!(answer, json!(expected), "{body}"),
        }
    }
}
