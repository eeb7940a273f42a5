//! Finds the route that fits a request best.

use super::entry::SnapshotEntry;
use super::joined::JoinedEndpoint;
use super::layout::EndpointFlags;
use crate::routes::{ANY_METHOD, Pattern, RouteNode, RouteStepFlags, UNKNOWN_PART, local_path};
use crate::{FileFlags, FileId, LanguageId};
use foreword_base::paths::shared_folders;
use rustc_hash::FxHashMap;

/// A request that a route is sought for.
#[derive(Clone, Copy)]
pub(super) struct Sought<'u> {
    /// The file that sends it.
    pub file: FileId,
    pub method: &'u str,
    pub url: &'u str,
    /// Whether it calls a procedure by name, as tRPC does, and has no URL of its own.
    pub is_procedure: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Match {
    /// The route's index in the list that the [`RouteIndex`] was made of.
    pub route: usize,
    pub handler: RouteNode,
    /// Higher is better.
    pub score: usize,
}

struct Candidate<'r> {
    index: usize,
    route: &'r JoinedEndpoint<'r>,
    pattern: Pattern<'r>,
}

/// The routes of a repository, by the last literal segment of their paths in small letters. A
/// request that fits a route has that segment too, so it is compared with few routes.
pub(super) struct RouteIndex<'r> {
    entries: &'r [SnapshotEntry<'r>],
    by_last_literal: FxHashMap<Option<String>, Vec<Candidate<'r>>>,
}

impl<'r> RouteIndex<'r> {
    pub fn new(entries: &'r [SnapshotEntry<'r>], routes: &'r [JoinedEndpoint<'r>]) -> Self {
        let mut by_last_literal = FxHashMap::<_, Vec<_>>::default();
        for (index, route) in routes.iter().enumerate() {
            let pattern = if route.flags.contains(EndpointFlags::UNMOUNTED) {
                Pattern::of_unmounted_route(&route.path)
            } else {
                Pattern::of_route(&route.path)
            };
            let pattern = pattern.in_framework(route.framework);
            let last_literal = pattern.literals().last().map(str::to_ascii_lowercase);
            by_last_literal
                .entry(last_literal)
                .or_default()
                .push(Candidate {
                    index,
                    route,
                    pattern,
                });
        }
        Self {
            entries,
            by_last_literal,
        }
    }

    /// The route that fits best, and of several the nearest. None if one with another handler fits
    /// as well and is as near.
    pub fn best(&self, request: Sought) -> Option<Match> {
        let pattern = Pattern::of_request(without_unknown_query(local_path(request.url)?));
        let request_path = self.entries[request.file.index()].path;

        let mut fits = Vec::new();
        let literals = pattern.literals().map(str::to_ascii_lowercase);
        for literal in literals.map(Some).chain([None]) {
            for candidate in self.by_last_literal.get(&literal).into_iter().flatten() {
                if self.may_serve(candidate.route, request)
                    && let Some(score) = candidate.pattern.fit(&pattern)
                {
                    let route_path = self.entries[candidate.route.file.index()].path;
                    let found = Match {
                        route: candidate.index,
                        handler: candidate.route.step.other,
                        score,
                    };
                    fits.push(((score, shared_folders(route_path, request_path)), found));
                }
            }
        }

        let top_rank = fits.iter().map(|&(rank, _)| rank).max()?;
        fits.retain(|&(rank, _)| rank == top_rank);
        let &(_, best) = fits.iter().min_by_key(|(_, found)| found.route)?;
        let is_unambiguous = fits.iter().all(|(_, other)| other.handler == best.handler);
        is_unambiguous.then_some(best)
    }

    fn may_serve(&self, route: &JoinedEndpoint, request: Sought) -> bool {
        // Go has no routes for web sockets. The handler of a `GET` upgrades the connection.
        let may_upgrade = (request.method, route.method) == ("WS", "GET")
            && self.entries[route.file.index()].language == LanguageId::Go;
        let takes_method = route.method == request.method
            || may_upgrade
            || route.method == ANY_METHOD
            || request.method == ANY_METHOD;
        let is_procedure = route.step.flags.contains(RouteStepFlags::PROCEDURE);
        // A route in a test serves only the requests of its own file.
        let route_flags = self.entries[route.file.index()].links.flags;
        let is_visible = route.file == request.file || !route_flags.contains(FileFlags::TEST);
        takes_method && is_procedure == request.is_procedure && is_visible
    }
}

/// What follows a word directly at the end of a path, as in `/carts${query}`, is taken for a query.
fn without_unknown_query(path: &str) -> &str {
    match path.strip_suffix(UNKNOWN_PART) {
        Some(known) if known.ends_with(char::is_alphabetic) => known,
        _ => path,
    }
}
