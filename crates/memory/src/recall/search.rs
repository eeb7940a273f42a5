//! Draws candidates from the view's layers, and turns their ranks into hits.

use super::query::Question;
use super::rank::{Candidate, Corpus, rank, saturated};
use super::{Filter, Hit};
use crate::view::{Doc, Layer, NONE, Posting, View};
use crate::words::Class;
use crate::{Kind, Time};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of a longer question, only this many of the rarest terms count.
const MAX_TERMS: usize = 48;
/// The best matches by words alone, around which candidates are drawn.
const MIN_SEEDS: usize = 120;
const NEIGHBOURS: usize = 2;
/// The notes and fixes on the code of this many seeds are candidates too.
const LINKED_SEEDS: usize = 3;
const MAX_LINKED: usize = 50;

/// A layer and a document in it.
type Place = (usize, u32);

impl View {
    /// The best matches, best first. Repeats are merged.
    pub fn recall(&self, text: &str, filter: &Filter, limit: usize) -> Vec<Hit> {
        let (layers, now) = (self.layers(), filter.as_of.unwrap_or_else(Time::now));
        let mut question = Question::new(text, now);
        // A reply of one word is about what was just said, and about nothing earlier.
        if filter.unasked && question.terms.iter().filter(|it| it.class > Class::Weak).count() < 2 {
            return Vec::new();
        }
        let corpus = measure(&layers, &mut question);
        let admits = filter.test(&layers);
        let seeds =
            seeds(&layers, &question, &corpus, &admits, MIN_SEEDS.max(limit.saturating_mul(3)));
        let places = surroundings(&layers, &seeds, &admits);
        let candidates = candidates(&layers, &places, &question);
        let ranks = rank(&question, &corpus, &candidates, now);

        let mut order: Vec<_> = (0..places.len()).filter(|&at| ranks[at].score > 0.0).collect();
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
            let Some(doc) = layer.doc(place) else { continue };
            if let Some(&first) = seen.get(&doc.fingerprint) {
                hits[first].count += doc.count;
            } else if hits.len() < limit
                && (!filter.unasked || ranks[at].is_relevant && informs(doc))
            {
                let Some(hit) = Hit::of(layer, doc) else { continue };
                seen.insert(doc.fingerprint, hits.len());
                hits.push(Hit { score: Some(ranks[at].score), ..hit });
            }
        }
        hits
    }
}

/// A question that was asked before tells nothing. Its answer does.
fn informs(doc: &Doc) -> bool {
    doc.kind() != Kind::Prompt || !doc.is(Doc::ASKS)
}

fn measure(layers: &[Layer], question: &mut Question) -> Corpus {
    let documents: usize = layers.iter().map(|it| it.segment.docs.len()).sum();
    let terms: f32 = layers.iter().map(|it| it.segment.header.terms as f32).sum();
    for term in &mut question.terms {
        term.documents = layers.iter().map(|it| it.segment.words.get(term.hash).len() as u32).sum();
        term.is_author = layers.iter().any(|it| !it.segment.links.get(!term.hash).is_empty());
    }
    if question.terms.len() > MAX_TERMS {
        question.terms.sort_by_key(|term| (term.documents == 0, term.documents));
        question.terms.truncate(MAX_TERMS);
    }
    Corpus { documents: documents as u32, average_length: terms / documents.max(1) as f32 }
}

fn seeds(
    layers: &[Layer],
    question: &Question,
    corpus: &Corpus,
    admits: &impl Fn(usize, u32) -> bool,
    most: usize,
) -> Vec<Place> {
    let mut found = Vec::new();
    let only_authors = question.terms.iter().all(|term| term.is_author);
    for (number, layer) in layers.iter().enumerate() {
        let mut scores = vec![0f32; layer.segment.docs.len()];
        for term in &question.terms {
            // Lengths are left out here, so that no document has to be read.
            let worth: [f32; 16] =
                std::array::from_fn(|count| corpus.weight(term) * saturated(count as f32));
            let written = if only_authors { layer.segment.links.get(!term.hash) } else { &[] };
            for posting in layer.segment.words.get(term.hash).iter().chain(written) {
                if let Some(score) = scores.get_mut(posting.doc() as usize) {
                    *score += worth[usize::from(posting.count())];
                }
            }
        }
        let scored = scores.into_iter().enumerate().filter(|(_, score)| *score > 0.0);
        found.extend(scored.map(|(doc, score)| (score.to_bits(), doc as u32, number as u32)));
    }
    // Positive floats order as their bits do.
    let mut found = std::collections::BinaryHeap::from(found);
    let best = std::iter::from_fn(|| found.pop()).map(|(_, doc, layer)| (layer as usize, doc));
    best.filter(|&(layer, doc)| admits(layer, doc)).take(most).collect()
}

/// The seeds, their neighbours in time, and the notes and fixes on the same code.
fn surroundings(
    layers: &[Layer],
    seeds: &[Place],
    admits: &impl Fn(usize, u32) -> bool,
) -> Vec<Place> {
    let mut places = seeds.to_vec();
    for (rank, &(number, seed)) in seeds.iter().enumerate() {
        let layer = &layers[number];
        for step in [|doc: &Doc| doc.before, |doc: &Doc| doc.after] {
            let chain = std::iter::successors(Some(seed), |&at| {
                layer.doc(at).map(step).filter(|&it| it != NONE)
            });
            places.extend(chain.skip(1).take(NEIGHBOURS).map(|doc| (number, doc)));
        }
        let code = layer
            .doc(seed)
            .filter(|_| rank < LINKED_SEEDS)
            .map(|doc| doc.code.of(layer.segment.code));
        for &key in code.unwrap_or_default() {
            for (number, layer) in layers.iter().enumerate() {
                let is_lesson = |&at: &u32| {
                    layer.doc(at).is_some_and(|doc| {
                        doc.kind() == Kind::Fix
                            || doc.kind() == Kind::Note && !doc.is(Doc::IMPORTED)
                    })
                };
                let linked = layer.segment.links.get(key).iter().rev().take(MAX_LINKED);
                places.extend(linked.map(|it| it.doc()).filter(is_lesson).map(|doc| (number, doc)));
            }
        }
    }
    let mut seen = FxHashSet::default();
    places.retain(|&(layer, doc)| seen.insert((layer, doc)) && admits(layer, doc));
    places
}

fn candidates<'a>(
    layers: &[Layer<'a>],
    places: &[Place],
    question: &Question,
) -> Vec<Candidate<'a>> {
    let index: FxHashMap<_, _> =
        places.iter().enumerate().map(|(at, &place)| (place, at)).collect();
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
            counts: lists.iter().map(|(words, _)| count_in(words, place)).collect(),
            length: doc.length,
            kind: doc.kind(),
            time: Time(doc.time),
            session: doc.session,
            code: doc.code.of(segment.code),
            before: index.get(&(number, doc.before)).copied(),
            after: index.get(&(number, doc.after)).copied(),
            asks: doc.is(Doc::ASKS),
            is_by_named_author: lists.iter().any(|(_, written)| count_in(written, place) > 0),
        }
    };
    places.iter().map(candidate).collect()
}

pub(super) fn count_in(postings: &[Posting], doc: u32) -> u8 {
    postings.binary_search_by_key(&doc, |it| it.doc()).map_or(0, |at| postings[at].count())
}
