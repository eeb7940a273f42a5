//! The routes that the code serves, and the requests that it sends to them.

use super::{Limited, Place, Query};
use crate::routes::Pattern;
use crate::snapshot::Endpoint;
use crate::symbols::dotted;
use foreword_base::paths::is_under;
use foreword_base::text::{counted, printable};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

const METHODS: [&str; 10] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT", "WS",
];

pub struct RouteSearch<'s> {
    /// A request such as `GET /carts/42`, a method, or a part of a path or of a handler's name.
    pub text: &'s str,
    /// Only what is registered, handled or sent in this folder or file. Empty for all.
    pub within: &'s str,
    /// Only this framework or client library. Empty for all.
    pub framework: &'s str,
    pub with_tests: bool,
    /// Whether to list all requests that the code sends, instead of the routes.
    pub clients: bool,
    pub limit: usize,
}

#[derive(Serialize)]
pub struct Endpoints {
    endpoints: Limited<Route>,
    /// For a request, those that reach the same route.
    client_calls: Limited<ClientCall>,
    #[serde(skip)]
    is_request: bool,
    #[serde(skip)]
    clients: bool,
}

#[derive(Clone, Serialize)]
pub(crate) struct Route {
    method: String,
    path: String,
    framework: String,
    /// Whether a part of the path is unknown, or a prefix may be missing.
    partial: bool,
    /// Absent if a library handles it.
    handler: Option<Place>,
    /// Where it is registered.
    file: String,
    line: u32,
}

#[derive(Serialize)]
pub(crate) struct ClientCall {
    method: String,
    url: String,
    library: String,
    caller: Place,
    line: u32,
    /// The route that it matches, as a method and a path.
    route: Option<String>,
}

impl Query<'_> {
    pub fn endpoints(&self, search: &RouteSearch) -> Endpoints {
        let (method, text) = split_request(search.text);
        let path = request_path(text);
        let is_request = method.is_some() && path.is_some() && !search.clients;
        let has_method = |it: &Endpoint| {
            method.is_none_or(|wanted| {
                it.method() == wanted || it.method() == "*" && !text.is_empty()
            })
        };
        let admitted = self
            .snapshot
            .endpoints()
            .filter(|it| search.admits(*it))
            .filter(has_method);
        let (requests, routes): (Vec<_>, Vec<_>) = admitted.partition(|it| it.is_request());
        let mut found = path
            .map(|path| best_fits(&routes, path))
            .unwrap_or_default();
        let words = text.to_lowercase();
        let holds = |it: &Endpoint| {
            let name = it.handler().map(dotted).unwrap_or_default();
            [it.path(), &name]
                .iter()
                .any(|part| part.to_lowercase().contains(&words))
        };
        let is_found =
            |it: Endpoint, found: &[Endpoint]| found.iter().any(|to| to.index == it.index);
        if !is_request {
            let mut others = routes;
            others.retain(|it| holds(it) && !is_found(*it, &found));
            others.sort_by_key(|it| (it.path(), it.method()));
            found.extend(others);
        }
        let reaches = |it: &Endpoint| it.route().is_some_and(|route| is_found(route, &found));
        let calls = match (search.clients, is_request) {
            (true, _) => requests
                .into_iter()
                .filter(|it| holds(it) || reaches(it))
                .collect(),
            (_, true) => self.snapshot.endpoints().filter(reaches).collect(),
            _ => Vec::new(),
        };
        found.retain(|_| !search.clients);
        Endpoints {
            endpoints: Limited::new(found, search.limit, Route::of),
            client_calls: Limited::new(calls, search.limit, ClientCall::of),
            is_request,
            clients: search.clients,
        }
    }
}

impl RouteSearch<'_> {
    fn admits(&self, endpoint: Endpoint) -> bool {
        let mut symbols = [endpoint.source()].into_iter().chain(endpoint.handler());
        (self.with_tests || !endpoint.source().is_test())
            && (self.framework.is_empty()
                || self.framework.eq_ignore_ascii_case(endpoint.framework()))
            && symbols.any(|symbol| is_under(symbol.file().path(), self.within))
    }
}

/// The method that the text starts with, if any, and the rest.
fn split_request(text: &str) -> (Option<&'static str>, &str) {
    let text = text.trim();
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    match METHODS
        .into_iter()
        .find(|method| method.eq_ignore_ascii_case(first))
    {
        Some(method) => (Some(method), rest.trim_start()),
        None => (None, text),
    }
}

/// The path of a URL or of a request line, without its query.
fn request_path(text: &str) -> Option<&str> {
    let text = text.split([' ', '?', '#']).next().unwrap_or(text);
    match text.split_once("://") {
        Some((_, rest)) => Some(rest.find('/').map_or("/", |start| &rest[start..])),
        None => text.starts_with('/').then_some(text),
    }
}

/// For each method, the routes that fit a path best. One for any method competes with them all.
fn best_fits<'a>(routes: &[Endpoint<'a>], path: &str) -> Vec<Endpoint<'a>> {
    let request = Pattern::of_request(path);
    let fit = |&it: &Endpoint<'a>| Some((Pattern::new(it.path()).fit(&request)?, it));
    let fits: Vec<_> = routes.iter().filter_map(fit).collect();
    let mut best = FxHashMap::<&str, usize>::default();
    for &(score, route) in &fits {
        best.entry(route.method())
            .and_modify(|top| *top = score.max(*top))
            .or_insert(score);
    }
    let is_best = |&(score, route): &(usize, Endpoint)| {
        let competes =
            |method: &str| [method, route.method()].contains(&"*") || method == route.method();
        best.iter()
            .all(|(method, &top)| score >= top || !competes(method))
    };
    fits.into_iter()
        .filter(is_best)
        .map(|(_, route)| route)
        .collect()
}

/// `GET /carts/{id}`
pub(crate) fn route_name(endpoint: Endpoint) -> String {
    format!("{} {}", endpoint.method(), endpoint.path())
}

impl Route {
    pub(crate) fn of(endpoint: Endpoint) -> Self {
        Self {
            method: endpoint.method().to_owned(),
            path: endpoint.path().to_owned(),
            framework: endpoint.framework().to_owned(),
            partial: endpoint.is_partial(),
            handler: endpoint.handler().map(Place::of),
            file: endpoint.source().file().path().to_owned(),
            line: endpoint.line(),
        }
    }
}

impl ClientCall {
    pub(crate) fn of(endpoint: Endpoint) -> Self {
        Self {
            method: endpoint.method().to_owned(),
            url: endpoint.path().to_owned(),
            library: endpoint.framework().to_owned(),
            caller: Place::of(endpoint.source()),
            line: endpoint.line(),
            route: endpoint.route().map(route_name),
        }
    }
}

impl Endpoints {
    /// Whether a concrete request was asked about, and no route serves it.
    pub fn is_unserved(&self) -> bool {
        self.is_request && self.endpoints.total == 0
    }
}

impl Display for Route {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let place = match &self.handler {
            Some(handler) => format!("{} {}", handler.location(), handler.label()),
            None => format!("{}:{}", self.file, self.line),
        };
        let Self {
            method,
            path,
            framework,
            ..
        } = self;
        let partial = if self.partial { ", partial path" } else { "" };
        out.write_str(&printable(&format!(
            "{method} {path} → {place} ({framework}{partial})"
        )))
    }
}

impl Display for ClientCall {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self {
            method,
            url,
            caller,
            line,
            route,
            ..
        } = self;
        let route = route
            .as_ref()
            .map(|route| format!(" → {route}"))
            .unwrap_or_default();
        let text = format!(
            "{}:{line} {}: {method} {url}{route}",
            caller.path,
            caller.label()
        );
        out.write_str(&printable(&text))
    }
}

impl Display for Endpoints {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if !self.clients {
            write!(
                out,
                "{}\n{}",
                counted(self.endpoints.total, "endpoint"),
                self.endpoints
            )?;
        }
        if self.clients || self.client_calls.total > 0 {
            let count = counted(self.client_calls.total, "client call");
            write!(out, "{count}\n{}", self.client_calls)?;
        }
        Ok(())
    }
}
