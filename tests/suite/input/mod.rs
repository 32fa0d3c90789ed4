//! What reaches a resolver, and what `mount` refuses.

mod flattened;
mod formats;
mod generated;
mod messages;
mod mounting;
mod numbers;
mod rules;
mod serde_forms;
mod typed;
mod validation;

/// Declares types, and gives what `mount` says against the one called `Input`. That is empty if it mounts.
macro_rules! refusal {
    ($($item:item)*) => {{
        $(#[derive(serde::Deserialize, schemars::JsonSchema)] #[allow(dead_code)] $item)*

        #[callspec::route(auth = none)]
        fn call(_input: Input) -> Result<(), _> {
            Ok(())
        }
        let mounted = callspec::Spec::new("Test", "1").route(CallRoute).mount("/v1", (), Default::default());
        mounted.err().map(|error| error.to_string()).unwrap_or_default()
    }};
}
use refusal;

#[track_caller]
fn assert_says(refusal: &str, words: &[&str]) {
    assert!(words.iter().all(|words| refusal.contains(words)), "{words:?} in {refusal:?}");
}

/// The published schema of the named type, as an input.
fn published(routes: callspec::Routes<()>, name: &str) -> serde_json::Value {
    let documents =
        callspec::Spec::new("Test", "1").routes(routes).documents("/v1", callspec::Visibility::All);
    let document: serde_json::Value = documents.unwrap().callspec().parse().unwrap();
    document["$defs"][name].clone()
}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(try_from = "u8")]
pub struct Even(#[expect(dead_code)] u8);

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        number.is_multiple_of(2).then_some(Self(number)).ok_or("must be even")
    }
}
