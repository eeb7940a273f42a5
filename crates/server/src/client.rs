//! The client that remote mode uses.

use crate::api::{self, Problem};
use foreword_base::text::causes;
use reqwest::blocking::RequestBuilder;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, StatusCode, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::Read;
use std::time::Duration;

const CONNECT_WAIT: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: u64 = 256 << 20;

/// Making one connects to nothing, and costs next to nothing.
#[derive(Clone)]
pub struct Client {
    base: Url,
    authorization: HeaderValue,
    timeout: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The settings do not name a server that may be used.
    #[error("{0}")]
    Unset(&'static str),
    /// Trying later may help.
    #[error("the team server is unreachable: {0}")]
    Unreachable(String),
    #[error("the team server refuses the key: {0}")]
    Unauthorised(String),
    #[error("{0}")]
    NotFound(String),
    #[error("the team server refuses the request: {0}")]
    Refused(String),
}

impl Client {
    /// With `allows_http`, the key may cross a network in the clear.
    pub fn new(base: &str, key: &str, allows_http: bool) -> Result<Self, ClientError> {
        let base = Self::address(base)?;
        if base.scheme() == "http" && !allows_http && !is_loopback(&base) {
            return Err(ClientError::Unset(
                "FOREWORD_BASE_URL would send the key in the clear; use https, or set \
                 FOREWORD_ALLOW_HTTP=true",
            ));
        }
        let mut authorization = HeaderValue::from_str(&format!("Bearer {key}"))
            .ok()
            .filter(|_| !key.is_empty())
            .ok_or(ClientError::Unset("no usable key; set FOREWORD_API_KEY"))?;
        authorization.set_sensitive(true);
        Ok(Self {
            base,
            authorization,
            timeout: Duration::from_secs(60),
        })
    }

    /// The URL in one spelling, which ends with a slash.
    pub fn address(base: &str) -> Result<Url, ClientError> {
        if base.is_empty() {
            return Err(ClientError::Unset(
                "no server is named; set FOREWORD_BASE_URL",
            ));
        }
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && (url.username(), url.password(), url.query(), url.fragment())
                    == ("", None, None, None)
        };
        Url::parse(&format!("{}/", base.trim_end_matches('/')))
            .ok()
            .filter(is_plain)
            .ok_or(ClientError::Unset(
                "FOREWORD_BASE_URL must be like https://memory.example.com, with no login",
            ))
    }

    pub fn within(&self, timeout: Duration) -> Self {
        Self {
            timeout,
            ..self.clone()
        }
    }

    pub fn datasets(&self) -> Result<api::Datasets, ClientError> {
        read(self.request(Method::GET, self.url(&[]))?)
    }

    pub fn remember(
        &self,
        dataset: &str,
        note: &api::Remember,
    ) -> Result<api::Memory, ClientError> {
        self.post(dataset, "remember", note)
    }

    pub fn recall(&self, dataset: &str, asked: &api::Recall) -> Result<api::Results, ClientError> {
        self.post(dataset, "recall", asked)
    }

    pub fn list(&self, dataset: &str, asked: &api::List) -> Result<api::Results, ClientError> {
        self.post(dataset, "list", asked)
    }

    pub fn sync(&self, dataset: &str, batch: &api::Sync) -> Result<api::Synced, ClientError> {
        self.post(dataset, "sync", batch)
    }

    pub fn share(&self, dataset: &str, session: &str) -> Result<api::Shared, ClientError> {
        self.post(
            dataset,
            "share",
            &api::Share {
                session: session.to_owned(),
            },
        )
    }

    pub fn forget(
        &self,
        dataset: &str,
        asked: &api::Forget,
    ) -> Result<api::Forgotten, ClientError> {
        self.post(dataset, "forget", asked)
    }

    /// JSON Lines.
    pub fn export(&self, dataset: &str) -> Result<impl Read + use<>, ClientError> {
        send(self.request(Method::GET, self.url(&[dataset, "export"]))?)
    }

    pub fn push(
        &self,
        dataset: &str,
        revision: &api::Revision,
        snapshot: Vec<u8>,
    ) -> Result<api::Snapshot, ClientError> {
        let mut url = self.url(&[dataset, "snapshots"]);
        url.query_pairs_mut()
            .append_pair("repo", &revision.repo)
            .append_pair("commit", &revision.commit);
        read(self.request(Method::PUT, url)?.body(snapshot))
    }

    fn post<T: DeserializeOwned>(
        &self,
        dataset: &str,
        route: &str,
        sent: &impl Serialize,
    ) -> Result<T, ClientError> {
        let body = serde_json::to_vec(sent).expect("a request is plain data");
        let request = self.request(Method::POST, self.url(&[dataset, route]))?;
        read(request.header(CONTENT_TYPE, "application/json").body(body))
    }

    fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty()
                .extend(["v1", "datasets"])
                .extend(segments);
        }
        url
    }

    fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, ClientError> {
        let _ = crate::cryptography().install_default();
        // A redirect or a proxy would take the key elsewhere.
        let mut builder =
            reqwest::blocking::Client::builder().redirect(reqwest::redirect::Policy::none());
        if is_loopback(&url) {
            builder = builder.no_proxy();
        }
        if url.scheme() == "http" {
            // Reading the system's certificates takes longer than the request.
            builder = builder.tls_certs_only([]);
        }
        let client = builder
            .connect_timeout(CONNECT_WAIT)
            .timeout(self.timeout)
            .user_agent("foreword")
            .build();
        let request = client.map_err(unreachable)?.request(method, url);
        Ok(request.header(AUTHORIZATION, self.authorization.clone()))
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    host == "localhost" || address.is_ok_and(|it| it.is_loopback())
}

fn send(request: RequestBuilder) -> Result<reqwest::blocking::Response, ClientError> {
    let response = request.send().map_err(unreachable)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let Ok(Problem { error }) = serde_json::from_reader(response.take(MAX_ANSWER_BYTES)) else {
        let advice = if status.is_server_error() {
            "it may be down"
        } else {
            "check FOREWORD_BASE_URL"
        };
        let cause = format!("its address answers {status}; {advice}");
        let is_refusal = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
        return Err(if is_refusal {
            ClientError::Unauthorised(cause)
        } else {
            ClientError::Unreachable(cause)
        });
    };
    let cause = foreword_memory::one_line(&error, 500);
    Err(match status.as_u16() {
        401 => ClientError::Unauthorised("it is unknown or revoked; check FOREWORD_API_KEY".into()),
        403 => ClientError::Unauthorised(cause),
        404 => ClientError::NotFound(cause),
        408 | 429 | 500.. => ClientError::Unreachable(cause),
        _ => ClientError::Refused(cause),
    })
}

fn read<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, ClientError> {
    let answer = std::io::BufReader::new(send(request)?.take(MAX_ANSWER_BYTES));
    serde_json::from_reader(answer).map_err(|error| match error.is_io() {
        true => ClientError::Unreachable("its answer broke off".into()),
        false => {
            ClientError::Unreachable("its answer is not foreword's; check FOREWORD_BASE_URL".into())
        }
    })
}

fn unreachable(error: reqwest::Error) -> ClientError {
    let all = causes(&error.without_url());
    let advice = if all.contains("certificate") {
        "; name a private authority in SSL_CERT_FILE"
    } else {
        ""
    };
    ClientError::Unreachable(format!(
        "{}{advice}",
        all.trim_start_matches("error sending request: ")
    ))
}
