//! Writing programs of many routes. Each route has an input and an output type of its own.

use std::fmt::Write;

/// What a program is built on.
#[derive(Clone, Copy)]
pub enum Stack {
    Callspec,
    /// Only the serde and schemars derives, and plain functions.
    Derives,
    /// axum, with garde for the rules and utoipa for the document.
    Utoipa,
    /// reflectapi on axum, with garde for the rules.
    Reflectapi,
}

/// Which of serde's traits a type derives.
#[derive(Clone, Copy)]
pub enum Types {
    /// An input is only read, and an output only written.
    OneWay,
    /// As a Rust client or the test client needs.
    TwoWay,
}

impl Types {
    pub fn name(self) -> &'static str {
        match self {
            Self::OneWay => "one-way",
            Self::TwoWay => "two-way",
        }
    }

    fn fill_in(self, template: &str) -> String {
        let [input, output] = match self {
            Self::OneWay => ["Deserialize", "Serialize"],
            Self::TwoWay => ["Serialize, Deserialize"; 2],
        };
        template.replace("_INPUT", input).replace("_OUTPUT", output)
    }
}

pub const ROUTES_PER_MODULE: usize = 10;

impl Stack {
    pub fn name(self) -> &'static str {
        match self {
            Self::Callspec => "with-callspec",
            Self::Derives => "with-derives",
            Self::Utoipa => "with-utoipa",
            Self::Reflectapi => "with-reflectapi",
        }
    }

    pub fn dependencies(self) -> String {
        let own = match self {
            Self::Callspec => concat!(
                "schemars = '1'\ncallspec.path = '",
                env!("CARGO_MANIFEST_DIR"),
                "/../callspec-runtime'\n",
                // Cargo builds a dependency incrementally only if it comes from a path.
                "[profile.dev.package.callspec]\nincremental = false"
            ),
            Self::Derives => "schemars = '1'",
            Self::Reflectapi => {
                "garde = { version = '0.23', features = ['derive', 'email'] }\nreflectapi = { version = '0.22', features = ['axum'] }"
            }
            Self::Utoipa => {
                "garde = { version = '0.23', features = ['derive', 'email'] }\nutoipa = '6'\nutoipa-axum = '0.3'"
            }
        };
        format!(
            "axum = '0.8'\nserde = {{ version = '1', features = ['derive'] }}\nserde_json = '1'\n{own}\n"
        )
    }

    /// `edit` is a number in the first resolver's body.
    pub fn module(self, types: Types, module: usize, edit: usize) -> String {
        let mut source = String::from("use crate::*;\n");
        let routes = module * ROUTES_PER_MODULE..(module + 1) * ROUTES_PER_MODULE;
        let template = types.fill_in(self.route());
        for route in routes.clone() {
            let edit = if route == 0 { edit } else { 0 };
            source +=
                &template.replace("_N", &route.to_string()).replace("_EDIT", &edit.to_string());
        }
        let (head, each) = match self {
            Self::Callspec => {
                ("pub fn add(api: Spec<Db>) -> Spec<Db> { api", ".route(Call_NRoute)")
            }
            Self::Derives => ("pub fn add(api: Uses) -> Uses { api", ".add::<Input_N, Output_N>()"),
            Self::Reflectapi => (
                "pub fn add(api: Builder<Db>) -> Builder<Db> { api",
                ".route(call_N, |route| route.name(\"call_N\"))",
            ),
            Self::Utoipa => (
                "pub fn add(api: OpenApiRouter<Db>) -> OpenApiRouter<Db> { api",
                ".routes(routes!(call_N))",
            ),
        };
        source
            + head
            + &routes.map(|route| each.replace("_N", &route.to_string())).collect::<String>()
            + " }\n"
    }

    pub fn main(self, modules: usize) -> String {
        let (mut declarations, mut additions) = (String::new(), String::new());
        for module in 0..modules {
            _ = writeln!(declarations, "mod module{module};");
            _ = writeln!(additions, "let api = module{module}::add(api);");
        }
        let main = match self {
            Self::Callspec => include_str!("templates/callspec_main.txt"),
            Self::Derives => include_str!("templates/derives_main.txt"),
            Self::Utoipa => include_str!("templates/utoipa_main.txt"),
            Self::Reflectapi => include_str!("templates/reflectapi_main.txt"),
        };
        main.replace("_ADDITIONS", &additions) + &declarations
    }

    fn route(self) -> &'static str {
        match self {
            Self::Callspec => include_str!("templates/callspec_route.txt"),
            Self::Derives => include_str!("templates/derives_route.txt"),
            Self::Utoipa => include_str!("templates/utoipa_route.txt"),
            Self::Reflectapi => include_str!("templates/reflectapi_route.txt"),
        }
    }
}
