//! Recognises the entries that quote, repeat or were derived from those that are being forgotten.

use crate::entry::{Entry, Kind};
use crate::ids::ENTRY_ID_BYTES;
use foreword_base::hash::hash;
use foreword_text::is_unspaced;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// An answer that shares this many words in a row with a note quotes it.
const NOTE_RUN_WORDS: usize = 6;
/// The same for a turn. Turns are full of stock phrases, which unrelated ones share.
const TURN_RUN_WORDS: usize = 12;
/// A turn with fewer words, such as "run the tests", is said again without being quoted.
const MIN_TURN_WORDS: usize = 5;
/// Shorter turns, such as "yes", turn up in other text by chance.
const MIN_TURN_BYTES: usize = 12;
/// A note with fewer bytes of letters and digits, such as "C++", says nothing to recognise it by.
const MIN_NOTE_BYTES: usize = 3;

/// What some entries say, as hashes.
#[derive(Default)]
pub struct Quotes {
    ids: FxHashSet<String>,
    fingerprints: FxHashSet<u64>,
    /// The hashes of runs of words, indexed by the length of the run.
    runs: [FxHashSet<u64>; TURN_RUN_WORDS + 1],
    /// The hash of all words of each entry.
    whole_texts: FxHashSet<u64>,
    /// The hashes of each entry's first word, its first two, and so on. As in a trie, a search
    /// takes one step for a word, however many entries start alike.
    starts: FxHashSet<u64>,
}

impl Quotes {
    pub fn add(&mut self, entry: &Entry) {
        self.add_id(&entry.id);
        // A note such as "pnpm" is in many turns by chance. Only a `forget` that shows them first
        // takes those too.
        let is_note = entry.kind == Kind::Note && !entry.is_of_transcript();
        let has_digit = entry.text.contains(|letter: char| letter.is_ascii_digit());
        if is_note && (entry.text.len() >= MIN_TURN_BYTES || has_digit) {
            self.add_short_note(entry);
        }
        // Tool output is mostly the project's own code, which any answer may show.
        if entry.kind == Kind::Tool || entry.text.len() < MIN_TURN_BYTES {
            return;
        }
        let words = word_hashes(&entry.text);
        if words.len() < MIN_TURN_WORDS {
            return;
        }

        let run_words = match entry.kind {
            Kind::Prompt | Kind::Answer => TURN_RUN_WORDS,
            _ => NOTE_RUN_WORDS,
        };
        let length = words.len().min(run_words);
        self.runs[length].extend(words.windows(length).map(run_hash));
        self.add_whole_text(&words);
    }

    /// A note was written on purpose, so a turn that holds it quotes it, however short it is.
    pub(super) fn add_short_note(&mut self, note: &Entry) {
        let letters = note.text.chars().filter(|letter| letter.is_alphanumeric());
        if letters.map(char::len_utf8).sum::<usize>() >= MIN_NOTE_BYTES {
            self.add_whole_text(&word_hashes(&note.text));
        }
    }

    /// For a turn that the user singled out, and so does not take for a stock phrase.
    pub(super) fn add_short_turn(&mut self, turn: &Entry) {
        let is_speech = matches!(turn.kind, Kind::Prompt | Kind::Answer | Kind::Note);
        if is_speech && turn.text.len() >= MIN_TURN_BYTES {
            self.add_short_note(turn);
        }
    }

    fn add_whole_text(&mut self, words: &[u64]) {
        self.starts.extend(start_hashes(words));
        self.whole_texts.extend(start_hashes(words).last());
    }

    /// Makes the entries that repeat this one count too, also if they are notes or short.
    pub fn add_repeats(&mut self, entry: &Entry) {
        self.fingerprints.insert(entry.fingerprint());
    }

    /// Whether an entry quotes, repeats or was derived from one that was added.
    pub fn matches(&self, entry: &Entry) -> bool {
        let is_derived = entry.from.iter().any(|id| self.has_id(id));
        if is_derived || self.is_repeat(entry) {
            return true;
        }
        match entry.kind {
            // These were stored on purpose.
            Kind::Note | Kind::Passage | Kind::Term => false,
            Kind::Answer => self.are_in_answer(&entry.text),
            _ => self.has_whole_text(&word_hashes(&entry.text)),
        }
    }

    /// An agent's answer may cite an entry by its id, or use only some of its words.
    fn are_in_answer(&self, text: &str) -> bool {
        let mut tokens = text.split(|letter: char| !letter.is_alphanumeric());
        if tokens.any(|token| token.len() >= ENTRY_ID_BYTES && self.has_id(token)) {
            return true;
        }
        let words = word_hashes(text);
        if self.has_whole_text(&words) {
            return true;
        }
        self.runs.iter().enumerate().any(|(length, runs)| {
            !runs.is_empty()
                && words
                    .windows(length)
                    .any(|run| runs.contains(&run_hash(run)))
        })
    }

    /// For an episode or a rule, which goes by losing the entries that it sums up.
    pub(super) fn add_sources(&mut self, summary: &Entry) {
        self.add_id(&summary.id);
        self.ids.extend(summary.from.iter().cloned());
    }

    pub(super) fn add_id(&mut self, id: &str) {
        self.ids.insert(id.to_owned());
    }

    pub(super) fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    fn is_repeat(&self, entry: &Entry) -> bool {
        // The first test spares hashing the entry.
        !self.fingerprints.is_empty() && self.fingerprints.contains(&entry.fingerprint())
    }

    /// Whether all words of an added entry stand among `words`, in a row.
    fn has_whole_text(&self, words: &[u64]) -> bool {
        (0..words.len()).any(|first| {
            start_hashes(&words[first..])
                .take_while(|start| self.starts.contains(start))
                .any(|start| self.whole_texts.contains(&start))
        })
    }
}

/// The hashes of the first word, of the first two, and so on.
fn start_hashes(words: &[u64]) -> impl Iterator<Item = u64> {
    words.iter().scan(0, |start, &word| {
        *start = run_hash(&[*start, word]);
        Some(*start)
    })
}

/// Case and punctuation are ignored. In scripts without spaces, each character counts as a word.
fn word_hashes(text: &str) -> Vec<u64> {
    text.to_lowercase()
        .split(|letter: char| !letter.is_alphanumeric())
        .flat_map(|word| word.split_inclusive(is_unspaced))
        .map(hash)
        .collect()
}

fn run_hash(words: &[u64]) -> u64 {
    xxh3_64(bytemuck::cast_slice(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(kind: Kind, text: &str) -> Entry {
        Entry {
            kind,
            text: text.to_owned(),
            ..Entry::default()
        }
    }

    #[test]
    fn a_plain_word_is_quoted_only_if_it_was_singled_out() {
        let turn = entry(Kind::Prompt, "run pnpm install on gate 4711");
        let is_quoted = |add: fn(&mut Quotes, &Entry), note: &str| {
            let mut quotes = Quotes::default();
            add(&mut quotes, &entry(Kind::Note, note));
            quotes.matches(&turn)
        };
        assert!(!is_quoted(Quotes::add, "pnpm"));
        assert!(is_quoted(Quotes::add, "gate 4711"));
        assert!(is_quoted(Quotes::add_short_note, "pnpm"));
    }
}
