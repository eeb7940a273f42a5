//! Ties routes to the items that handle them.

use super::PATH_BYTES;
use super::outline::Outline;
use crate::facts::{Expr, ExprId, Facts};
use crate::query::route_name;
use crate::snapshot::{Endpoint, File};
use foreword_base::text::capped;
use rustc_hash::{FxHashMap, FxHashSet};

impl Outline<'_> {
    /// `edited` holds the file's facts if it differs from its indexed version.
    pub(super) fn add_routes(&mut self, edited: Option<Facts>) {
        let Some(file) = self.indexed else { return };
        let mut routes: Vec<_> = file.routes().collect();
        if routes.is_empty() {
            return;
        }
        let words = edited.map(Words::of);
        routes.retain(|&route| {
            words
                .as_ref()
                .is_none_or(|words| words.still_spell(route, file))
        });
        routes.sort_by_key(|route| route.source().is_test());
        let places = self.items.iter().enumerate();
        let places: FxHashMap<_, _> = places
            .flat_map(|(place, item)| item.symbols.iter().map(move |it| (it.id, place)))
            .collect();
        for route in routes {
            let place = route.handler().and_then(|handler| places.get(&handler.id));
            let Some(item) = place.map(|&place| &mut self.items[place]) else {
                continue;
            };
            let name = capped(&route_name(route), PATH_BYTES).into_owned();
            // A handler with no name of its own is named after its route already.
            if name != item.name && item.routes.last() != Some(&name) {
                item.routes.push(name);
            }
        }
    }
}

/// The path-like strings and the names in an edited file.
struct Words<'a> {
    paths: FxHashSet<&'a str>,
    names: FxHashSet<String>,
}

impl<'a> Words<'a> {
    fn of(facts: Facts<'a>) -> Self {
        let mut words = Self {
            paths: FxHashSet::default(),
            names: FxHashSet::default(),
        };
        for expr in (0..facts.expr_count()).map(|index| facts.expr(ExprId::at(index))) {
            let (Expr::Text(text)
            | Expr::Name { name: text, .. }
            | Expr::Member { name: text, .. }) = expr
            else {
                continue;
            };
            words.names.insert(facts.text(text).to_uppercase());
            if matches!(expr, Expr::Text(_)) {
                words.paths.insert(facts.text(text).trim_matches('/'));
            }
        }
        words
    }

    /// A route that this file registers holds only while the file has its method and its path's end.
    fn still_spell(&self, route: Endpoint, file: File) -> bool {
        let path = route.path().trim_end_matches('/');
        let mut ends = path
            .match_indices('/')
            .map(|(slash, _)| &path[slash + 1..])
            .chain([""]);
        let is_default = ["*", "WS"].contains(&route.method())
            || route.method() == "GET" && self.names.contains("ROUTE");
        route.source().file().id != file.id
            || (is_default || self.names.contains(route.method()))
                && ends.any(|end| self.paths.contains(end))
    }
}
