//! Schemes, headers, streams and files, against a real server.

use callspec::client::{CallError, OutgoingFile};

use super::modules::office::*;
use super::office_client;

#[tokio::test]
async fn each_scheme_and_typed_headers() {
    let guest = office_client().await;
    for (client, scheme) in [
        (guest.with_token("ann"), "bearer"),
        (guest.with_header("x-api-key", "ann"), "header"),
        (guest.with_cookie("session", "ann"), "cookie"),
    ] {
        assert_eq!(client.call(WhoAmIRoute, &()).await.unwrap().scheme, scheme);
    }
    let headers = TenantHeaders { x_tenant: 7, x_labels: Some(vec!["a".into(), "b".into()]) };
    let seen = guest.with_token("ann").with_headers(&headers).call(TenantRoute, &()).await.unwrap();
    assert_eq!((seen.x_tenant, seen.x_labels), (7, headers.x_labels));
}

#[tokio::test]
async fn a_stream_ends_in_a_domain_error() {
    let client = office_client().await.with_token("ann");
    let mut count = client.stream(CountRoute, &Count { to: 5, credit: Some(2) }).await.unwrap();
    let mut numbers = Vec::new();
    let end = count.finish(|step| numbers.push(step.number)).await;
    assert_eq!(numbers, [1, 2]);
    assert!(matches!(end, Err(CallError::Route(CountFailure::NoCredit(NoCredit { spent: 2 }), _))));
}

#[tokio::test]
async fn each_file_goes_to_its_part() {
    let client = office_client().await.with_token("ann");
    let file = |text: &'static str| OutgoingFile::bytes(text);
    let route = AttachRoute.with_files(Some(file("cover")), vec![file("page")], file("scan"));
    let Attachment { cover, pages, scan, .. } = client.call(route, &Note::default()).await.unwrap();
    assert_eq!([&cover.unwrap().start, &pages[0].start, &scan.start], ["cover", "page", "scan"]);
}
