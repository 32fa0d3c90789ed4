//! Snapshots of what the macros emit, and a search for inputs that make them panic.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use crate::{errors, group, route};

/// Options and item. `define_errors!` has the runtime's path where the others have options.
type Input = (TokenStream, TokenStream);

fn errors_input() -> Input {
    let items = quote! {
        /// That email already has an account.
        #[error(status = 409)]
        pub struct UserExists { pub email: String }

        pub enum SignupError {
            SignupClosed,
            #[error(status = 402, code = "QUOTA")]
            QuotaReached(Option<Quota>),
        }

        pub type SignupFailure = UserExists | internal(StorageError);
    };
    (quote!(callspec), items)
}

fn derive_input() -> Input {
    let item = quote! {
        pub enum IssueError {
            /// The plan allows no more issues.
            #[callspec(status = 402)]
            OverQuota { limit: u32, #[serde(with = "as_text")] plan: Plan },
            #[callspec(not_found)]
            NoProject(Uuid),
            #[callspec(internal)]
            Db(#[from] sqlx::Error),
        }
    };
    (TokenStream::new(), item)
}

fn route_input() -> Input {
    let function = quote! {
        /// Create an account
        pub async fn register(input: NewUser, State(db): State<Db>) -> Result<User, _> {
            Ok(db.insert(input).await?)
        }
    };
    (quote!(auth = none, errors(UserExists), internal(StorageError)), function)
}

fn guarded_input() -> Input {
    let options = quote!(
        auth = User,
        errors(plans::Error as Plan, Busy),
        name = "x",
        scope = private,
        tags("a"),
        body_limit = 64,
        cancellable
    );
    (
        options,
        quote! { fn export(_: PaidPlan, Auth(user): Auth<User>) -> ExportResult<()> { Ok(()) } },
    )
}

fn group_input() -> Input {
    let module = quote! {
        pub mod orders {
            #[route(tags("reads"))]
            pub async fn get_order(input: OrderId) -> Result<Order, _> { find(input) }
            #[cfg(feature = "refunds")]
            #[route]
            pub async fn refund() -> Result<(), _> { Ok(()) }
        }
    };
    (quote!(auth = User, errors(AccountLocked)), module)
}

fn define_errors(krate: TokenStream, items: TokenStream) -> TokenStream {
    errors::define(quote!(#krate #items))
}

fn derive_errors(_: TokenStream, item: TokenStream) -> TokenStream {
    errors::derive(item, errors::Origin::Derived)
}

type Macro = fn(TokenStream, TokenStream) -> TokenStream;

fn cases() -> [(&'static str, Macro, Input); 5] {
    [
        ("define_errors", define_errors, errors_input()),
        ("derive_errors", derive_errors, derive_input()),
        ("route", route::expand, route_input()),
        ("guarded_route", route::expand, guarded_input()),
        ("group", group::expand, group_input()),
    ]
}

#[test]
fn expansions() {
    for (name, expand, (options, item)) in cases() {
        let code = prettyplease::unparse(&syn::parse2(expand(options, item)).unwrap());
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, code);
        });
    }
}

#[test]
fn mcp_without_its_feature_names_the_feature() {
    let code = route::expand(quote!(auth = none, mcp), route_input().1).to_string();
    assert!(
        code.contains(
            "unless_mcp ! { :: core :: compile_error ! { \"`mcp` needs its cargo feature"
        )
    );
}

/// Drops, repeats or replaces a few tokens, at any depth.
fn mangle(tokens: TokenStream, pool: &[TokenTree], rng: &mut fastrand::Rng) -> TokenStream {
    let mut mangled = TokenStream::new();
    for token in tokens {
        match (rng.u8(..60), token) {
            (0, _) => {}
            (1, token) => mangled.extend([token.clone(), token]),
            (2 | 3, _) => mangled.extend(rng.choice(pool).cloned()),
            (_, TokenTree::Group(group)) => {
                mangled.extend([TokenTree::from(Group::new(
                    group.delimiter(),
                    mangle(group.stream(), pool, rng),
                ))]);
            }
            (_, token) => mangled.extend([token]),
        }
    }
    mangled
}

#[test]
fn no_input_makes_a_macro_panic() {
    let pool = r#"_ __ _2 r#fn é self Self crate mcp impl fn mod union unsafe as 0 99999999999999999999999 "" "a b" 1.5 . , ; < > & # ! = () [] {} (x) [route]"#;
    let pool: Vec<TokenTree> = pool.parse::<TokenStream>().unwrap().into_iter().collect();
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(4), 0);
    for (_, expand, (options, item)) in cases() {
        for _ in 0..1500 {
            let code = expand(
                mangle(options.clone(), &pool, &mut rng),
                mangle(item.clone(), &pool, &mut rng),
            );
            refused += usize::from(code.to_string().contains("compile_error"));
        }
    }
    assert!((1000..7000).contains(&refused), "{refused}");
}
