//! Prometheus metrics. Their labels are routes and statuses, and never a dataset or a user.

use super::App;
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::{counter::Counter, family::Family};
use prometheus_client::registry::Registry;
use std::sync::Arc;
use std::time::Instant;

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 2], Counter>,
    seconds: Family<[(&'static str, String); 1], Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        let (mut registry, requests) = (Registry::with_prefix("foreword"), Family::default());
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 15));
        let seconds = Family::new_with_constructor(histogram);
        registry.register("requests", "Requests that were answered", requests.clone());
        registry.register(
            "request_seconds",
            "The time to the start of an answer",
            seconds.clone(),
        );
        Self {
            registry,
            requests,
            seconds,
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

pub async fn count(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let route = request
        .extensions()
        .get::<MatchedPath>()
        .map_or("other", MatchedPath::as_str);
    let (route, start) = (("route", route.to_owned()), Instant::now());
    let response = next.run(request).await;
    let status = ("status", response.status().as_str().to_owned());
    app.metrics
        .requests
        .get_or_create(&[route.clone(), status])
        .inc();
    app.metrics
        .seconds
        .get_or_create(&[route])
        .observe(start.elapsed().as_secs_f64());
    response
}
