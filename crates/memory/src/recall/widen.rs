//! Adds to a question the synonyms and narrower terms that a vocabulary gives its words.

use super::query::{Question, Term};
use crate::Entry;
use foreword_text::{Class, Tokenizer, phrase_key};
use rustc_hash::FxHashSet;

/// What a synonym is worth beside the word that was asked, and each step to a narrower term.
const SYNONYM_SHARE: f32 = 0.9;
const NARROWER_SHARE: f32 = 0.8;
const MAX_STEPS: usize = 3;
const MAX_ADDED: usize = 120;
/// Labels of up to this many words are found, among this many words of a question.
const LABEL_WORDS: usize = 4;
const ASKED_WORDS: usize = 60;

impl Question {
    /// `look_up` gives the vocabulary's terms that have a label with one of the keys.
    pub fn widen<E>(
        &mut self,
        text: &str,
        mut look_up: impl FnMut(&[u64]) -> Result<Vec<Entry>, E>,
    ) -> Result<(), E> {
        let mut tokenizer = Tokenizer::default();
        let mut words = tokenizer.phrase(&text[..text.floor_char_boundary(20 * ASKED_WORDS)]);
        words.truncate(ASKED_WORDS);
        let mut keys: Vec<_> = (1..=LABEL_WORDS)
            .flat_map(|length| words.windows(length))
            .map(phrase_key)
            .collect();
        let (mut share, mut seen) = (SYNONYM_SHARE, FxHashSet::default());
        let most = self.terms.len() + MAX_ADDED;
        for _ in 0..=MAX_STEPS {
            let mut terms = look_up(&std::mem::take(&mut keys))?;
            terms.retain(|term| seen.insert(term.id.clone()));
            for concept in terms.into_iter().filter_map(|term| term.concept) {
                for words in concept.labels.iter().map(|label| tokenizer.phrase(label)) {
                    // The words of one label are together worth about one word.
                    let share = share / words.len() as f32;
                    words.into_iter().for_each(|word| self.add(word, share));
                }
                keys.extend(
                    concept
                        .narrower
                        .iter()
                        .map(|it| phrase_key(&tokenizer.phrase(it))),
                );
            }
            keys.truncate(MAX_ADDED);
            self.terms.truncate(most);
            share *= NARROWER_SHARE;
        }
        Ok(())
    }

    fn add(&mut self, hash: u64, share: f32) {
        match self.terms.iter_mut().find(|term| term.hash == hash) {
            Some(term) => term.share = term.share.max(share),
            None => self.terms.push(Term {
                share,
                ..Term::new(hash, Class::Word)
            }),
        }
    }
}
