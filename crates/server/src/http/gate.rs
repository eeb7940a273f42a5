//! What every request passes on its way in, and how a failure is answered.

use super::{App, log};
use crate::api::{MAX_BODY_BYTES, Problem};
use crate::failure::{Failure, Result};
use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection, QueryRejection};
use axum::extract::{FromRequest, FromRequestParts, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header, request::Parts};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use governor::clock::Clock;
use std::sync::Arc;
use std::time::Duration;

const DEADLINE: Duration = Duration::from_secs(300);

/// Checks the key and its rate before any of the body is read.
pub async fn admit(
    State(app): State<Arc<App>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let header = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|it| it.to_str().ok());
    let secret = header
        .and_then(|it| it.split_once(' '))
        .filter(|it| it.0.eq_ignore_ascii_case("bearer"));
    let secret = secret.ok_or(Failure::Unauthorised)?.1.trim().to_owned();
    let key = app.run(move |team| team.identify(&secret)).await?;
    if let Some(limiter) = &app.limiter {
        let wait = |until: governor::NotUntil<_>| until.wait_time_from(limiter.clock().now());
        limiter
            .check_key(&key.hash)
            .map_err(|until| Failure::TooMany(wait(until).as_secs() + 1))?;
    }
    request.extensions_mut().insert(key);
    tokio::time::timeout(DEADLINE, next.run(request))
        .await
        .or(Err(Failure::Slow))
}

/// The dataset that the path names.
pub struct Named(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        Ok(Self(Path::from_request_parts(parts, state).await?.0))
    }
}

/// A JSON object, whatever the content type says.
pub struct Sent<T>(pub T);

impl<S: Send + Sync, T: serde::de::DeserializeOwned> FromRequest<S> for Sent<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|rejection| unread(&rejection, MAX_BODY_BYTES))?;
        // serde would also take an array for a struct.
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(Failure::invalid("the body must be one JSON object"));
        }
        serde_json::from_slice(&bytes).map(Self).map_err(malformed)
    }
}

pub fn malformed(error: serde_json::Error) -> Failure {
    let cause = foreword_memory::one_line(&error.to_string(), 400);
    Failure::Invalid(format!("{cause}; see /openapi.json"))
}

pub fn unread(rejection: &BytesRejection, limit: usize) -> Failure {
    match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Failure::TooLarge(format!(
            "the body is larger than {} MiB; send less",
            limit >> 20
        )),
        _ => Failure::Invalid(rejection.body_text()),
    }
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

impl Failure {
    /// What the client is told. The server's own faults go to the log instead.
    pub(super) fn told(&self) -> String {
        let text = match self {
            Self::Unavailable(_) => "the database cannot be reached; try again",
            Self::Internal(_) => "the server failed; its log has the cause",
            _ => return self.to_string(),
        };
        log(self);
        text.to_owned()
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let retry = |seconds: u64| Some((header::RETRY_AFTER, HeaderValue::from(seconds)));
        let (status, header) = match self {
            Self::Invalid(_) => (StatusCode::BAD_REQUEST, None),
            Self::Unauthorised => (
                StatusCode::UNAUTHORIZED,
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            ),
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, None),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, None),
            Self::Slow => (StatusCode::REQUEST_TIMEOUT, None),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, None),
            Self::TooMany(seconds) => (StatusCode::TOO_MANY_REQUESTS, retry(seconds)),
            Self::Internal(_) => (StatusCode::INTERNAL_SERVER_ERROR, None),
            Self::Unavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, retry(1)),
        };
        let mut response = (status, Json(Problem { error: self.told() })).into_response();
        response.headers_mut().extend(header);
        response
    }
}
