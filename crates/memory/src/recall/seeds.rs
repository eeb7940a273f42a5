//! Finds the *seeds*: the best matches by words alone, around which every store draws its
//! candidates.

use super::query::Query;
use super::rank::{BM25, Corpus};
use crate::view::keys::author_key;
use foreword_text::Posting;
use std::collections::BinaryHeap;

/// Of a longer query, only this many of the rarest terms count.
const MAX_TERMS: usize = 48;
const MIN_SEEDS: usize = 120;
const SEEDS_PER_HIT: usize = 3;
/// This many turns on either side of a seed are candidates too.
pub const NEIGHBOURS: usize = 2;
/// The notes and fixes on the code of this many of the best seeds are candidates too.
pub const LINKED_SEEDS: usize = 3;
/// Those notes and fixes are sought among this many of the latest entries on each file or symbol.
pub const MAX_LINKED: usize = 50;
/// As shares of the best score.
const BAND_BOUNDS: [f32; 4] = [1.0, 0.2, 0.08, 0.0];

/// One layer of the view, or one outside index.
pub trait InvertedIndex {
    /// One more than the highest number of a document.
    fn number_limit(&self) -> usize;
    fn doc_count(&self) -> u64;
    /// The sum of the lengths of the documents.
    fn total_length(&self) -> u64;
    fn words(&self, term: u64) -> &[Posting];
    /// By one of the [keys](crate::view::keys).
    fn links(&self, key: u64) -> &[Posting];
}

/// A document in one of several indexes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocRef {
    /// First, so that of two equal matches the one with the higher number, the later, wins.
    pub number: u32,
    index: u32,
}

impl DocRef {
    pub fn new(index: usize, number: u32) -> Self {
        Self {
            number,
            index: index as u32,
        }
    }

    /// Which of the indexes holds it.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// How many seeds to draw for `limit` hits.
pub fn seed_count(limit: usize) -> usize {
    MIN_SEEDS.max(limit.saturating_mul(SEEDS_PER_HIT))
}

/// Fills in how common each term of the query is, and drops the terms that are least use.
pub fn measure(indexes: &[impl InvertedIndex], query: &mut Query) -> Corpus {
    for term in &mut query.terms {
        term.documents = indexes
            .iter()
            .map(|index| index.words(term.hash).len() as u32)
            .sum();
        term.is_author = indexes
            .iter()
            .any(|index| !index.links(author_key(term.hash)).is_empty());
    }
    query
        .terms
        .retain(|term| term.is_asked() || term.documents > 0);
    if query.terms.len() > MAX_TERMS {
        keep_rarest_terms(query);
    }

    let documents: u64 = indexes.iter().map(|index| index.doc_count()).sum();
    let total_length: f32 = indexes
        .iter()
        .map(|index| index.total_length() as f32)
        .sum();
    Corpus {
        documents: documents as u32,
        average_length: total_length / documents.max(1) as f32,
    }
}

/// Prefers the terms that find something, then those that were asked, and then the rare ones.
fn keep_rarest_terms(query: &mut Query) {
    query.terms.sort_by_key(|term| {
        let is_added = !term.is_asked();
        // An added word is always in the vocabulary's own entry, which is no reason to keep it.
        let own_entries = if is_added { 1 } else { 0 };
        let finds_nothing = term.documents <= own_entries;
        (finds_nothing, is_added, term.documents)
    });
    query.terms.truncate(MAX_TERMS);
}

/// Every document that holds a term, the best first. Only those that are taken get sorted.
pub fn best_first<I: InvertedIndex>(
    indexes: &[I],
    query: &Query,
    corpus: &Corpus,
) -> impl Iterator<Item = DocRef> + use<I> {
    // A query of nothing but names asks for what those people said.
    let asks_for_authors = query.terms.iter().all(|term| term.is_author);

    let mut scores_by_index = Vec::new();
    for index in indexes {
        let mut scores = vec![0.0; index.number_limit()];
        for term in &query.terms {
            let weight = corpus.weight(term);
            BM25.add_scores(&mut scores, index.words(term.hash), weight);
            if asks_for_authors {
                BM25.add_scores(&mut scores, index.links(author_key(term.hash)), weight);
            }
        }
        scores_by_index.push(scores);
    }
    by_falling_score(scores_by_index)
}

/// The documents whose score is above 0, given a score for each document of each index. Most of
/// them are never taken, so they are collected a band of scores at a time.
pub fn by_falling_score(scores_by_index: Vec<Vec<f32>>) -> impl Iterator<Item = DocRef> {
    // Positive floats order as their bits do.
    let best = scores_by_index
        .iter()
        .flatten()
        .map(|score| score.to_bits())
        .max();
    let best = f32::from_bits(best.unwrap_or_default());
    let bounds = BAND_BOUNDS.map(|share| share * best);
    (1..bounds.len()).flat_map(move |band| {
        let mut matches = Vec::new();
        for (index, scores) in scores_by_index.iter().enumerate() {
            for (number, &score) in scores.iter().enumerate() {
                if score > bounds[band] && score <= bounds[band - 1] {
                    matches.push((score.to_bits(), DocRef::new(index, number as u32)));
                }
            }
        }
        let mut heap = BinaryHeap::from(matches);
        std::iter::from_fn(move || heap.pop()).map(|(_, doc)| doc)
    })
}
