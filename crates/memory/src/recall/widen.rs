//! Adds to a query the synonyms and narrower terms that a vocabulary gives its words.

use super::query::{Query, QueryTerm};
use crate::entry::Entry;
use foreword_text::{TermClass, Tokenizer, phrase_key};
use rustc_hash::FxHashSet;

/// What a synonym is worth beside the word that was asked.
const SYNONYM_SHARE: f32 = 0.9;
/// What is left of that with each step to a narrower term.
const NARROWER_SHARE: f32 = 0.8;
const MAX_NARROWER_STEPS: usize = 3;
const MAX_ADDED_TERMS: usize = 120;
/// Labels of more words are not looked for.
const MAX_LABEL_WORDS: usize = 4;
/// Labels are looked for in this much of a query.
const MAX_QUERY_WORDS: usize = 60;
const MAX_QUERY_BYTES: usize = 20 * MAX_QUERY_WORDS;

impl Query {
    /// `text` is the query's own. `look_up` gives the vocabulary's entries that have a label with
    /// one of the keys.
    pub fn widen<E>(
        &mut self,
        text: &str,
        mut look_up: impl FnMut(&[u64]) -> Result<Vec<Entry>, E>,
    ) -> Result<(), E> {
        let mut tokenizer = Tokenizer::default();
        let max_terms = self.terms.len() + MAX_ADDED_TERMS;
        let mut label_keys = possible_labels(text, &mut tokenizer);
        let mut share = SYNONYM_SHARE;
        let mut seen = FxHashSet::default();

        // The first round finds the concepts that the query names, and each later one those that
        // are a step narrower.
        for _ in 0..=MAX_NARROWER_STEPS {
            let mut entries = look_up(&label_keys)?;
            entries.retain(|entry| seen.insert(entry.id.clone()));
            label_keys.clear();
            for concept in entries.into_iter().filter_map(|entry| entry.concept) {
                for label in &concept.labels {
                    self.add_label(&tokenizer.phrase(label), share);
                }
                for label in &concept.narrower {
                    label_keys.push(phrase_key(&tokenizer.phrase(label)));
                }
            }
            label_keys.truncate(MAX_ADDED_TERMS);
            self.terms.truncate(max_terms);
            share *= NARROWER_SHARE;
        }
        Ok(())
    }

    /// The words of one label divide its share, so that together they are worth about one word.
    fn add_label(&mut self, words: &[u64], label_share: f32) {
        let share = label_share / words.len() as f32;
        for &hash in words {
            match self.terms.iter_mut().find(|term| term.hash == hash) {
                Some(term) => term.share = term.share.max(share),
                None => self.terms.push(QueryTerm {
                    share,
                    ..QueryTerm::new(hash, TermClass::Word)
                }),
            }
        }
    }
}

/// The key of each run of words in `text` that is short enough to be a label.
fn possible_labels(text: &str, tokenizer: &mut Tokenizer) -> Vec<u64> {
    let mut words = tokenizer.phrase(&text[..text.floor_char_boundary(MAX_QUERY_BYTES)]);
    words.truncate(MAX_QUERY_WORDS);
    (1..=MAX_LABEL_WORDS)
        .flat_map(|length| words.windows(length))
        .map(phrase_key)
        .collect()
}
