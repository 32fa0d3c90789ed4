//! Products, their stock and their photos.

use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::json;
use support::http::Answer;

use crate::running::{Shop, answer, basket};

const PNG: &[u8] = b"\x89PNG\r\n\x1A\n and so on";

/// It claims to be a PNG, whatever it is.
async fn put_photo(shop: &Shop, token: &str, id: u32, content: &[u8]) -> Answer {
    let file = Part::bytes(content.to_vec()).file_name("a.png").mime_str("image/png").unwrap();
    let request = shop.request(Method::PUT, &format!("/v1/products/{id}/photo"));
    answer(request.bearer_auth(token).multipart(Form::new().part("photo", file))).await
}

async fn shopkeeper(shop: &Shop) -> String {
    let token = shop.token("kim@example.com").await;
    assert_eq!(shop.admin(&["promote", "Kim@example.com"]).1, "kim@example.com is a shopkeeper\n");
    token
}

#[tokio::test]
async fn the_catalogue_answers_a_get_and_an_agent() {
    let shop = Shop::start();
    let teapot =
        json!({ "id": 2, "name": "Teapot", "priceCents": 2400, "stock": 40, "photo": null });
    assert_eq!(answer(shop.get("/v1/products?search=tea")).await.json(), json!([teapot]));
    assert_eq!(answer(shop.get("/v1/products/2")).await.json(), teapot);
    assert_eq!(answer(shop.get("/v1/products/9")).await.status, 404);
    assert_eq!(shop.tool("getProduct", "", json!({ "id": 2 })).await, teapot);
}

#[tokio::test]
async fn watchers_hear_of_each_change_also_from_another_process() {
    let shop = Shop::start();
    let token = shop.token("ann@example.com").await;
    let mut watchers = [shop.watch_stock().await, shop.watch_stock().await];
    let mut all_hear = async |id, stock| {
        for watcher in &mut watchers {
            assert_eq!(watcher.next().await, json!({ "productId": id, "stock": stock }));
        }
    };
    for (id, stock) in [(1, 25), (2, 40), (3, 200), (4, 120), (5, 1)] {
        all_hear(id, stock).await;
    }
    shop.call("placeOrder", &token, basket(&[(1, 1)])).await;
    assert_eq!(shop.watch_stock().await.next().await["stock"], 24);
    all_hear(1, 24).await;
    shop.admin(&["restock", "5", "2"]);
    all_hear(5, 3).await;

    shop.sql("ALTER TABLE products RENAME TO lost");
    assert_eq!(watchers[0].next().await["error"], "INTERNAL_ERROR");
}

#[tokio::test]
async fn a_photo_is_served_as_what_it_is_until_it_is_replaced() {
    let shop = Shop::start();
    let token = shopkeeper(&shop).await;
    let mut earlier = None;
    for (content, media_type) in [
        (PNG, "image/png"),
        (&[b"\xFF\xD8\xFF", &vec![0; 3 << 20][..]].concat(), "image/jpeg"),
        (b"RIFF....WEBP", "image/webp"),
    ] {
        let product = put_photo(&shop, &token, 1, content).await.json();
        assert_eq!(answer(shop.get("/v1/products/1")).await.json(), product);
        let path = format!("/v1/photos/{}", product["photo"].as_str().unwrap());
        let photo = shop.get(&path).send().await.unwrap();
        assert_eq!(photo.headers()["content-type"], media_type);
        assert!(photo.bytes().await.unwrap() == content);
        if let Some(earlier) = earlier.replace(path) {
            let gone = answer(shop.get(&earlier)).await;
            assert_eq!((gone.status, gone.headers.get("cache-control")), (404, None));
        }
    }
    assert!(shop.admin(&["audit"]).1.contains(r#"setPhoto {"id":1} OK"#));
}

#[tokio::test]
async fn a_photo_needs_a_shopkeeper_a_product_and_an_image() {
    let shop = Shop::start();
    let (keeper, customer) = (shopkeeper(&shop).await, shop.token("ann@example.com").await);
    let svg = b"<svg xmlns='http://www.w3.org/2000/svg'/>";
    for (token, id, content, code) in [
        (&customer, 1, PNG, "FORBIDDEN"),
        (&keeper, 9, PNG, "NOT_FOUND"),
        (&keeper, 1, svg, "NOT_AN_IMAGE"),
        (&keeper, 1, b"", "NOT_AN_IMAGE"),
    ] {
        assert_eq!(put_photo(&shop, token, id, content).await.json()["error"], code);
    }
    assert_eq!(answer(shop.get("/v1/products/1")).await.json()["photo"], json!(null));
}
