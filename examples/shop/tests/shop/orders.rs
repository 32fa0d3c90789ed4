//! Ordering, and the records of it.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::running::{PASSWORD, Shop, answer, basket};

fn keyed(key: &str, items: &[(u32, u32)]) -> Value {
    json!({ "items": basket(items)["items"], "idempotencyKey": key })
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

    let short = json!({ "error": "OUT_OF_STOCK", "data": { "productId": 5, "available": 1 } });
    assert_eq!(
        shop.call("placeOrder", token, basket(&[(1, 2), (5, 2)])).await.parts(),
        (409, short)
    );
    let order = shop.call("placeOrder", token, basket(&[(1, 2), (5, 1)])).await.json();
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
async fn lines_of_one_product_add_up() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    let short = shop.call("placeOrder", &token, basket(&[(1, 20), (3, 1), (1, 20)])).await;
    assert_eq!(short.json()["data"], json!({ "productId": 1, "available": 25 }));

    let order = shop.call("placeOrder", &token, basket(&[(1, 20), (1, 5)])).await.json();
    assert_eq!((&order["totalCents"], shop.stock(1).await), (&json!(25 * 3900), json!(0)));
    shop.call("cancelOrder", &token, json!({ "id": order["id"] })).await;
    assert_eq!((shop.stock(1).await, shop.stock(3).await), (json!(25), json!(200)));
}

#[tokio::test]
async fn a_key_places_one_order_in_a_race_after_a_crash_and_for_an_agent() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    // It is the last strainer, so a second attempt that looked at the stock would be refused.
    let last = || keyed("k", &[(5, 1)]);
    let (first, second) = tokio::join!(
        shop.call("placeOrder", &token, last()),
        shop.call("placeOrder", &token, last())
    );
    let order = first.json();
    assert_eq!((&order["id"], second.json()), (&json!(1), order.clone()));

    let shop = shop.crash();
    assert_eq!(shop.call("placeOrder", &token, last()).await.json(), order);
    assert_eq!(shop.tool("placeOrder", &token, last()).await, order);
    assert_eq!(shop.call("listOrders", &token, json!({})).await.json(), json!([order]));
}

#[tokio::test]
async fn a_key_belongs_to_one_user_and_one_placed_basket() {
    let shop = Shop::start();
    let (ann, bob) = (shop.token("ann@example.com").await, shop.token("bob@example.com").await);
    let order = async |token, items| shop.call("placeOrder", token, keyed("k", items)).await;
    assert_eq!(order(&ann, &[(5, 2)]).await.json()["error"], "OUT_OF_STOCK");
    assert_eq!(order(&ann, &[(1, 1)]).await.json()["id"], 1);
    assert_eq!(
        order(&ann, &[(1, 2)]).await.parts(),
        (422, json!({ "error": "KEY_REUSED", "data": { "orderId": 1 } }))
    );
    assert_eq!(order(&bob, &[(1, 1)]).await.json()["id"], 2);
    assert_eq!(shop.stock(1).await, 23);
}

#[tokio::test]
async fn the_export_has_only_your_orders_and_text_stays_text() {
    let shop = Shop::start();
    let (ann, bob) = (shop.token("ann@example.com").await, shop.token("bob@example.com").await);
    shop.call("placeOrder", &bob, basket(&[(1, 1)])).await;
    shop.call("placeOrder", &ann, basket(&[(4, 2)])).await;
    let export = async || answer(shop.get("/v1/orders.csv").bearer_auth(&ann)).await;
    let file = |customer| {
        format!(
            "\u{FEFF}customer,order,status,product,quantity,price\r\n\
             {customer},2,placed,\"Assam, 250 g\",2,11.50\r\n"
        )
    };

    let plain = export().await;
    assert_eq!(plain.text, file(r#""ann@example.com""#));
    assert_eq!(plain.headers["cache-control"], "no-store");
    for (nickname, cell) in [
        ("=1+1", r#""'=1+1""#),
        ("@SUM(A1)", r#""'@SUM(A1)""#),
        ("-1", r#""'-1""#),
        ("007", r#""'007""#),
        ("Ånn \"A\",\n=1", "\"Ånn \"\"A\"\",\n=1\""),
    ] {
        shop.call("updateProfile", &ann, json!({ "nickname": nickname })).await;
        assert_eq!(export().await.text, file(cell));
    }
    assert_eq!(answer(shop.get("/v1/orders.csv")).await.status, 401);
}

#[tokio::test]
async fn changes_are_audited_on_http_and_mcp_with_their_outcomes() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    shop.call("placeOrder", &token, basket(&[(5, 2)])).await;
    shop.call("listOrders", &token, json!({})).await;
    shop.tool("cancelOrder", &token, json!({ "id": 7 })).await;
    shop.call("updateProfile", &token, json!({ "nickname": "A\nB" })).await;
    let (_, log) = shop.admin(&["audit"]);
    assert_eq!(
        Vec::from_iter(log.lines().map(|line| line.split_once("  ").unwrap().1)),
        [
            r#"user 1 by http: updateProfile {"nickname":"A\nB"} OK"#,
            r#"user 1 by mcp: cancelOrder {"id":7} NOT_FOUND"#,
            r#"user 1 by http: placeOrder {"items":[{"productId":5,"quantity":2}]} OUT_OF_STOCK"#,
        ]
    );

    shop.sql("ALTER TABLE audit_log RENAME TO lost");
    assert_eq!(shop.call("placeOrder", &token, basket(&[(5, 1)])).await.json()["id"], 1);
    assert!(shop.server.log().contains("an audit entry was not stored"));
}

#[tokio::test]
async fn the_webhook_is_behind_the_same_edge() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    shop.call("placeOrder", &token, json!({ "items": [{ "productId": 1, "quantity": 1 }] })).await;
    let pay = async |key: &[u8]| {
        let body = json!({ "orderId": 1 });
        let signature = Hmac::<sha2::Sha256>::new_from_slice(key)
            .unwrap()
            .chain_update(body.to_string())
            .finalize();
        let request = shop.post("/webhooks/payment", &body);
        answer(request.header("x-signature", hex::encode(signature.into_bytes()))).await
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
