//! The program: its log, commands, documents and page, and how it stops.

use serde_json::json;

use crate::running::{PASSWORD, Shop, answer};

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
    assert!(shop.admin(&["add-user", "bob@example.com"]).1.contains("no such table: users"));
}

#[tokio::test]
async fn on_sigterm_it_ends_its_streams_and_keeps_its_data() {
    let mut shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    let mut watcher = shop.watch_stock().await;
    for _ in 0..5 {
        watcher.next().await;
    }
    assert!(shop.server.terminate().success());
    assert_eq!(watcher.next().await["error"], "SERVICE_UNAVAILABLE");
    assert!(!shop.server.log().contains("internal error"));
    assert_eq!(Shop::start_in(shop.folder).call("getProfile", &token, json!({})).await.status, 200);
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
    let get = async |path: &str| answer(shop.get(path)).await;
    let page = get("/").await;
    assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
    for (file, media_type) in [("shop.css", "text/css"), ("shop.js", "text/javascript")] {
        assert!(page.text.contains(&format!("\"{file}\"")));
        let answer = get(&format!("/{file}")).await;
        assert_eq!(answer.headers["content-type"], format!("{media_type}; charset=utf-8"));
    }
}
