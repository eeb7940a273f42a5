//! The routes. Their doc comments are the OpenAPI description.

use super::gate::{self, Named, Sent};
use super::{App, mcp, metrics};
use crate::api::{self, MAX_BODY_BYTES, Problem};
use crate::failure::{Failure, Result};
use crate::keys::Key;
use crate::team::{Access, Team};
use axum::body::{Body, Bytes};
use axum::extract::rejection::QueryRejection;
use axum::extract::{DefaultBodyLimit, FromRequest, Query, Request, State};
use axum::http::{StatusCode, header::CONTENT_TYPE};
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::{Extension, Json, Router, routing};
use std::sync::Arc;
use tokio_stream::wrappers::ReceiverStream;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Info, OpenApi, Ref, ResponseBuilder};
use utoipa_axum::{router::OpenApiRouter, routes};

const EXPORT_CHUNK_BYTES: usize = 256 << 10;
/// A client that reads nothing for this long gives up its turn.
const EXPORT_PAUSE: std::time::Duration = std::time::Duration::from_secs(300);

/// What any route that needs a key may answer.
const FAILURES: [(&str, &str); 8] = [
    ("400", "The request is malformed"),
    ("401", "The key is missing, unknown or revoked"),
    (
        "403",
        "The key does not grant this, whether or not the dataset exists",
    ),
    ("404", "The note, snapshot or symbol does not exist"),
    ("408", "The request took more than five minutes"),
    ("413", "The request is too large"),
    ("429", "The key sends too many requests; see `Retry-After`"),
    (
        "503",
        "The database cannot be reached; sending the same again is safe",
    ),
];

type Caller = Extension<Key>;
type Shared = State<Arc<App>>;

#[derive(utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
struct InDataset {
    #[param(pattern = "^[a-z0-9_-]{1,64}$")]
    #[expect(dead_code, reason = "it only describes the path")]
    dataset: String,
}

/// The routes that need a key.
fn guarded() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(datasets))
        .routes(routes!(remember))
        .routes(routes!(recall))
        .routes(routes!(list))
        .routes(routes!(sync))
        .routes(routes!(share))
        .routes(routes!(forget))
        .routes(routes!(export))
        .routes(routes!(snapshots, push, remove_snapshot))
        .routes(routes!(code))
        .routes(routes!(prometheus))
}

pub(super) fn router(app: &Arc<App>) -> Router {
    let description = serde_json::to_string(&openapi()).expect("it is plain data");
    let unknown = async || Failure::NotFound("there is no such route; see /openapi.json".into());
    let guarded = Router::from(guarded())
        .route_service("/mcp", mcp::service(app.clone()))
        .fallback(unknown);
    guarded
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(app.clone(), gate::admit))
        .route("/health", routing::get(health))
        .route(
            "/openapi.json",
            routing::get(([(CONTENT_TYPE, "application/json")], description)),
        )
        .layer(from_fn_with_state(app.clone(), metrics::count))
        .with_state(app.clone())
}

pub fn openapi() -> OpenApi {
    let mut api = guarded().into_openapi();
    let problem = || Content::new(Some(Ref::from_schema_name("Problem")));
    let paths = api.paths.paths.values_mut();
    for operation in paths
        .flat_map(|it| [&mut it.get, &mut it.post, &mut it.put, &mut it.delete])
        .flatten()
    {
        operation.security = Some(vec![SecurityRequirement::new("key", [""; 0])]);
        operation
            .responses
            .responses
            .extend(FAILURES.map(|(status, meaning)| {
                let response = ResponseBuilder::new().description(meaning);
                (
                    status.to_owned(),
                    response.content("application/json", problem()).into(),
                )
            }));
    }
    api.merge(
        OpenApiRouter::<Arc<App>>::new()
            .routes(routes!(health))
            .into_openapi(),
    );
    let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components
        .get_or_insert_default()
        .add_security_scheme("key", scheme);
    api.info = Info::new("foreword", "1");
    api.info.description = Some(
        "One memory for a team, and the code graph that its CI built. MCP is at `/mcp`.".into(),
    );
    api
}

/// Whether this copy can reach its store
#[utoipa::path(get, path = "/health", responses(
    (status = 200, description = "It can", body = Object),
    (status = 503, description = "It cannot", body = Problem),
))]
async fn health(State(app): Shared) -> impl IntoResponse {
    match app.run(|team| team.backend.check()).await {
        Ok(()) => Json(serde_json::json!({"status": "ok"})).into_response(),
        Err(failure) => (StatusCode::SERVICE_UNAVAILABLE, failure).into_response(),
    }
}

/// This copy's metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", responses((status = 200, description = "OpenMetrics text", content_type = "application/openmetrics-text", body = String)))]
async fn prometheus(State(app): Shared) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, kind)], app.metrics.text())
}

/// List the datasets that the key grants
#[utoipa::path(get, path = "/v1/datasets", responses((status = 200, description = "The datasets", body = api::Datasets)))]
async fn datasets(State(app): Shared, Extension(key): Caller) -> Result<Json<api::Datasets>> {
    app.run(move |team| team.datasets(&key)).await.map(Json)
}

/// Declares a route that takes one JSON object and answers with another.
macro_rules! post {
    ($(#[doc = $doc:literal])+ $name:ident, $path:literal, $method:ident: $sent:ident -> $answer:ident) => {
        $(#[doc = $doc])+
        #[utoipa::path(post, path = $path, params(InDataset), request_body = api::$sent,
            responses((status = 200, description = "Done", body = api::$answer)))]
        async fn $name(
            State(app): Shared,
            Extension(key): Caller,
            Named(dataset): Named,
            Sent(sent): Sent<api::$sent>,
        ) -> Result<Json<api::$answer>> {
            app.run(move |team| team.$method(&key, &dataset, sent)).await.map(Json)
        }
    };
}

post! {
    /// Store a note for the team
    remember, "/v1/datasets/{dataset}/remember", remember: Remember -> Memory
}

post! {
    /// Search the team's memories and the caller's own, best first
    recall, "/v1/datasets/{dataset}/recall", recall: Recall -> Results
}

post! {
    /// List the newest memories, or a session's last turns, newest first
    list, "/v1/datasets/{dataset}/list", list: List -> Results
}

post! {
    /// Store a batch of turns and notes. Sending it again changes nothing
    sync, "/v1/datasets/{dataset}/sync", sync: Sync -> Synced
}

post! {
    /// Let the team see a session's turns so far. Sync later ones as `shared`
    share, "/v1/datasets/{dataset}/share", share: Share -> Shared
}

post! {
    /// Remove memories, with their vectors and the answers that quote them
    forget, "/v1/datasets/{dataset}/forget", forget: Forget -> Forgotten
}

post! {
    /// Ask a question of an uploaded snapshot
    code, "/v1/datasets/{dataset}/code", ask: Ask -> Answer
}

/// Export the team's memories and the caller's own
#[utoipa::path(get, path = "/v1/datasets/{dataset}/export", params(InDataset, api::Export),
    responses((status = 200, description = "One `Memory` on each line", content_type = "application/x-ndjson", body = String)))]
async fn export(
    State(app): Shared,
    Extension(key): Caller,
    Named(dataset): Named,
    asked: Result<Query<api::Export>, QueryRejection>,
) -> Result<impl IntoResponse> {
    let shelves = Team::exported(&key, &dataset, &asked?.0)?;
    let turn = app
        .exports
        .clone()
        .try_acquire_owned()
        .or(Err(Failure::TooMany(5)))?;
    let (sender, chunks) = tokio::sync::mpsc::channel(4);
    // Its last place is for the end, or for the error that stands in for it.
    let end = sender
        .clone()
        .reserve_owned()
        .await
        .map_err(Failure::internal)?;
    let runtime = tokio::runtime::Handle::current();
    // A thread of its own, since a slow client would keep one that requests need.
    let write = move || {
        let (mut chunk, mut is_taken) = (Vec::new(), true);
        let mut add = |entry: foreword_memory::Entry| {
            serde_json::to_writer(&mut chunk, &api::Memory::from(entry)).expect("it is plain data");
            chunk.push(b'\n');
            if chunk.len() >= EXPORT_CHUNK_BYTES {
                let sent = sender.send_timeout(Ok(std::mem::take(&mut chunk)), EXPORT_PAUSE);
                is_taken = is_taken && runtime.block_on(sent).is_ok();
            }
            is_taken
        };
        let done = shelves
            .iter()
            .try_for_each(|shelf| app.team.backend.scan(shelf, &mut add));
        // An error breaks the connection, so that a part is not taken for the whole.
        let done = done.and(if is_taken {
            Ok(chunk)
        } else {
            Err(Failure::Slow)
        });
        end.send(done.map_err(|failure| failure.told()));
        drop(turn);
    };
    std::thread::Builder::new()
        .spawn(write)
        .map_err(Failure::internal)?;
    Ok((
        [(CONTENT_TYPE, "application/x-ndjson")],
        Body::from_stream(ReceiverStream::new(chunks)),
    ))
}

/// List the uploaded snapshots
#[utoipa::path(get, path = "/v1/datasets/{dataset}/snapshots", params(InDataset),
    responses((status = 200, description = "The snapshots", body = api::Snapshots)))]
async fn snapshots(
    State(app): Shared,
    Extension(key): Caller,
    Named(dataset): Named,
) -> Result<Json<api::Snapshots>> {
    app.run(move |team| team.snapshots(&key, &dataset))
        .await
        .map(Json)
}

/// Upload the snapshot of a commit: `foreword.snapshot`, as `foreword index --out` writes it
#[utoipa::path(put, path = "/v1/datasets/{dataset}/snapshots", params(InDataset, api::Revision),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 200, description = "It is checked and stored", body = api::Snapshot)))]
async fn push(
    State(app): Shared,
    Extension(key): Caller,
    Named(dataset): Named,
    revision: Result<Query<api::Revision>, QueryRejection>,
    mut request: Request,
) -> Result<Json<api::Snapshot>> {
    // Before so large a body is read.
    Access::to_write(&key, &dataset)?;
    let (Query(revision), limit) = (revision?, app.snapshot_bytes);
    DefaultBodyLimit::max(limit).apply(&mut request);
    let bytes = Bytes::from_request(request, &())
        .await
        .map_err(|it| gate::unread(&it, limit))?;
    app.run(move |team| team.push(&key, &dataset, revision, &bytes))
        .await
        .map(Json)
}

/// Remove a snapshot
#[utoipa::path(delete, path = "/v1/datasets/{dataset}/snapshots", params(InDataset, api::Revision),
    responses((status = 200, description = "It is removed", body = api::Snapshot)))]
async fn remove_snapshot(
    State(app): Shared,
    Extension(key): Caller,
    Named(dataset): Named,
    revision: Result<Query<api::Revision>, QueryRejection>,
) -> Result<Json<api::Snapshot>> {
    let Query(revision) = revision?;
    app.run(move |team| team.remove_snapshot(&key, &dataset, revision))
        .await
        .map(Json)
}
