//! The macros work, with no warning, wherever and however they are used.

#![deny(warnings)]

use callspec::{Spec, Visibility};
use serde_json::{Value, json};
use support::http::post;

#[no_implicit_prelude]
mod shadowed {
    #![allow(dead_code, non_camel_case_types)]

    type Result<T> = ::core::option::Option<T>;
    struct Box;
    struct Ok;
    struct Some;
    struct From;
    struct S;
    struct str;
    mod core {}
    mod callspec {}

    ::callspec::define_errors! {
        pub enum Set { Plain }
        pub type Named = Set | Mixed | internal(::core::fmt::Error);
    }

    #[derive(::core::fmt::Debug, ::callspec::Errors)]
    pub enum Mixed {
        #[callspec(status = 409)]
        Taken,
        #[callspec(forbidden)]
        Denied(u8),
        #[callspec(internal)]
        Broken { field0: u8, reply: u8 },
    }

    impl ::core::fmt::Display for Mixed {
        fn fmt(&self, _: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            ::core::result::Result::Ok(())
        }
    }

    impl ::core::error::Error for Mixed {}

    macro_rules! stamp {
        ($(#[$attr:meta])* $vis:vis $name:ident, $error:ty, $input:ty, $output:ty, $body:block) => {
            $(#[$attr])*
            #[::callspec::route(auth = none, errors($error))]
            $vis async fn $name(_: ::axum::http::HeaderMap, ::axum::extract::State(()): ::axum::extract::State<()>, _input: $input) -> $output $body
        };
    }

    stamp!(
        /// Stamped out
        pub call, Set, u8, ::core::result::Result<u8, _>, { ::callspec::fail!(Set::Plain) }
    );

    macro_rules! open {
        ($function:item) => {
            #[::callspec::route(auth = none)]
            $function
        };
    }

    open!(
        pub fn whole() -> ::core::result::Result<(), _> {
            ::core::result::Result::Ok(())
        }
    );
}

mod shadowed_with_data {
    #![allow(dead_code)]

    type Result<T> = Option<T>;
    struct Box;

    callspec::define_errors! {
        pub struct Data { pub result: Result<u8> }
    }
}

callspec::define_errors! {
    pub enum Login { OAuth2Failed, HTTPError { r#type: String } }
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Private {
    r#type: u8,
}

#[callspec::group(auth = none, tags("outer"), errors(Login))]
mod names {
    //! An inner doc comment.

    use super::{Login, Private};
    use callspec::{group, route};

    #[route(errors(Login), tags("outer", "own"))]
    pub fn r#move(mut input: Private) -> Result<u8, _> {
        input.r#type += 1;
        Ok(input.r#type)
    }

    #[doc = concat!("Made ", "by a macro")]
    #[route(scope = private)]
    fn get_v2_url(_input: ()) -> Result<&'static str, _> {
        Ok("url")
    }

    #[route(name = "orders.list")]
    #[cfg(test)]
    pub fn input() -> Result<(), _> {
        Ok(())
    }

    #[cfg(any())]
    #[route]
    pub fn absent(input: Missing) -> Result<(), _> {}

    #[cfg_attr(test, inline, cfg_attr(all(), route(name = "present")))]
    #[cfg_attr(not(test), route(name = "elsewhere"))]
    pub fn conditional() -> Result<u8, _> {
        Ok(1)
    }

    #[cfg_attr(any(), route)]
    pub fn no_route() {}

    #[group(tags("inner"))]
    pub mod inner {
        use super::Login;

        #[callspec::route]
        pub fn nested() -> Result<(), _> {
            Ok(())
        }
    }
}

fn spec() -> Spec {
    Spec::new("Test", "1").route(shadowed::CallRoute).routes(names::routes())
}

#[tokio::test]
async fn the_routes_work() {
    let app = spec().mount("/v1", (), Default::default()).unwrap();
    assert_eq!(post(&app, "call", 1).await.json(), json!({ "error": "PLAIN" }));
    assert_eq!(post(&app, "move", json!({ "type": 1 })).await.json(), 2);
    assert_eq!(post(&app, "getV2Url", "{}").await.json(), "url");
    assert_eq!(post(&app, "present", "{}").await.json(), 1);
    names::no_route();
    assert_eq!(post(&app, "orders.list", "").await.status, 200);
}

#[test]
fn names_on_the_wire_are_pinned() {
    let document: Value =
        serde_json::from_str(&spec().documents("", Visibility::All).unwrap().callspec()).unwrap();
    let routes = &document["routes"];
    assert_eq!(
        routes.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["call", "getV2Url", "move", "nested", "orders.list", "present"]
    );
    assert_eq!(routes["move"]["errors"]["HTTP_ERROR"]["data"]["required"], json!(["type"]));
    assert_eq!(routes["nested"]["errors"]["O_AUTH2_FAILED"]["status"], 400);
    assert_eq!(
        (&routes["move"]["tags"], &routes["nested"]["tags"]),
        (&json!(["outer", "own"]), &json!(["outer", "inner"]))
    );
    assert_eq!(
        (&routes["call"]["summary"], &routes["getV2Url"]["summary"]),
        (&json!("Stamped out"), &json!("Made by a macro"))
    );
    assert_eq!(format!("{:?}", names::inner::routes::<()>()), r#"["nested"]"#);
}
