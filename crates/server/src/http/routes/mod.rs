//! Joins the routes, the gate and the metrics into one router.

mod description;
mod export;
mod handlers;

pub use description::openapi;

use super::app::App;
use super::{gate, mcp, metrics};
use crate::api::MAX_BODY_BYTES;
use crate::failure::Failure;
use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::{Router, routing};
use std::sync::Arc;

pub(super) fn router(app: &Arc<App>) -> Router {
    let unknown = async || Failure::NotFound("there is no such route; see /openapi.json".into());
    let guarded = Router::from(handlers::guarded())
        .route_service("/mcp", mcp::service(app.clone()))
        .fallback(unknown)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(app.clone(), gate::admit));

    // A layer covers only the routes before it, so these two need no key.
    let description = serde_json::to_string(&openapi()).expect("it is plain data");
    let description = ([(CONTENT_TYPE, "application/json")], description);
    guarded
        .merge(handlers::unguarded())
        .route("/openapi.json", routing::get(description))
        .layer(from_fn_with_state(app.clone(), metrics::count))
        .with_state(app.clone())
}
