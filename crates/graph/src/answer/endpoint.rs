//! Routes and requests as answers show them.

use super::symbol::SymbolInfo;
use crate::snapshot::Endpoint;
use foreword_base::text::printable;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A route that the code serves.
#[derive(Clone, Serialize)]
pub(crate) struct RouteInfo {
    method: String,
    path: String,
    framework: String,
    /// Whether a part of the path is unknown, or a prefix may be missing.
    #[serde(rename = "partial")]
    is_partial: bool,
    /// Absent if a library handles it.
    handler: Option<SymbolInfo>,
    /// Where it is registered.
    file: String,
    line: u32,
}

impl RouteInfo {
    pub fn of(route: Endpoint) -> Self {
        Self {
            method: route.method().to_owned(),
            path: route.path().to_owned(),
            framework: route.framework().to_owned(),
            is_partial: route.is_partial(),
            handler: route.handler().map(SymbolInfo::of),
            file: route.source().file().path().to_owned(),
            line: route.line(),
        }
    }
}

/// `GET /carts/{id} → shop/api.py:12 read_cart (fastapi)`.
impl Display for RouteInfo {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let place = match &self.handler {
            Some(handler) => format!("{} {}", handler.location(), handler.label()),
            None => format!("{}:{}", self.file, self.line),
        };
        let partial = if self.is_partial {
            ", partial path"
        } else {
            ""
        };
        let text = format!(
            "{} {} → {place} ({}{partial})",
            self.method, self.path, self.framework
        );
        out.write_str(&printable(&text))
    }
}

/// A request that the code sends. Output calls it a client call.
#[derive(Serialize)]
pub(crate) struct RequestInfo {
    method: String,
    url: String,
    library: String,
    caller: SymbolInfo,
    line: u32,
    /// The route that it matches, as a method and a path.
    route: Option<String>,
}

impl RequestInfo {
    pub fn of(request: Endpoint) -> Self {
        Self {
            method: request.method().to_owned(),
            url: request.path().to_owned(),
            library: request.framework().to_owned(),
            caller: SymbolInfo::of(request.source()),
            line: request.line(),
            route: request.route().map(Endpoint::name),
        }
    }
}

/// `web/cart.ts:7 loadCart: GET /carts/42 → GET /carts/{id}`.
impl Display for RequestInfo {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let place = format!("{}:{} {}", self.caller.path, self.line, self.caller.label());
        let mut text = format!("{place}: {} {}", self.method, self.url);
        if let Some(route) = &self.route {
            text += &format!(" → {route}");
        }
        out.write_str(&printable(&text))
    }
}
