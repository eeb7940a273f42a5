//! Draws candidates from the view's layers.

use super::hits::{Place, hits};
use super::query::Question;
use super::seeds::{self, LINKED_SEEDS, Lists, MAX_LINKED, NEIGHBOURS};
use super::{Filter, Hit, Near};
use crate::Kind;
use crate::view::{Doc, Layer, NONE, Posting, VOCABULARY, View};
use rustc_hash::FxHashSet;
use std::convert::Infallible;

impl View {
    /// The best matches, best first. Repeats are merged.
    pub fn recall(&self, text: &str, filter: &Filter, limit: usize) -> Vec<Hit> {
        let layers = self.layers();
        let Some(mut question) = Question::asked(text, filter) else {
            return Vec::new();
        };
        if layers
            .iter()
            .any(|layer| !layer.links(VOCABULARY).is_empty())
        {
            let terms = Filter {
                as_of: filter.as_of,
                ..Filter::of_kind(Kind::Term)
            };
            let Ok(()) = question.widen(text, |keys| {
                let found = keys.iter().flat_map(|&it| self.linked(it, &terms));
                Ok::<_, Infallible>(found.map(|hit| hit.entry).collect())
            });
        }
        let corpus = seeds::measure(&layers, &mut question);
        let admits = filter.test(&layers);
        let matches = seeds::best_first(&layers, &question, &corpus);
        let mut found: Vec<_> = matches
            .filter(|&(layer, doc)| admits(layer, doc))
            .take(seeds::wanted(limit))
            .collect();
        found.extend(places_of(&layers, &filter.near));
        hits(
            &layers,
            &surroundings(&layers, &found, &admits),
            &question,
            &corpus,
            filter,
            limit,
        )
    }
}

impl Lists for Layer<'_> {
    fn places(&self) -> usize {
        self.segment.docs.len()
    }

    fn size(&self) -> (u64, u64) {
        (self.places() as u64, self.segment.header.terms)
    }

    fn words(&self, key: u64) -> &[Posting] {
        self.segment.words.get(key)
    }

    fn links(&self, key: u64) -> &[Posting] {
        self.segment.links.get(key)
    }
}

fn places_of(layers: &[Layer], near: &Near) -> Vec<Place> {
    let (ids, mut places) = (near.by_hash(), Vec::new());
    for (number, layer) in layers.iter().enumerate().filter(|_| !ids.is_empty()) {
        let found = layer.docs().filter(|(_, doc)| ids.contains_key(&doc.id));
        places.extend(found.map(|(place, _)| (number, place)));
    }
    places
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
                places.extend(
                    linked
                        .map(|it| it.doc())
                        .filter(is_lesson)
                        .map(|doc| (number, doc)),
                );
            }
        }
    }
    let mut seen = FxHashSet::default();
    places.retain(|&(layer, doc)| seen.insert((layer, doc)) && admits(layer, doc));
    places
}
