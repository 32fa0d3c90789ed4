//! Spans, as an OpenTelemetry exporter gets them.

use axum::extract::State;
use callspec::client::Client;
use callspec::{Internalize, Options, Spec, route};
use opentelemetry::Value;
use opentelemetry::trace::{SpanKind, TracerProvider};
use opentelemetry_sdk::trace::{InMemorySpanExporter, SdkTracerProvider, SpanData};
use serde_json::json;
use support::http::{mount, request, send, serve};
use support::log::Log;
use tracing_subscriber::layer::SubscriberExt;

use super::{tool_message, until};

const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const CALLER: &str = "00f067aa0ba902b7";

#[route(auth = none)]
async fn stock() -> Result<u32, _> {
    Ok(3)
}

#[route(auth = none, mcp)]
async fn order(State(warehouse): State<Client>) -> Result<u32, _> {
    Ok(warehouse.call(StockRoute, &()).await.internal()?)
}

fn attribute(span: &SpanData, name: &str) -> Option<Value> {
    span.attributes.iter().find(|pair| pair.key.as_str() == name).map(|pair| pair.value.clone())
}

#[tokio::test]
async fn one_trace_runs_across_two_services() {
    // Beside a subscriber of its own, the other tests need theirs to be there already.
    Log::start();
    let exporter = InMemorySpanExporter::default();
    let provider = SdkTracerProvider::builder().with_simple_exporter(exporter.clone()).build();
    let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("test"));
    let ours = tracing_subscriber::filter::filter_fn(|about| about.target() == "callspec");
    let subscriber =
        tracing_subscriber::registry().with(tracing_subscriber::Layer::with_filter(layer, ours));
    let _subscribed = tracing::subscriber::set_default(subscriber);

    let warehouse = Client::new(format!("http://{}/v1", serve(mount(StockRoute)).await)).unwrap();
    let shop = Spec::new("Shop", "1")
        .route(OrderRoute)
        .mount("/v1", warehouse, Options::default())
        .unwrap();
    let layered = shop.clone().layer(Options::default().layer());
    let calls = [("/v1/order", "{}".to_owned()), ("/v1/mcp", tool_message("order", &json!({})))];
    for (app, (path, body)) in
        [&shop, &layered].into_iter().flat_map(|app| calls.clone().map(|call| (app, call)))
    {
        exporter.reset();
        let request = request(path).header("traceparent", format!("00-{TRACE}-{CALLER}-01"));
        assert_eq!(send(app, request.header("tracestate", "vendor=1"), body).await.status, 200);
        until(|| exporter.get_finished_spans().unwrap().len() >= 2).await;

        let [inner, outer] = &exporter.get_finished_spans().unwrap()[..] else {
            panic!("not two spans")
        };
        assert_eq!([&inner.name, &outer.name], ["stock", "order"]);
        assert_eq!([inner, outer].map(|span| span.span_context.trace_id().to_string()), [TRACE; 2]);
        assert_eq!(outer.parent_span_id.to_string(), CALLER);
        assert_eq!(inner.parent_span_id, outer.span_context.span_id());
        assert_eq!(
            (&outer.span_kind, outer.span_context.trace_state().header().as_str()),
            (&SpanKind::Server, "vendor=1")
        );
        let names = [
            "http.response.status_code",
            "http.request.method",
            "http.route",
            "url.path",
            "url.scheme",
        ];
        let expected = [Value::I64(200), "POST".into(), path.into(), path.into(), "http".into()];
        assert_eq!(
            names.map(|name| attribute(outer, name)
                .map(|it| (it.as_str().into_owned(), matches!(it, Value::I64(_))))),
            expected.map(|it| Some((it.as_str().into_owned(), matches!(it, Value::I64(_)))))
        );
    }
}
