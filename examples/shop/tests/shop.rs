//! The shop as its users meet it: the real program, over real HTTP.

use std::io::Write;
use std::process::{Command, Stdio};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use support::http::{Answer, Connection};
use support::process::Server;
use tokio::io::AsyncWriteExt;

const PASSWORD: &str = "correct horse battery";

struct Shop {
    server: Server,
    folder: tempfile::TempDir,
}

fn command(folder: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shop"));
    command.arg("--db").arg(folder.path().join("shop.db"));
    command
}

impl Shop {
    fn start() -> Self {
        Self::start_in(tempfile::tempdir().unwrap())
    }

    fn start_in(folder: tempfile::TempDir) -> Self {
        Self {
            server: Server::start(command(&folder).args([
                "--port",
                "0",
                "--webhook-secret",
                "key",
            ])),
            folder,
        }
    }

    async fn send(&self, path: &str, header: &str, body: &str) -> Answer {
        let mut connection = Connection::open(self.server.address).await;
        connection
            .send_head(path, &format!("{header}\r\ncontent-length: {}", body.len()), body)
            .await;
        connection.receive().await
    }

    async fn call(&self, route: &str, token: &str, input: Value) -> Answer {
        self.send(
            &format!("/v1/{route}"),
            &format!("authorization: Bearer {token}"),
            &input.to_string(),
        )
        .await
    }

    async fn sign_up(&self, email: &str) -> Answer {
        self.call("signUp", "", json!({ "email": email, "password": PASSWORD })).await
    }

    async fn token(&self, email: &str) -> String {
        self.sign_up(email).await.json()["token"].as_str().unwrap().to_owned()
    }

    fn sql(&self, sql: &str) {
        rusqlite::Connection::open(self.folder.path().join("shop.db"))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    }

    fn admin(&self, arguments: &[&str]) -> (bool, String) {
        let mut command = command(&self.folder);
        command
            .arg("admin")
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        _ = write!(child.stdin.take().unwrap(), "{PASSWORD}\r\n");
        let output = child.wait_with_output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }
}

#[tokio::test]
async fn a_customer_signs_up_signs_in_and_orders() {
    let shop = Shop::start();
    assert_eq!(shop.sign_up("Ann@example.com").await.json()["user"]["email"], "ann@example.com");
    let wrong =
        shop.call("signIn", "", json!({ "email": "ann@example.com", "password": "x" })).await;
    assert_eq!(wrong.json(), json!({ "error": "WRONG_CREDENTIALS" }));
    let session = shop
        .call("signIn", "", json!({ "email": "ANN@example.com", "password": PASSWORD }))
        .await
        .json();
    let token = session["token"].as_str().unwrap();

    let basket = |strainers| json!({ "items": [{ "productId": 1, "quantity": 2 }, { "productId": 5, "quantity": strainers }] });
    let short = json!({ "error": "OUT_OF_STOCK", "data": { "productId": 5, "available": 1 } });
    assert_eq!(shop.call("placeOrder", token, basket(2)).await.parts(), (409, short));
    let order = shop.call("placeOrder", token, basket(1)).await.json();
    assert_eq!(
        (&order["status"], &order["totalCents"]),
        (&json!("placed"), &json!(2 * 3900 + 8800))
    );
    assert_eq!(shop.call("listOrders", token, json!({})).await.json(), json!([order]));
    assert_eq!(
        shop.call("listProducts", "", json!({ "search": "kettle" })).await.json()[0]["stock"],
        23
    );

    let (id, other) = (json!({ "id": order["id"] }), shop.token("bob@example.com").await);
    assert_eq!(shop.call("getOrder", &other, id.clone()).await.status, 404);
    assert_eq!(shop.call("cancelOrder", &other, id.clone()).await.status, 404);
    assert_eq!(shop.call("cancelOrder", token, id.clone()).await.json()["status"], "cancelled");
    assert_eq!(shop.call("cancelOrder", token, id).await.json()["error"], "ORDER_CLOSED");
    assert_eq!(shop.call("getProduct", "", json!({ "id": 1 })).await.json()["stock"], 25);

    for (update, nickname) in [
        (json!({ "nickname": "A" }), json!("A")),
        (json!({}), json!("A")),
        (json!({ "nickname": null }), json!(null)),
    ] {
        shop.call("updateProfile", token, update).await;
        assert_eq!(shop.call("getProfile", token, json!({})).await.json()["nickname"], nickname);
    }
    shop.call("signOut", token, json!({})).await;
    assert_eq!(shop.call("getProfile", token, json!({})).await.status, 401);
}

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
async fn a_storage_fault_is_an_opaque_500_whose_id_finds_the_cause() {
    let shop = Shop::start();
    shop.sql("ALTER TABLE products RENAME TO lost");
    let id = shop.call("listProducts", "", json!({})).await.trace_id();
    let log = shop.server.log();
    let line = log.lines().find(|line| line.contains(&format!("trace_id=\"{id}\""))).unwrap();
    assert!(
        line.contains("the database failed: no such table: products")
            && line.contains("catalogue.rs"),
        "{line}"
    );
    assert!(
        log.contains(&format!(
            "error {id} in POST /v1/listProducts\n  the database failed\n  caused by: no such table"
        )),
        "{log}"
    );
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
async fn the_webhook_is_behind_the_same_edge() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    shop.call("placeOrder", &token, json!({ "items": [{ "productId": 1, "quantity": 1 }] })).await;
    let pay = async |key: &[u8]| {
        let body = r#"{"orderId":1}"#;
        let signature =
            Hmac::<sha2::Sha256>::new_from_slice(key).unwrap().chain_update(body).finalize();
        shop.send(
            "/webhooks/payment",
            &format!("x-signature: {}", hex::encode(signature.into_bytes())),
            body,
        )
        .await
    };
    assert_eq!(pay(b"wrong").await.json()["error"], "FORBIDDEN");
    assert_eq!([pay(b"key").await.status, pay(b"key").await.status], [204, 204]);
    assert_eq!(shop.call("getOrder", &token, json!({ "id": 1 })).await.json()["status"], "paid");

    shop.sql("ALTER TABLE orders RENAME TO lost");
    let id = pay(b"key").await.trace_id();
    assert_eq!(
        shop.server.log().matches(&format!("error {id} in POST /webhooks/payment")).count(),
        1
    );
}

#[tokio::test]
async fn the_admin_command_sees_the_raw_errors() {
    let shop = Shop::start();
    assert_eq!(
        shop.admin(&["add-user", "ann@example.com"]),
        (true, "ann@example.com is user 1\n".to_owned())
    );
    assert_eq!(
        shop.call("signIn", "", json!({ "email": "ann@example.com", "password": PASSWORD }))
            .await
            .status,
        200
    );
    assert!(
        matches!(shop.admin(&["add-user", "ann@example.com"]), (false, text) if text.contains("already has an account"))
    );
    assert_eq!(shop.admin(&["restock", "5", "2"]).1, "Silver strainer: 3 in stock\n");
    shop.sql("ALTER TABLE users RENAME TO lost");
    assert!(
        shop.admin(&["add-user", "bob@example.com"])
            .1
            .contains("SQLite refused: no such table: users")
    );
}

#[tokio::test]
async fn it_stops_cleanly_on_sigterm_and_keeps_its_data() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    let Shop { mut server, folder } = shop;
    assert!(server.terminate().success());
    assert_eq!(Shop::start_in(folder).call("getProfile", &token, json!({})).await.status, 200);
}

/// To accept a change, run this with `UPDATE_DOCUMENTS=1`.
#[test]
fn the_committed_documents_are_current() {
    let documents =
        shop::routes::spec().documents(shop::routes::BASE, callspec::Visibility::Public).unwrap();
    for (file, text) in
        [("callspec.json", documents.callspec()), ("openapi.json", documents.openapi())]
    {
        if std::env::var_os("UPDATE_DOCUMENTS").is_some() {
            std::fs::write(file, &text).unwrap();
        }
        assert!(std::fs::read_to_string(file).unwrap() == text, "{file} is stale");
    }
}

#[tokio::test]
async fn the_page_and_all_that_it_names_come_from_the_program_itself() {
    let shop = Shop::start();
    let get = async |path: &str| {
        let mut connection = Connection::open(shop.server.address).await;
        let request = format!("GET {path} HTTP/1.1\r\nhost: localhost\r\n\r\n");
        connection.0.write_all(request.as_bytes()).await.unwrap();
        connection.receive().await
    };
    let page = get("/").await;
    assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
    for (file, media_type) in [("shop.css", "text/css"), ("shop.js", "text/javascript")] {
        assert!(page.text.contains(&format!("\"{file}\"")));
        let answer = get(&format!("/{file}")).await;
        assert_eq!(answer.headers["content-type"], format!("{media_type}; charset=utf-8"));
    }
}
