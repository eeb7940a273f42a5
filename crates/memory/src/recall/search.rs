//! Searches the view: draws the candidates from its layers.

use super::filter::{DocFilter, Filter, Near};
use super::hits::{Hit, best_hits};
use super::long_text::search_by_parts;
use super::query::Query;
use super::seeds::{self, DocRef, InvertedIndex, LINKED_SEEDS, MAX_LINKED, NEIGHBOURS};
use crate::entry::Kind;
use crate::view::keys::VOCABULARY;
use crate::view::{Doc, Layer, View};
use foreword_text::Posting;
use rustc_hash::FxHashSet;
use std::convert::Infallible;

impl View {
    /// The best matches by their own words, best first. Repeats are merged.
    pub(super) fn by_words(&self, text: &str, filter: &Filter, limit: usize) -> Vec<Hit> {
        let Ok(hits) = search_by_parts(text, filter, limit, |part, filter| {
            Ok::<_, Infallible>(self.checked(|view| view.search(part, filter, limit)))
        });
        hits
    }

    fn search(&self, text: &str, filter: &Filter, limit: usize) -> Vec<Hit> {
        let Some(mut query) = Query::parse(text, filter) else {
            return Vec::new();
        };
        let layers = self.layers();
        if layers
            .iter()
            .any(|layer| !layer.links(VOCABULARY).is_empty())
        {
            self.widen(&mut query, text, filter);
        }
        let corpus = seeds::measure(&layers, &mut query);

        let doc_filter = DocFilter::new(filter);
        let is_admitted = |doc: &DocRef| doc_filter.admits(&layers[doc.index()], doc.number);
        let mut seeds: Vec<_> = seeds::best_first(&layers, &query, &corpus)
            .filter(is_admitted)
            .take(seeds::seed_count(limit))
            .collect();
        seeds.extend(find_near(&layers, &filter.near));

        let mut candidates = with_surroundings(&layers, &seeds);
        candidates.retain(is_admitted);
        best_hits(&layers, &candidates, &query, &corpus, filter, limit)
    }

    fn widen(&self, query: &mut Query, text: &str, filter: &Filter) {
        let terms_only = Filter {
            as_of: filter.as_of,
            ..Filter::of_kind(Kind::Term)
        };
        let Ok(()) = query.widen(text, |keys| {
            let hits = keys.iter().flat_map(|&key| self.linked(key, &terms_only));
            Ok::<_, Infallible>(hits.map(|hit| hit.entry).collect())
        });
    }
}

/// Hidden documents are counted too, which changes the statistics little.
impl InvertedIndex for Layer<'_> {
    fn number_limit(&self) -> usize {
        self.segment.docs.len()
    }

    fn doc_count(&self) -> u64 {
        self.segment.docs.len() as u64
    }

    fn total_length(&self) -> u64 {
        self.segment.total_length()
    }

    fn words(&self, term: u64) -> &[Posting] {
        self.segment.words.get(term)
    }

    fn links(&self, key: u64) -> &[Posting] {
        self.segment.links.get(key)
    }
}

/// The documents of the entries that are near in meaning.
fn find_near(layers: &[Layer], near: &Near) -> Vec<DocRef> {
    let cosines = near.cosines_by_id_hash();
    if cosines.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        for (number, doc) in layer.docs() {
            if cosines.contains_key(&doc.id_hash) {
                found.push(DocRef::new(index, number));
            }
        }
    }
    found
}

/// The seeds, their neighbours in their threads, and the notes and fixes on the code of the best.
/// Each document comes once.
fn with_surroundings(layers: &[Layer], seeds: &[DocRef]) -> Vec<DocRef> {
    let mut found = seeds.to_vec();
    for (rank, &seed) in seeds.iter().enumerate() {
        let layer = &layers[seed.index()];
        add_neighbours(layer, seed, Doc::before, &mut found);
        add_neighbours(layer, seed, Doc::after, &mut found);
        if rank < LINKED_SEEDS
            && let Some(doc) = layer.doc(seed.number)
        {
            for &key in layer.segment.code_keys(doc) {
                add_notes_and_fixes(layers, key, &mut found);
            }
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|&doc| seen.insert(doc));
    found
}

/// Follows the seed's thread in the direction of `next`.
fn add_neighbours(
    layer: &Layer,
    seed: DocRef,
    next: fn(&Doc) -> Option<u32>,
    found: &mut Vec<DocRef>,
) {
    let mut number = seed.number;
    for _ in 0..NEIGHBOURS {
        let Some(neighbour) = layer.doc(number).and_then(next) else {
            return;
        };
        found.push(DocRef::new(seed.index(), neighbour));
        number = neighbour;
    }
}

/// `code_key` is that of a file or symbol. Imported lines do not count as notes.
fn add_notes_and_fixes(layers: &[Layer], code_key: u64, found: &mut Vec<DocRef>) {
    for (index, layer) in layers.iter().enumerate() {
        for posting in layer.links(code_key).iter().rev().take(MAX_LINKED) {
            let Some(doc) = layer.doc(posting.doc()) else {
                continue;
            };
            let is_note = doc.kind() == Kind::Note && !doc.is_imported();
            if is_note || doc.kind() == Kind::Fix {
                found.push(DocRef::new(index, posting.doc()));
            }
        }
    }
}
