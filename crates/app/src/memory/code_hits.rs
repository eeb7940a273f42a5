//! The routes and symbols that a recall's query names, as results of that recall.

use super::open::Memory;
use crate::named;
use crate::notices::Notices;
use foreword_graph::snapshot::{Endpoint, Symbol};
use serde::Serialize;

const MAX_USERS_NAMED: usize = 3;

/// A result that comes from the snapshot, and not from memory.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "code")]
pub struct CodeHit {
    /// `shop/cart.py:Cart.add`, or `GET /cart` for a route.
    pub id: String,
    /// One line that says what and where it is, and what uses it.
    pub text: String,
    pub path: String,
    pub line: u32,
}

/// The routes that `query` names, and then the symbols. The snapshot is opened only if a word of
/// the query looks like either.
pub(super) fn named_in(query: &str, memory: &Memory, notices: &mut dyn Notices) -> Vec<CodeHit> {
    let names = named::symbol_names(query);
    let paths = url_paths(query);
    if names.is_empty() && paths.is_empty() {
        return Vec::new();
    }
    let Some(opened) = memory.code_if_indexed(notices) else {
        return Vec::new();
    };
    let snapshot = opened.snapshot();

    let mut routes: Vec<_> = snapshot
        .endpoints()
        .filter(|endpoint| !endpoint.is_request())
        .filter(|route| paths.iter().any(|path| route_matches(route.path(), path)))
        .collect();
    // Routes whose method the query also names, as in `POST /cart`, come first.
    routes.sort_by_key(|route| !query.contains(&format!("{} /", route.method())));

    let routes = routes.into_iter().map(CodeHit::of_route);
    let symbols = named::symbols(&snapshot, &names);
    routes
        .chain(symbols.into_iter().map(CodeHit::of_symbol))
        .collect()
}

fn url_paths(query: &str) -> Vec<&str> {
    query
        .split_whitespace()
        .map(|word| word.trim_matches(['`', '"', '\'', '?', ',', '.']))
        .filter(|word| word.len() > 1 && word.starts_with('/'))
        .collect()
}

/// A parameter of the route matches any one segment of the path.
fn route_matches(route: &str, path: &str) -> bool {
    let route_segments = route.trim_end_matches('/').split('/');
    let path_segments = path.trim_end_matches('/').split('/');
    if route_segments.clone().count() != path_segments.clone().count() {
        return false;
    }

    let is_parameter = |segment: &str| segment.starts_with(['{', '<', ':']);
    route_segments
        .zip(path_segments)
        .all(|(of_route, of_path)| of_route == of_path || is_parameter(of_route))
}

impl CodeHit {
    fn of_route(route: Endpoint) -> Self {
        let name = format!("{} {}", route.method(), route.path());
        let handler = Self::of_symbol(route.handler().unwrap_or(route.source()));
        Self {
            text: format!("route {name} → {}", handler.text),
            id: name,
            ..handler
        }
    }

    fn of_symbol(symbol: Symbol) -> Self {
        let path = symbol.file().path();
        let name = symbol.qualified_name();
        let kind = symbol.kind().name();
        let line = symbol.first_line();
        let mut text = format!("{kind} {name}, {path}:{line}-{}", symbol.last_line());

        let mut users: Vec<_> = symbol
            .incoming()
            .map(|edge| edge.source.qualified_name())
            .filter(|user| !user.is_empty())
            .collect();
        users.dedup();
        let (shown, rest) = users.split_at(users.len().min(MAX_USERS_NAMED));
        if !shown.is_empty() {
            text += &format!("; used by {}", shown.join(", "));
        }
        if !rest.is_empty() {
            text += &format!(" +{}", rest.len());
        }

        Self {
            id: format!("{path}:{name}"),
            text,
            path: path.to_owned(),
            line,
        }
    }
}
