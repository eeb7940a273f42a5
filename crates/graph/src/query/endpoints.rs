//! The routes that the code serves, and the requests that it sends to them.

use super::context::Query;
use crate::answer::{Limited, RequestInfo, RouteInfo};
use crate::routes::{ANY_METHOD, Pattern};
use crate::snapshot::{Endpoint, Snapshot, Symbol};
use crate::symbols::dotted;
use foreword_base::paths::is_under;
use foreword_base::text::counted;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

const METHODS: [&str; 10] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT", "WS",
];

/// What [`Query::endpoints`] looks for.
pub struct RouteSearch<'s> {
    /// A request such as `GET /carts/42`, a method, or a part of a path or of a handler's name.
    pub text: &'s str,
    /// Only what is registered, handled or sent in this folder or file. Empty for all.
    pub within: &'s str,
    /// Only this framework or client library.
    pub framework: Option<&'s str>,
    pub with_tests: bool,
    pub side: HttpSide,
    pub limit: usize,
}

/// Which end of HTTP a search lists.
#[derive(Clone, Copy, PartialEq)]
pub enum HttpSide {
    /// The routes that the code serves.
    Server,
    /// The requests that the code sends.
    Client,
}

/// The routes and the requests that match a search.
#[derive(Serialize)]
pub struct Endpoints {
    endpoints: Limited<RouteInfo>,
    client_calls: Limited<RequestInfo>,
    #[serde(skip)]
    listing: Listing,
}

/// What a search asks for.
#[derive(Clone, Copy, PartialEq)]
enum Listing {
    /// The routes that fit the text as a path, and those that hold it.
    Routes,
    /// The text is a method and a path: the routes that serve it, and the code's requests for them.
    RoutesOfRequest,
    /// The requests that hold the text, or that reach one of its [`Self::Routes`].
    Requests,
}

impl Query<'_> {
    pub fn endpoints(&self, search: &RouteSearch) -> Endpoints {
        let wanted = SearchText::parse(search.text);
        let listing = if search.side == HttpSide::Client {
            Listing::Requests
        } else if wanted.method.is_some() && wanted.path.is_some() {
            Listing::RoutesOfRequest
        } else {
            Listing::Routes
        };

        let (all_requests, all_routes): (Vec<_>, Vec<_>) = self
            .snapshot
            .endpoints()
            .filter(|&endpoint| search.admits(endpoint) && wanted.admits_method(endpoint))
            .partition(|endpoint| endpoint.is_request());

        let mut routes = match wanted.path {
            Some(path) => best_fits(&all_routes, path),
            None => Vec::new(),
        };
        if listing != Listing::RoutesOfRequest {
            let mut others = all_routes;
            others.retain(|&route| wanted.occurs_in(route) && !contains(&routes, route));
            others.sort_by_key(|route| (route.path(), route.method()));
            routes.extend(others);
        }

        let reaches_route = |request: &Endpoint| {
            request
                .route()
                .is_some_and(|route| contains(&routes, route))
        };
        let requests = match listing {
            Listing::Routes => Vec::new(),
            Listing::RoutesOfRequest => self.snapshot.endpoints().filter(reaches_route).collect(),
            Listing::Requests => all_requests
                .into_iter()
                .filter(|request| wanted.occurs_in(*request) || reaches_route(request))
                .collect(),
        };
        if listing == Listing::Requests {
            routes.clear();
        }

        Endpoints {
            endpoints: Limited::describing(routes, search.limit, RouteInfo::of),
            client_calls: Limited::describing(requests, search.limit, RequestInfo::of),
            listing,
        }
    }
}

/// The handlers of the routes that serve a request such as `GET /carts/42`.
pub fn handlers_of_request<'a>(snapshot: &'a Snapshot<'a>, request: &str) -> Vec<Symbol<'a>> {
    let wanted = SearchText::parse(request);
    let Some(path) = wanted.path else {
        return Vec::new();
    };
    let routes = snapshot.served_routes();
    let routes = Vec::from_iter(routes.filter(|&route| wanted.admits_method(route)));
    let best = best_fits(&routes, path).into_iter();
    best.filter_map(Endpoint::handler).collect()
}

fn contains(routes: &[Endpoint], route: Endpoint) -> bool {
    routes.iter().any(|other| other.index == route.index)
}

impl RouteSearch<'_> {
    fn admits(&self, endpoint: Endpoint) -> bool {
        if endpoint.source().is_test() && !self.with_tests {
            return false;
        }
        if let Some(framework) = self.framework
            && !framework.eq_ignore_ascii_case(endpoint.framework())
        {
            return false;
        }
        let is_within = |symbol: Symbol| is_under(symbol.file().path(), self.within);
        is_within(endpoint.source()) || endpoint.handler().is_some_and(is_within)
    }
}

/// The text of a search, in its parts.
struct SearchText<'s> {
    /// The method that the text starts with.
    method: Option<&'static str>,
    /// The text after the method, in lower case.
    rest: String,
    /// The path without its query, if the rest is a path or a URL.
    path: Option<&'s str>,
}

impl<'s> SearchText<'s> {
    fn parse(text: &'s str) -> Self {
        let text = text.trim();
        let (first_word, after) = text.split_once(' ').unwrap_or((text, ""));
        let method = METHODS
            .into_iter()
            .find(|method| method.eq_ignore_ascii_case(first_word));
        let rest = if method.is_some() {
            after.trim_start()
        } else {
            text
        };
        Self {
            method,
            rest: rest.to_lowercase(),
            path: request_path(rest),
        }
    }

    /// A method alone lists only its own endpoints. With more text, those for any method count too.
    fn admits_method(&self, endpoint: Endpoint) -> bool {
        let Some(method) = self.method else {
            return true;
        };
        endpoint.method() == method || (endpoint.has_any_method() && !self.rest.is_empty())
    }

    /// Whether the text is part of the endpoint's path or of its handler's name, in any case.
    fn occurs_in(&self, endpoint: Endpoint) -> bool {
        let holds_text = |text: &str| text.to_lowercase().contains(&self.rest);
        holds_text(endpoint.path())
            || endpoint
                .handler()
                .is_some_and(|handler| holds_text(&dotted(handler)))
    }
}

/// The path of a URL or of a request line, without its query.
fn request_path(text: &str) -> Option<&str> {
    let url = text.split([' ', '?', '#']).next().unwrap_or(text);
    let Some((_, after_scheme)) = url.split_once("://") else {
        return url.starts_with('/').then_some(url);
    };
    match after_scheme.find('/') {
        Some(start) => Some(&after_scheme[start..]),
        None => Some("/"),
    }
}

/// For each method, the routes that fit a path best. One for any method competes with them all.
fn best_fits<'a>(routes: &[Endpoint<'a>], path: &str) -> Vec<Endpoint<'a>> {
    let request = Pattern::of_request(path);
    let mut fits = Vec::new();
    let mut top_scores = FxHashMap::<&str, usize>::default();
    for &route in routes {
        let pattern = Pattern::of_route(route.path()).in_framework(route.framework());
        if let Some(score) = pattern.fit(&request) {
            fits.push((score, route));
            let top = top_scores.entry(route.method()).or_default();
            *top = score.max(*top);
        }
    }

    let is_beaten = |score: usize, route: Endpoint| {
        top_scores.iter().any(|(&method, &top)| {
            let competes =
                method == route.method() || method == ANY_METHOD || route.has_any_method();
            competes && top > score
        })
    };
    fits.retain(|&(score, route)| !is_beaten(score, route));
    fits.into_iter().map(|(_, route)| route).collect()
}

impl Endpoints {
    /// Whether a concrete request was asked about, and no route serves it.
    pub fn is_unserved(&self) -> bool {
        self.listing == Listing::RoutesOfRequest && self.endpoints.is_empty()
    }
}

impl Display for Endpoints {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.listing != Listing::Requests {
            writeln!(out, "{}", counted(self.endpoints.total, "endpoint"))?;
            write!(out, "{}", self.endpoints)?;
        }
        if self.listing == Listing::Requests || !self.client_calls.is_empty() {
            writeln!(out, "{}", counted(self.client_calls.total, "client call"))?;
            write!(out, "{}", self.client_calls)?;
        }
        Ok(())
    }
}
