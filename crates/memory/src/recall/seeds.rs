//! The best matches by words alone, around which every store draws its candidates.

use super::hits::Place;
use super::query::Question;
use super::rank::{Corpus, saturated};
use crate::view::Posting;
use std::collections::BinaryHeap;

/// Of a longer question, only this many of the rarest terms count.
const MAX_TERMS: usize = 48;
const MIN_SEEDS: usize = 120;
/// This many turns on either side of a seed are candidates too.
pub const NEIGHBOURS: usize = 2;
/// And so are the notes and fixes on the code of this many seeds.
pub const LINKED_SEEDS: usize = 3;
pub const MAX_LINKED: usize = 50;

/// An inverted index.
pub trait Lists {
    /// One more than the last place.
    fn places(&self) -> usize;
    /// How many documents it holds, and the sum of their lengths.
    fn size(&self) -> (u64, u64);
    fn words(&self, key: u64) -> &[Posting];
    fn links(&self, key: u64) -> &[Posting];
}

pub fn wanted(limit: usize) -> usize {
    MIN_SEEDS.max(limit.saturating_mul(3))
}

/// Fills in how common each term is.
pub fn measure(all: &[impl Lists], question: &mut Question) -> Corpus {
    let documents: u64 = all.iter().map(|it| it.size().0).sum();
    let terms: f32 = all.iter().map(|it| it.size().1 as f32).sum();
    for term in &mut question.terms {
        term.documents = all.iter().map(|it| it.words(term.hash).len() as u32).sum();
        term.is_author = all.iter().any(|it| !it.links(!term.hash).is_empty());
    }
    question
        .terms
        .retain(|term| term.is_asked() || term.documents > 0);
    if question.terms.len() > MAX_TERMS {
        question.terms.sort_by_key(|term| {
            // An added word is always in the vocabulary's own entry, which is no reason to keep it.
            let is_added = !term.is_asked();
            (
                term.documents <= u32::from(is_added),
                is_added,
                term.documents,
            )
        });
        question.terms.truncate(MAX_TERMS);
    }
    Corpus {
        documents: documents as u32,
        average_length: terms / documents.max(1) as f32,
    }
}

pub fn best_first<L: Lists>(
    all: &[L],
    question: &Question,
    corpus: &Corpus,
) -> impl Iterator<Item = Place> + use<L> {
    let mut found = Vec::new();
    let only_authors = question.terms.iter().all(|term| term.is_author);
    for (number, lists) in all.iter().enumerate() {
        let mut scores = vec![0f32; lists.places()];
        for term in &question.terms {
            // Lengths are left out here, so that no document has to be read.
            let worth: [f32; 16] =
                std::array::from_fn(|count| corpus.weight(term) * saturated(count as f32));
            let written = if only_authors {
                lists.links(!term.hash)
            } else {
                &[]
            };
            for posting in lists.words(term.hash).iter().chain(written) {
                if let Some(score) = scores.get_mut(posting.doc() as usize) {
                    *score += worth[usize::from(posting.count())];
                }
            }
        }
        let scored = scores
            .into_iter()
            .enumerate()
            .filter(|(_, score)| *score > 0.0);
        found.extend(scored.map(|(doc, score)| (score.to_bits(), doc as u32, number as u32)));
    }
    // Positive floats order as their bits do.
    let mut found = BinaryHeap::from(found);
    std::iter::from_fn(move || found.pop()).map(|(_, doc, number)| (number as usize, doc))
}
