//! Searches by a long text, which is mostly a pasted log with a request above or below it.
//!
//! Taken as one query, the log's many words drown the request's few. So each stretch that may be
//! the request, and the error that the log states, is searched for as if it stood alone. A last
//! search takes the [gist](Layout::gist) of the whole text. That makes at most six, at any length.

use super::filter::{Filter, Near};
use super::hits::Hit;
use super::requests::Layout;
use crate::failure::error_in;

/// A shorter text is one query.
const MIN_LONG_BYTES: usize = 400;

pub fn is_long(text: &str) -> bool {
    text.len() >= MIN_LONG_BYTES
}

/// The best hits for a text of any length. `search` gives those for one short query.
pub fn search_by_parts<E>(
    text: &str,
    filter: &Filter,
    limit: usize,
    mut search: impl FnMut(&str, &Filter) -> Result<Vec<Hit>, E>,
) -> Result<Vec<Hit>, E> {
    if !is_long(text) {
        return search(text, filter);
    }

    // A part may be a greeting or a line of the log, so only what clearly bears on it counts.
    let strict = Filter {
        unasked: true,
        near: Near::default(),
        ..filter.clone()
    };
    let layout = Layout::of(text);
    let mut hits = Vec::new();
    for request in layout.requests() {
        hits.extend(search(&request, &strict)?);
    }
    hits.sort_by(|a, b| score_of(b).total_cmp(&score_of(a)));

    let gist = layout.gist();
    if let Some(error) = error_in(&gist) {
        append(&mut hits, search(&error, &strict)?);
    }
    append(&mut hits, search(&gist, filter)?);

    let mut best = Vec::<Hit>::new();
    for hit in hits {
        if best.len() < limit && best.iter().all(|known| known.entry.id != hit.entry.id) {
            best.push(hit);
        }
    }
    Ok(best)
}

/// Scores of different queries do not compare. Those of `later` are scaled down as far as it takes
/// to keep this order when the hits are merged with a team server's.
fn append(hits: &mut Vec<Hit>, mut later: Vec<Hit>) {
    let ceiling = hits.iter().map(score_of).fold(f32::INFINITY, f32::min);
    let top = later.iter().map(score_of).fold(0.0, f32::max);
    if top > ceiling {
        for hit in &mut later {
            hit.score = Some(ceiling * (score_of(hit) / top));
        }
    }
    hits.extend(later);
}

pub fn score_of(hit: &Hit) -> f32 {
    hit.score.unwrap_or_default()
}
