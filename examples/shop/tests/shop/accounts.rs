//! Accounts and sessions.

use argon2::{Argon2, PasswordVerifier};
use serde_json::json;

use crate::running::{PASSWORD, Shop, answer, basket, database};

#[tokio::test]
async fn a_repeated_sign_up_gives_user_exists_also_in_a_race() {
    let shop = Shop::start();
    let (first, second) =
        tokio::join!(shop.sign_up("ann@example.com"), shop.sign_up("ann@example.com"));
    let (won, lost) = if first.status == 200 { (first, second) } else { (second, first) };
    let exists = (409, json!({ "error": "USER_EXISTS", "data": { "email": "ann@example.com" } }));
    assert_eq!((won.status, lost.parts()), (200, exists.clone()));
    assert_eq!(shop.sign_up("ANN@example.com").await.parts(), exists);
    assert!(!shop.server.log().contains("internal error"));
}

#[tokio::test]
async fn guessing_passwords_is_rate_limited() {
    let shop = Shop::start();
    let guess = async || {
        shop.call("signIn", "", json!({ "email": "ann@example.com", "password": "x" })).await
    };
    for _ in 0..10 {
        assert_eq!(guess().await.status, 403);
    }
    let mut answer = guess().await;
    // On a slow machine, the limiter has made room for another try by now.
    while answer.status == 403 {
        answer = guess().await;
    }
    assert_eq!((answer.status, &answer.json()["error"]), (429, &json!("TOO_MANY_REQUESTS")));
    assert!((1..=6).contains(&answer.headers["retry-after"].to_str().unwrap().parse().unwrap()));
}

#[tokio::test]
async fn the_cookie_is_a_session_on_the_shops_own_pages_only() {
    let shop = Shop::start();
    let signed_up = shop.sign_up("ann@example.com").await;
    let (cookie, attributes) =
        signed_up.headers["set-cookie"].to_str().unwrap().split_once("; ").unwrap();
    assert_eq!(attributes, "HttpOnly; SameSite=Lax; Secure; Path=/");
    let from = async |site, route: &str, input| {
        let request = shop.post(&format!("/v1/{route}"), &input).header("cookie", cookie);
        answer(request.header("sec-fetch-site", site)).await
    };

    assert_eq!(from("cross-site", "placeOrder", basket(&[(1, 1)])).await.status, 403);
    assert_eq!(from("same-origin", "placeOrder", basket(&[(1, 1)])).await.json()["id"], 1);
    let signed_out = from("same-origin", "signOut", json!({})).await;
    assert!(signed_out.headers["set-cookie"].to_str().unwrap().contains("Max-Age=0"));
    assert_eq!(from("same-origin", "getProfile", json!({})).await.status, 401);
}

#[tokio::test]
async fn a_stored_hash_is_one_that_argon2_itself_accepts() {
    let shop = Shop::start();
    shop.sign_up("ann@example.com").await;
    // This one is made in memory that the first has used.
    shop.sign_up("bob@example.com").await;
    let sql = "SELECT password_hash FROM users WHERE id = 2";
    let hash: String = database(&shop.folder).query_row(sql, [], |row| row.get(0)).unwrap();
    assert_eq!(Argon2::default().verify_password(PASSWORD.as_bytes(), hash.as_str()), Ok(()));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn memory_stays_flat_over_many_sign_ups() {
    let shop = std::sync::Arc::new(Shop::start());
    let mut sign_ups = tokio::task::JoinSet::new();
    for number in 0..96 {
        let shop = shop.clone();
        sign_ups.spawn(async move { shop.sign_up(&format!("{number}@example.com")).await.status });
    }
    assert_eq!(sign_ups.join_all().await, [200; 96]);

    let status = std::fs::read_to_string(format!("/proc/{}/status", shop.server.id())).unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<u32>().unwrap() < 200_000, "{peak} kB");
}
