//! What a request passes on its way in: the check of its key, and the reading of its path and body.

use super::app::App;
use crate::api::MAX_BODY_BYTES;
use crate::failure::{Failure, Result};
use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection, QueryRejection};
use axum::extract::{FromRequest, FromRequestParts, Path, Request, State};
use axum::http::{StatusCode, header, request::Parts};
use axum::middleware::Next;
use axum::response::Response;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::Duration;

/// From the check of the key to the start of the answer.
const DEADLINE: Duration = Duration::from_secs(300);
/// Of serde's message, which may quote the body.
const MAX_CAUSE_BYTES: usize = 400;

/// Checks the key and its rate before any of the body is read. Handlers find the key among the
/// request's extensions.
pub async fn admit(
    State(app): State<Arc<App>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let secret = bearer_token(&request).ok_or(Failure::Unauthorised)?;
    let key = app.run(move |team| team.identify(&secret)).await?;
    app.check_rate(&key)?;
    request.extensions_mut().insert(key);

    tokio::time::timeout(DEADLINE, next.run(request))
        .await
        .map_err(|_| Failure::Slow)
}

fn bearer_token(request: &Request) -> Option<String> {
    let authorization = request.headers().get(header::AUTHORIZATION)?;
    let (scheme, token) = authorization.to_str().ok()?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(token.trim().to_owned())
}

/// Extracts the dataset that the path names.
pub struct DatasetInPath(pub String);

impl<S: Send + Sync> FromRequestParts<S> for DatasetInPath {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Path(dataset) = Path::from_request_parts(parts, state).await?;
        Ok(Self(dataset))
    }
}

/// Extracts the body as a JSON object, whatever the content type says.
pub struct JsonBody<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for JsonBody<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes = Bytes::from_request(request, state)
            .await
            .map_err(|rejection| unreadable_body(&rejection, MAX_BODY_BYTES))?;

        // serde would also take an array for a struct.
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(Failure::invalid("the body must be one JSON object"));
        }
        serde_json::from_slice(&bytes).map(Self).map_err(malformed)
    }
}

/// The failure for JSON that does not fit the request's type.
pub fn malformed(error: serde_json::Error) -> Failure {
    let cause = foreword_memory::one_line(&error.to_string(), MAX_CAUSE_BYTES);
    Failure::Invalid(format!("{cause}; see /openapi.json"))
}

/// The failure for a body that could not be read, as when it is larger than `max_bytes`.
pub fn unreadable_body(rejection: &BytesRejection, max_bytes: usize) -> Failure {
    if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
        let mebibytes = max_bytes >> 20;
        return Failure::TooLarge(format!(
            "the body is larger than {mebibytes} MiB; send less"
        ));
    }
    Failure::Invalid(rejection.body_text())
}

impl From<PathRejection> for Failure {
    fn from(rejection: PathRejection) -> Self {
        Self::Invalid(rejection.body_text())
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::Invalid(rejection.body_text())
    }
}
