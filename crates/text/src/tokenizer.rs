//! Turns text into terms. Documents and queries must go through the same tokenizer.
//!
//! It stems English, splits identifiers and also keeps them whole, and takes scripts without
//! spaces in overlapping pairs of characters. A term is a hash, and indexes store it, so any change
//! to the terms of a text needs a new version of those indexes.

use crate::english::{IRREGULAR_FORMS, STOP_WORDS, WEAK_WORDS};
use crate::identifier::{Profile, split_identifier};
use foreword_base::hash::hash;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A longer word is encoded data, and gives no term.
const MAX_WORD_BYTES: usize = 80;

static WEAK_TERMS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let stemmer = Stemmer::create(Algorithm::English);
    WEAK_WORDS
        .iter()
        .map(|word| hash(&stemmer.stem(word)))
        .collect()
});

/// Reuse one for many texts: it caches the term of each word that it has seen.
pub struct Tokenizer {
    stemmer: Stemmer,
    /// `None` for a stop word.
    stems: FxHashMap<String, Option<Stem>>,
}

/// What a term is worth to a query before its rarity counts, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TermClass {
    /// A single character of a longer run without spaces. A query should not ask for it.
    Letter,
    /// A word such as `please`, or a pair of characters that holds a particle.
    Weak,
    /// One of several terms from one word.
    Part,
    Word,
    /// A whole identifier such as `load_cart`.
    Identifier,
}

#[derive(Clone, Copy)]
struct Stem {
    term: u64,
    is_weak: bool,
}

impl Default for Tokenizer {
    fn default() -> Self {
        Self {
            stemmer: Stemmer::create(Algorithm::English),
            stems: FxHashMap::default(),
        }
    }
}

impl Tokenizer {
    /// Calls `emit` with each term of `text`, in order and with repeats.
    pub fn for_each_term(&mut self, text: &str, mut emit: impl FnMut(u64, TermClass)) {
        let text = without_accents(text);
        for mut rest in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            // One stretch of letters may mix scripts, as `用Redis做锁` does.
            while let Some(first) = rest.chars().next() {
                let unspaced = is_unspaced(first);
                let end = rest.find(|letter| is_unspaced(letter) != unspaced);
                let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
                if unspaced {
                    emit_pairs(run, &mut emit);
                } else if run.len() <= MAX_WORD_BYTES {
                    self.emit_word(run, &mut emit);
                }
                rest = after;
            }
        }
    }

    /// One term for each word of a phrase, in order, whatever its case. See [`phrase_key`].
    pub fn phrase(&mut self, text: &str) -> Vec<u64> {
        let mut terms = Vec::new();
        self.for_each_term(&text.to_lowercase(), |term, class| {
            if !matches!(class, TermClass::Letter | TermClass::Identifier) {
                terms.push(term);
            }
        });
        terms
    }

    fn emit_word(&mut self, word: &str, emit: &mut impl FnMut(u64, TermClass)) {
        let parts = split_identifier(word, Profile::Prose);
        let is_compound = parts.len() > 1;
        for part in &parts {
            match self.stem(part) {
                None => {}
                Some(stem) if stem.is_weak => emit(stem.term, TermClass::Weak),
                Some(stem) if is_compound => emit(stem.term, TermClass::Part),
                Some(stem) => emit(stem.term, TermClass::Word),
            }
        }

        // `loadCart`, `load_cart` and `loadcart` are one term.
        if is_compound && let Some(stem) = self.stem(&parts.concat()) {
            emit(stem.term, TermClass::Identifier);
        }
    }

    /// `None` for a stop word.
    fn stem(&mut self, word: &str) -> Option<Stem> {
        if let Some(&cached) = self.stems.get(word) {
            return cached;
        }
        let stem = self.stem_uncached(&word.to_lowercase());
        self.stems.insert(word.to_owned(), stem);
        stem
    }

    fn stem_uncached(&self, lower: &str) -> Option<Stem> {
        if STOP_WORDS.contains(&lower) {
            return None;
        }
        let irregular = IRREGULAR_FORMS.iter().find(|(form, _)| *form == lower);
        let base = irregular.map_or(lower, |(_, base)| base);
        let term = hash(&self.stemmer.stem(base));
        Some(Stem {
            term,
            is_weak: WEAK_TERMS.contains(&term),
        })
    }
}

/// One key for a sequence of terms, under which a whole phrase can be indexed and looked up.
pub fn phrase_key(terms: &[u64]) -> u64 {
    let mut key = hash("phrase");
    for term in terms {
        key = xxh3_64_with_seed(&term.to_le_bytes(), key);
    }
    key
}

/// Whether a letter is Chinese, Japanese, Korean or Thai, in which spaces do not mark each word.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
        || matches!(letter, '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

/// Also folds compatibility forms, such as full-width letters, into the usual ones.
fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    text.nfkd()
        .filter(|letter| !is_accent(letter))
        .nfc()
        .collect()
}

/// Emits each character of a run without spaces, and each pair of neighbours.
fn emit_pairs(run: &str, emit: &mut impl FnMut(u64, TermClass)) {
    let letters: Vec<_> = run.char_indices().collect();
    let letter_class = if letters.len() == 1 {
        TermClass::Word
    } else {
        TermClass::Letter
    };

    for (index, &(start, letter)) in letters.iter().enumerate() {
        let end = start + letter.len_utf8();
        emit(hash(&run[start..end]), letter_class);

        let Some(&(_, next)) = letters.get(index + 1) else {
            break;
        };
        let pair = hash(&run[start..end + next.len_utf8()]);
        if is_particle(letter) || is_particle(next) {
            emit(pair, TermClass::Weak);
        } else {
            emit(pair, TermClass::Part);
        }
    }
}

/// Hiragana, in which Japanese writes its grammar, and the commonest Chinese function words.
fn is_particle(letter: char) -> bool {
    ('\u{3040}'..='\u{309f}').contains(&letter) || "的了是吗呢在我们你这那什么怎哪".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<(u64, TermClass)> {
        let mut terms = Vec::new();
        Tokenizer::default().for_each_term(text, |term, class| terms.push((term, class)));
        terms
    }

    fn finds(text: &str, query: &str) -> bool {
        let held: Vec<_> = terms(text).into_iter().map(|(term, _)| term).collect();
        let mut asked = terms(query);
        asked.retain(|(_, class)| *class != TermClass::Letter);
        !asked.is_empty() && asked.iter().all(|(term, _)| held.contains(term))
    }

    #[test]
    fn forms_of_one_word_give_the_same_term() {
        for (text, query) in [
            ("retrying the uploads", "upload retries"),
            ("we chose it", "choose"),
            ("HTTPServer.loadCart", "http server load_cart"),
            ("PostgreSQL", "postgresql"),
            ("Café ＡＰＩ", "cafe api"),
            ("数据库连接池太小", "连接池"),
            ("用Redis做锁", "redis 锁"),
            ("ﾃﾞｰﾀベースの設定", "データベース"),
        ] {
            assert!(finds(text, query), "{text} / {query}");
        }
        assert!(!finds("the cart", "the"));
        assert!(!finds("连接池", "连池"));
    }

    #[test]
    fn an_identifier_gives_its_parts_and_itself() {
        let expected = [
            (hash("pleas"), TermClass::Weak),
            (hash("load"), TermClass::Part),
            (hash("cart"), TermClass::Part),
            (hash("loadcart"), TermClass::Identifier),
            (hash("shop"), TermClass::Word),
        ];
        assert_eq!(terms("Please load_cart in the shop"), expected);
    }

    #[test]
    fn a_phrase_is_known_by_its_words_in_order() {
        let key = |text| phrase_key(&Tokenizer::default().phrase(text));
        assert_eq!(key("Message Queues"), key("message_queue"));
        assert_ne!(key("message queue"), key("queue message"));
    }
}
