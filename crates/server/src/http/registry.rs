//! The Prometheus metrics. Their labels are routes and statuses, and never a dataset or a user.

use axum::http::StatusCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use std::time::Duration;

/// A label's name and value.
type Label = (&'static str, String);

pub struct Metrics {
    registry: Registry,
    /// By route and status.
    requests: Family<[Label; 2], Counter>,
    /// By route.
    seconds: Family<[Label; 1], Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        // The buckets go from 1 ms to 16 s.
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 15));
        let requests = Family::default();
        let seconds = Family::new_with_constructor(histogram);

        let mut registry = Registry::with_prefix("foreword");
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

    pub fn record(&self, route: String, status: StatusCode, time: Duration) {
        let route = ("route", route);
        let status = ("status", status.as_str().to_owned());
        self.requests.get_or_create(&[route.clone(), status]).inc();
        self.seconds
            .get_or_create(&[route])
            .observe(time.as_secs_f64());
    }

    /// In the OpenMetrics format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
