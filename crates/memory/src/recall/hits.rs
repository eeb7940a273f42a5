//! Has the candidates ranked, and turns the best into hits.

use super::filter::{Filter, Near};
use super::query::Query;
use super::rank::{Candidate, Corpus, Rank, rank};
use super::seeds::DocRef;
use crate::entry::{Entry, Kind};
use crate::view::keys::author_key;
use crate::view::{Doc, Layer};
use foreword_base::hash::hash;
use foreword_text::{Posting, count_in};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Ordering;

/// An entry that a search or a listing found.
#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub entry: Entry,
    pub dataset: String,
    /// How many repeats it stands for.
    pub count: u32,
    /// Only a search gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
}

impl Hit {
    /// `None` if the entry is damaged.
    pub(super) fn read(layer: &Layer, doc: &Doc) -> Option<Self> {
        Some(Self {
            entry: layer.segment.entry(doc)?,
            dataset: layer.dataset.name().to_owned(),
            count: doc.count,
            score: None,
        })
    }
}

/// A candidate that has a score.
struct Ranked<'a> {
    layer: &'a Layer<'a>,
    doc: &'a Doc,
    rank: Rank,
    /// The asking session has just recorded it, and it matches by itself. It then comes first.
    is_fresh: bool,
}

/// The best of `docs`, best first. Repeats are merged.
pub fn best_hits(
    layers: &[Layer],
    docs: &[DocRef],
    query: &Query,
    corpus: &Corpus,
    filter: &Filter,
    limit: usize,
) -> Vec<Hit> {
    let candidates = candidates(layers, docs, query, &filter.near);
    let ranks = rank(query, corpus, &candidates, filter.now());

    let session = Some(hash(&filter.session));
    let mut ranked = Vec::new();
    for (doc_ref, rank) in docs.iter().zip(ranks) {
        let layer = &layers[doc_ref.index()];
        if rank.score > 0.0
            && let Some(doc) = layer.doc(doc_ref.number)
            && doc.kind() != Kind::Episode
        {
            let is_just_recorded = layer.is_unpromoted && doc.session() == session;
            let is_fresh =
                is_just_recorded && rank.is_relevant && !filter.unasked && doc.kind() != Kind::Tool;
            ranked.push(Ranked {
                layer,
                doc,
                rank,
                is_fresh,
            });
        }
    }
    ranked.sort_by(|a, b| b.compare(a));
    merge_repeats(&ranked, filter, limit)
}

/// Takes up to `limit` hits. The repeats of each add to its count, also those beyond the limit.
fn merge_repeats(ranked: &[Ranked], filter: &Filter, limit: usize) -> Vec<Hit> {
    let mut hits = Vec::<Hit>::new();
    let mut hit_by_fingerprint = FxHashMap::<u64, usize>::default();
    for candidate in ranked {
        let doc = candidate.doc;
        if let Some(&first) = hit_by_fingerprint.get(&doc.fingerprint) {
            hits[first].count += doc.count;
            continue;
        }
        if hits.len() >= limit || (filter.unasked && !candidate.may_be_shown_unasked()) {
            continue;
        }
        if let Some(hit) = Hit::read(candidate.layer, doc) {
            hit_by_fingerprint.insert(doc.fingerprint, hits.len());
            hits.push(Hit {
                score: Some(candidate.rank.score),
                ..hit
            });
        }
    }
    hits
}

impl Ranked<'_> {
    /// The better one is greater.
    fn compare(&self, other: &Self) -> Ordering {
        self.is_fresh
            .cmp(&other.is_fresh)
            .then(self.rank.score.total_cmp(&other.rank.score))
            .then(self.doc.time().cmp(&other.doc.time()))
    }

    /// A question that was asked before tells the agent nothing. Its answer does.
    fn may_be_shown_unasked(&self) -> bool {
        let is_old_question = self.doc.kind() == Kind::Prompt && self.doc.is_question();
        self.rank.is_relevant && !is_old_question
    }
}

/// One layer's lists for one term of the query.
struct TermLists<'a> {
    in_text: &'a [Posting],
    in_author: &'a [Posting],
}

fn term_lists<'a>(layer: &Layer<'a>, query: &Query) -> Vec<TermLists<'a>> {
    let lists = query.terms.iter().map(|term| TermLists {
        in_text: layer.segment.words.get(term.hash),
        in_author: layer.segment.links.get(author_key(term.hash)),
    });
    lists.collect()
}

/// What ranking needs of each document, in the same order.
fn candidates<'a>(
    layers: &[Layer<'a>],
    docs: &[DocRef],
    query: &Query,
    near: &Near,
) -> Vec<Candidate<'a>> {
    let cosines = near.cosines_by_id_hash();
    let positions: FxHashMap<_, _> = docs
        .iter()
        .enumerate()
        .map(|(position, &doc)| (doc, position))
        .collect();
    let lists_by_layer: Vec<_> = layers
        .iter()
        .map(|layer| term_lists(layer, query))
        .collect();

    let mut candidates = Vec::with_capacity(docs.len());
    for doc_ref in docs {
        let segment = &layers[doc_ref.index()].segment;
        let lists = &lists_by_layer[doc_ref.index()];
        let number = doc_ref.number;
        let doc = segment
            .docs
            .get(number as usize)
            .expect("a candidate has been read before");
        let position_of = |neighbour| {
            positions
                .get(&DocRef::new(doc_ref.index(), neighbour))
                .copied()
        };
        candidates.push(Candidate {
            counts: lists
                .iter()
                .map(|term| count_in(term.in_text, number))
                .collect(),
            length: doc.length,
            kind: doc.kind(),
            time: doc.time(),
            session: doc.session(),
            code_keys: segment.code_keys(doc),
            before: doc.before().and_then(position_of),
            after: doc.after().and_then(position_of),
            is_question: doc.is_question(),
            is_by_named_author: lists
                .iter()
                .any(|term| count_in(term.in_author, number) > 0),
            cosine: cosines.get(&doc.id_hash).copied(),
        });
    }
    candidates
}
