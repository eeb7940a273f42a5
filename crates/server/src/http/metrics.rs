//! The middleware that counts and times each request.

use super::app::App;
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use std::sync::Arc;
use std::time::Instant;

pub async fn count(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    // The label is the route's pattern and not the request's path, which holds the dataset.
    let pattern = request.extensions().get::<MatchedPath>();
    let route = pattern.map_or("other", MatchedPath::as_str).to_owned();

    let start = Instant::now();
    let response = next.run(request).await;
    app.metrics
        .record(route, response.status(), start.elapsed());
    response
}
