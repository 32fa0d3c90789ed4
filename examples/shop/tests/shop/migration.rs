//! Databases of other versions.

use rusqlite::types::Value as Cell;
use serde_json::json;
use tempfile::TempDir;

use crate::running::{PASSWORD, Shop, admin, answer, basket, database};

const ANN: &str = "4f0763e3a636657707fcb9d120987236dd4b654c3c0dcb23a8ddefa4c777ab1d";
const BOB: &str = "2a666bd496ea4a641e58e54917c282f44f0a79408ac49882afef3edc3926c524";

fn version_1() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    database(&folder).execute_batch(include_str!("version-1.sql")).unwrap();
    folder
}

fn rows(folder: &TempDir, sql: &str) -> Vec<Vec<Cell>> {
    let database = database(folder);
    let mut query = database.prepare(sql).unwrap();
    let columns = query.column_count();
    let rows = query.query_map([], |row| (0..columns).map(|column| row.get(column)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

#[test]
fn version_1_keeps_every_row_and_gets_the_schema_of_a_new_file() {
    let (before, after, new) = (version_1(), Shop::start_in(version_1()), Shop::start());
    for sql in [
        "SELECT id, email, password_hash, nickname FROM users",
        "SELECT * FROM sessions",
        "SELECT * FROM products",
        "SELECT id, user_id, status FROM orders",
        "SELECT * FROM order_items",
    ] {
        assert_eq!(rows(&after.folder, sql), rows(&before, sql));
    }
    let schema = "SELECT name, sql FROM sqlite_schema ORDER BY name";
    assert_eq!(rows(&after.folder, schema), rows(&new.folder, schema));
}

#[tokio::test]
async fn the_users_sessions_and_orders_of_version_1_still_work() {
    let shop = Shop::start_in(version_1()).crash();
    let ann =
        json!({ "id": 1, "email": "ann@example.com", "nickname": "Ånn", "isShopkeeper": false });
    assert_eq!(shop.call("getProfile", ANN, json!({})).await.json(), ann);
    let credentials = json!({ "email": "ann@example.com", "password": PASSWORD });
    assert_eq!(shop.call("signIn", "", credentials).await.json()["user"], ann);

    let order = |id, status, items, total| json!({ "id": id, "status": status, "items": basket(items)["items"], "totalCents": total });
    assert_eq!(
        shop.call("listOrders", ANN, json!({})).await.json(),
        json!([
            order(4, "placed", &[(3, 100), (3, 5)], 94500),
            order(3, "cancelled", &[(2, 1)], 2400),
            order(1, "paid", &[(1, 2), (3, 1)], 8700),
        ])
    );
    assert_eq!(answer(shop.get("/v1/orders.csv").bearer_auth(ANN)).await.text.lines().count(), 6);
    shop.call("cancelOrder", BOB, json!({ "id": 2 })).await;
    assert_eq!(
        shop.call("placeOrder", ANN, basket(&[(5, 1)])).await.json(),
        order(5, "placed", &[(5, 1)], 8800)
    );
}

#[test]
fn a_file_that_cannot_be_migrated_is_refused_and_left_as_it_was() {
    for (change, cause) in [
        ("CREATE TABLE audit_log (mine)", "table audit_log already exists"),
        ("PRAGMA user_version = 99", "version 99, which only a newer shop can use"),
    ] {
        let folder = version_1();
        database(&folder).execute_batch(change).unwrap();
        let state = || rows(&folder, "SELECT * FROM sqlite_schema, pragma_user_version");
        let before = state();
        let (succeeded, output) = admin(&folder, &["restock", "1", "1"]);
        assert!(!succeeded && output.contains(cause), "{output}");
        assert_eq!(state(), before);
    }
}
