//! Has candidates ranked, and turns the best into hits.

use super::query::Question;
use super::rank::{Candidate, Corpus, rank};
use super::{Filter, Hit, Near};
use crate::view::{Doc, Layer, Posting};
use crate::{Kind, Time};
use rustc_hash::FxHashMap;

/// A layer and a document in it.
pub type Place = (usize, u32);

pub fn hits(
    layers: &[Layer],
    places: &[Place],
    question: &Question,
    corpus: &Corpus,
    filter: &Filter,
    limit: usize,
) -> Vec<Hit> {
    let candidates = candidates(layers, places, question, &filter.near);
    let ranks = rank(question, corpus, &candidates, filter.now());

    let mut order: Vec<_> = (0..places.len())
        .filter(|&at| ranks[at].score > 0.0)
        .collect();
    // What the session has just recorded comes first, if it matches by itself.
    let is_fresh = |at: usize| {
        layers[places[at].0].is_unpromoted
            && ranks[at].is_relevant
            && !filter.unasked
            && candidates[at].session == filter.session_key()
            && candidates[at].kind != Kind::Tool
    };
    order.sort_by(|&a, &b| {
        (is_fresh(b).cmp(&is_fresh(a)))
            .then(ranks[b].score.total_cmp(&ranks[a].score))
            .then(candidates[b].time.cmp(&candidates[a].time))
    });
    let (mut hits, mut seen) = (Vec::<Hit>::new(), FxHashMap::<u64, usize>::default());
    for at in order {
        let (layer, place) = (&layers[places[at].0], places[at].1);
        let Some(doc) = layer.doc(place) else {
            continue;
        };
        if let Some(&first) = seen.get(&doc.fingerprint) {
            hits[first].count += doc.count;
        } else if hits.len() < limit && (!filter.unasked || ranks[at].is_relevant && informs(doc)) {
            let Some(hit) = Hit::of(layer, doc) else {
                continue;
            };
            seen.insert(doc.fingerprint, hits.len());
            hits.push(Hit {
                score: Some(ranks[at].score),
                ..hit
            });
        }
    }
    hits
}

/// A question that was asked before tells nothing. Its answer does.
fn informs(doc: &Doc) -> bool {
    doc.kind() != Kind::Prompt || !doc.is(Doc::ASKS)
}

fn candidates<'a>(
    layers: &[Layer<'a>],
    places: &[Place],
    question: &Question,
    near: &Near,
) -> Vec<Candidate<'a>> {
    let near = near.by_hash();
    let index: FxHashMap<_, _> = places
        .iter()
        .enumerate()
        .map(|(at, &place)| (place, at))
        .collect();
    let lists = |layer: &Layer<'a>| -> Vec<_> {
        let segment = layer.segment;
        question
            .terms
            .iter()
            .map(|it| (segment.words.get(it.hash), segment.links.get(!it.hash)))
            .collect()
    };
    let lists: Vec<_> = layers.iter().map(lists).collect();
    let candidate = |&(number, place): &Place| {
        let (segment, lists) = (layers[number].segment, &lists[number]);
        let doc = &segment.docs[place as usize];
        Candidate {
            counts: lists
                .iter()
                .map(|(words, _)| count_in(words, place))
                .collect(),
            length: doc.length,
            kind: doc.kind(),
            time: Time(doc.time),
            session: doc.session,
            code: doc.code.of(segment.code),
            before: index.get(&(number, doc.before)).copied(),
            after: index.get(&(number, doc.after)).copied(),
            asks: doc.is(Doc::ASKS),
            cosine: near.get(&doc.id).copied().unwrap_or_default(),
            is_by_named_author: lists
                .iter()
                .any(|(_, written)| count_in(written, place) > 0),
        }
    };
    places.iter().map(candidate).collect()
}

pub(super) fn count_in(postings: &[Posting], doc: u32) -> u8 {
    postings
        .binary_search_by_key(&doc, |it| it.doc())
        .map_or(0, |at| postings[at].count())
}
