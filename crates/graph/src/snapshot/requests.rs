//! Turns the request steps of all files into endpoints, each with the route that it matches.
//!
//! One call may have several steps. Its wrapper may choose among base URLs, and each file that
//! reaches the call adds what it knows of them. Steps that differ only in their base are *rivals*,
//! and the one that fits a route best stands for them all.

use super::entry::SnapshotEntry;
use super::joined::JoinedEndpoint;
use super::layout::EndpointFlags;
use super::matching::{Match, RouteIndex, Sought};
use super::routers::FileStep;
use crate::facts::{DefId, RefId};
use crate::routes::{
    RouteStepFlags, RouteStepKind, TrailingSlash, UNKNOWN_PART, Vocabulary, append, local_path,
};
use crate::{FileFlags, FileId};
use foreword_base::paths::shared_folders;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Fewer words may be exceptions beside a parameter, as `/users/me` is.
const MIN_FILLING_WORDS: usize = 3;

/// One way in which a call may spell its URL.
#[derive(Clone)]
struct Spelling<'a> {
    found: FileStep<'a>,
    url: String,
    /// The end of the URL that the call itself gives, without a host or an unknown start.
    own_part: String,
    route: Option<Match>,
}

impl Spelling<'_> {
    fn is_for_other_host(&self) -> bool {
        local_path(&self.url).is_none()
    }

    fn has_unknown_start(&self) -> bool {
        self.url.starts_with(UNKNOWN_PART)
    }

    fn is_shared(&self) -> bool {
        self.found.step.flags.contains(RouteStepFlags::SHARED)
    }
}

/// The requests among `steps`, ordered by their place. Their routes are indices into `routes`.
pub(super) fn join_requests<'a>(
    entries: &'a [SnapshotEntry<'a>],
    steps: &[FileStep<'a>],
    routes: &[JoinedEndpoint<'a>],
) -> Vec<JoinedEndpoint<'a>> {
    let is_test = |file: FileId| entries[file.index()].links.flags.contains(FileFlags::TEST);
    let of_kind = |kind| steps.iter().filter(move |found| found.step.kind == kind);
    if of_kind(RouteStepKind::Request).next().is_none() {
        return Vec::new();
    }

    let mut speller = Speller {
        entries,
        vocabulary: Vocabulary::default(),
        index: RouteIndex::new(entries, routes),
        bases: of_kind(RouteStepKind::Base)
            .filter(|base| !is_test(base.file))
            .copied()
            .collect(),
    };
    for route in routes {
        speller.vocabulary.add_path(&route.path);
    }

    let mut by_call = BTreeMap::<(FileId, RefId, DefId), Vec<Spelling>>::new();
    for found in of_kind(RouteStepKind::Request) {
        let file = found.step.node.file;
        // What a test passes to the product's code is no part of the product.
        if is_test(found.file) && !is_test(file) {
            continue;
        }
        // A request that an annotation declares has no reference, and is told by its symbol.
        let call = (file, found.step.reference, found.step.source);
        let spellings = by_call.entry(call).or_default();
        speller.add_spellings(found, spellings);
    }

    let requests = by_call.into_values().flat_map(requests_of_call);
    requests.map(endpoint_of).collect()
}

fn endpoint_of(request: Spelling<'_>) -> JoinedEndpoint<'_> {
    let mut flags = EndpointFlags::CLIENT;
    flags.set(EndpointFlags::SHARED, request.is_shared());
    let mut endpoint = JoinedEndpoint::new(&request.found, request.url, flags);
    endpoint.file = request.found.step.node.file;
    endpoint.route = request.route.map(|found| found.route);
    endpoint
}

/// Completes URLs with what only the whole repository tells.
struct Speller<'r, 'a> {
    entries: &'a [SnapshotEntry<'a>],
    vocabulary: Vocabulary<'r>,
    index: RouteIndex<'r>,
    /// The steps of [`RouteStepKind::Base`] outside tests.
    bases: Vec<FileStep<'a>>,
}

impl<'a> Speller<'_, 'a> {
    fn add_spellings(&self, found: &FileStep<'a>, spellings: &mut Vec<Spelling<'a>>) {
        let flags = found.step.flags;
        let links = self.entries[found.file.index()].links;
        let base = self.vocabulary.reveal(links.text(found.step.qualifier));
        let own = self.vocabulary.reveal(found.path);
        let has_unknown_word = base.has_unknown_word || own.has_unknown_word;
        if has_unknown_word && flags.contains(RouteStepFlags::NEEDS_WORDS) {
            return;
        }

        let url = format!("{}{}", base.text, own.text);
        let mut urls = Vec::new();
        if flags.contains(RouteStepFlags::TAKES_BASE) {
            for base in self.default_bases(found) {
                let base = self.vocabulary.reveal(base).text;
                urls.push(append(&base, &url, TrailingSlash::Keep));
            }
        }
        if urls.is_empty() {
            urls.push(url);
        }

        let own_part = local_path(&own.text).unwrap_or(&own.text);
        let own_part = own_part.trim_start_matches(UNKNOWN_PART);
        for url in urls {
            let route = self.index.best(Sought {
                file: found.step.node.file,
                method: found.method,
                url: &url,
                is_procedure: flags.contains(RouteStepFlags::PROCEDURE),
            });
            spellings.push(Spelling {
                found: *found,
                url,
                own_part: own_part.to_owned(),
                route,
            });
        }
    }

    /// The base URLs that the nearest file sets for all requests of this client.
    fn default_bases(&self, request: &FileStep) -> Vec<&'a str> {
        let path_of = |file: FileId| self.entries[file.index()].path;
        let request_path = path_of(request.step.node.file);
        let nearness = |base: &FileStep| shared_folders(path_of(base.file), request_path);

        let bases = self
            .bases
            .iter()
            .filter(|base| base.framework == request.framework);
        let nearest = bases.clone().map(nearness).max();
        bases
            .filter(|base| Some(nearness(base)) == nearest)
            .map(|base| base.path)
            .collect()
    }
}

/// The requests that one call sends, given all its spellings.
fn requests_of_call(mut spellings: Vec<Spelling<'_>>) -> Vec<Spelling<'_>> {
    spellings.sort_by(|a, b| (&a.own_part, a.found.method).cmp(&(&b.own_part, b.found.method)));
    let mut requests: Vec<_> = spellings
        .chunk_by(|a, b| a.own_part == b.own_part && a.found.method == b.found.method)
        .filter_map(best_rival)
        .collect();

    // A base may also be written inside the call, where one file knows it and another does not.
    let with_known_start: Vec<_> = requests
        .iter()
        .filter(|request| !request.has_unknown_start() && !request.is_shared())
        .cloned()
        .collect();
    requests.retain(|request| {
        !with_known_start
            .iter()
            .any(|known| completes(known, request))
    });

    // Where callers fill a hole with the words of several routes, as in `/reports/${kind}`, it is
    // not the parameter of yet another route.
    let is_filled = |request: &&Spelling| request.is_shared() && request.route.is_some();
    if requests.iter().filter(is_filled).count() >= MIN_FILLING_WORDS {
        requests.retain(|request| request.is_shared() || !request.own_part.contains(UNKNOWN_PART));
    }

    // Beside requests that have a route, one with holes is their outline and no further request.
    if requests.iter().any(|request| request.route.is_some()) {
        requests.retain(|request| request.route.is_some() || !request.url.contains(UNKNOWN_PART));
    }
    requests
}

/// Whether `known` is `request` with its unknown start filled in, and tells at least as much.
fn completes(known: &Spelling, request: &Spelling) -> bool {
    request.has_unknown_start()
        && known.found.method == request.found.method
        && known.url.ends_with(&request.own_part)
        && (known.route.is_some() || known.is_for_other_host() || request.route.is_none())
}

fn best_rival<'a>(rivals: &[Spelling<'a>]) -> Option<Spelling<'a>> {
    // Where the only base that is spelt out is another host's, an unknown one is most likely too.
    let mut known = rivals.iter().filter(|rival| !rival.has_unknown_start());
    if let Some(first) = known.clone().next()
        && known.all(Spelling::is_for_other_host)
    {
        return Some(first.clone());
    }

    let best = rivals.iter().min_by_key(|rival| {
        let score = rival.route.map(|found| found.score);
        (
            Reverse(score),
            rival.is_shared(),
            rival.has_unknown_start(),
            rival.url.len(),
        )
    })?;
    let mut best = best.clone();
    if let Some(found) = best.route {
        let mut others = rivals.iter().filter_map(|rival| rival.route);
        if others.any(|other| other.score == found.score && other.handler != found.handler) {
            best.route = None;
        }
    }
    Some(best)
}
