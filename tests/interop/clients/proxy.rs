//! Both clients behind a real nginx, and on a network that fails.

use std::net::SocketAddr;

use support::http::{mount, serve};
use support::nginx::Nginx;
use support::signup::RegisterRoute;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};

use super::both_clients::{Call, from_rust, from_typescript};

/// Sends half of the body that it announces.
async fn cutting_off() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            let mut request = Vec::new();
            while !request.ends_with(b"}") && stream.read_buf(&mut request).await.unwrap() > 0 {}
            let half = b"HTTP/1.1 200 OK\r\ncontent-length: 30\r\n\r\n{\"userId\":\"u1\"}";
            stream.write_all(half).await.unwrap();
        }
    });
    address
}

#[tokio::test]
async fn both_clients_name_each_failure_of_a_proxy_or_the_network() {
    let (app, cut_off) = (serve(mount(RegisterRoute)).await, cutting_off().await);
    // One holds its port without listening. The other listens, and never accepts.
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (closed, silent) = (closed.local_addr().unwrap(), silent.local_addr().unwrap());

    let nginx = Nginx::start(
        "limit_req_zone $binary_remote_addr zone=once:1m rate=1r/m;",
        &format!(
            "location /open/ {{ proxy_pass http://{app}/v1/; }}
            location /stopped/ {{ proxy_pass http://{closed}; }}
            location /slow/ {{ proxy_pass http://{silent}; proxy_read_timeout 50ms; }}
            location /patient/ {{ proxy_pass http://{silent}; }}
            location /cut/ {{ proxy_pass http://{cut_off}; }}
            location /small/ {{ proxy_pass http://{app}/v1/; client_max_body_size 8; }}
            location /limited/ {{ proxy_pass http://{app}/v1/; limit_req zone=once; }}
            location /limited-429/ {{ proxy_pass http://{app}/v1/; limit_req zone=once; limit_req_status 429; }}
            location /moved/ {{ return 308 /open/register; }}"
        ),
    );
    let through = |location: &str| Call::to(format!("http://{}/{location}", nginx.address));
    let cases = [
        (through("open"), "ok", 200),
        (Call { email: "taken@example.com".to_owned(), ..through("open") }, "USER_EXISTS", 409),
        (through("stopped"), "SERVICE_UNAVAILABLE", 502),
        (through("slow"), "SERVICE_UNAVAILABLE", 504),
        (through("small"), "UNKNOWN_ERROR", 413),
        (through("moved"), "UNKNOWN_ERROR", 308),
        (through("cut"), "NETWORK_ERROR", 0),
        (Call { patience_ms: 50, ..through("patient") }, "NETWORK_ERROR", 0),
        (Call::to(format!("http://{cut_off}")), "NETWORK_ERROR", 0),
        (Call::to(format!("http://{closed}")), "NETWORK_ERROR", 0),
        (through("limited"), "SERVICE_UNAVAILABLE", 503),
        (through("limited-429"), "TOO_MANY_REQUESTS", 429),
    ];
    // The first call uses up the rate limit, if there was any left, so its outcome is not compared.
    let calls = cases.iter().map(|(call, ..)| call.clone());
    let calls: Vec<Call> = [through("limited")].into_iter().chain(calls).collect();
    let expected = cases.map(|(_, code, status)| (code.to_owned(), status));
    assert_eq!(from_rust(&calls).await[1..], expected, "{}", nginx.log());
    assert_eq!(from_typescript(&calls).await[1..], expected, "{}", nginx.log());
}
