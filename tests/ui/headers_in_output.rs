use axum_extra::extract::CookieJar;
use callspec::route;

#[route(auth = none)]
async fn sign_in(jar: CookieJar) -> Result<(CookieJar, u32), _> { // <-
    Ok((jar, 7))
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(SignInRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: jar: CookieJar => headers: callspec::ResponseHeaders
// fix: (CookieJar, u32) => u32
// fix: Ok((jar, 7)) => headers.set_cookie(callspec::Cookie::new("session", "abc")); Ok(7)
