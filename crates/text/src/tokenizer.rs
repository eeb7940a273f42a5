//! The tokenizer that entries and queries share.
//!
//! It stems English, splits identifiers and also keeps them whole, and takes scripts without
//! spaces in overlapping pairs. A term is stored as a hash.

use foreword_base::hash::hash;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// Longer words are encoded data.
const MAX_WORD_BYTES: usize = 80;

const STOP_WORDS: &str = " a about after again all also am an and any are aren as at be because \
    been before being both but by can cannot could couldn d did didn do does doesn doing don during \
    each for from had has hasn have haven having he her here hers herself him himself his how i if \
    in into is isn it its itself just ll m me might more most much my myself no nor not now of off \
    oh on once only or other our ours out over own re s same shall she should so some such t than \
    that the their theirs them themselves then there these they this those through to too until \
    up us ve very was wasn we were what when where which while who whom whose why will with \
    would you your yours ";

/// Words that frame a request or a question, and say little of what it is about.
const WEAK_WORDS: &str = " ahead add ago already always another anything change check code come \
    continue decide done explain file fine fix get give go good great happen help hello hi keep \
    kind know last let like likely look make many mention need never new next ok okay one please \
    proceed really recently remember remind right run say see show something sound still sure take \
    tell thank thing think time try type update use want way well work write yeah yes ";

/// The past tenses that no stemmer finds.
const IRREGULAR: &str = " ate:eat became:become began:begin begun:begin bought:buy broke:break \
    broken:break brought:bring built:build came:come caught:catch children:child chose:choose \
    chosen:choose drew:draw drawn:draw drove:drive fell:fall felt:feel flew:fly forgot:forget \
    found:find froze:freeze gave:give given:give gone:go got:get grew:grow heard:hear held:hold \
    hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know learnt:learn \
    led:lead lost:lose made:make meant:mean met:meet paid:pay people:person ran:run said:say \
    sang:sing saw:see seen:see sent:send shot:shoot sold:sell spent:spend spoke:speak \
    taken:take taught:teach thought:think threw:throw thrown:throw told:tell took:take \
    went:go won:win wore:wear written:write wrote:write ";

/// What a term is worth to a query, before its rarity counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// A single character of a longer run. A query does not ask for it.
    Letter,
    Weak,
    /// One of several terms from one word.
    Part,
    Word,
    /// A whole identifier such as `load_cart`.
    Identifier,
}

pub struct Tokenizer {
    stemmer: Stemmer,
    known: FxHashMap<String, Option<(u64, bool)>>,
    weak: Vec<u64>,
}

impl Default for Tokenizer {
    fn default() -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let weak = WEAK_WORDS
            .split_whitespace()
            .map(|word| hash(&stemmer.stem(word)))
            .collect();
        Self {
            stemmer,
            known: FxHashMap::default(),
            weak,
        }
    }
}

impl Tokenizer {
    pub fn terms(&mut self, text: &str, found: &mut impl FnMut(u64, Class)) {
        let folded;
        let text = match text.is_ascii() {
            true => text,
            false => {
                let is_accent = |it: &char| ('\u{300}'..='\u{36f}').contains(it);
                folded = text
                    .nfkd()
                    .filter(|it| !is_accent(it))
                    .nfc()
                    .collect::<String>();
                &folded
            }
        };
        for mut rest in text.split(|it: char| !it.is_alphanumeric() && it != '_') {
            while let Some(first) = rest.chars().next() {
                let end = rest.find(|it| is_unspaced(it) != is_unspaced(first));
                let run;
                (run, rest) = rest.split_at(end.unwrap_or(rest.len()));
                match is_unspaced(first) {
                    true => pairs(run, found),
                    false if run.len() <= MAX_WORD_BYTES => self.word(run, found),
                    false => {}
                }
            }
        }
    }

    /// The words of a label or a question, in order, whatever their case.
    pub fn phrase(&mut self, text: &str) -> Vec<u64> {
        let mut words = Vec::new();
        self.terms(&text.to_lowercase(), &mut |term, class| {
            words.extend((!matches!(class, Class::Letter | Class::Identifier)).then_some(term));
        });
        words
    }

    fn word(&mut self, word: &str, found: &mut impl FnMut(u64, Class)) {
        let parts = parts(word);
        let class = if parts.len() > 1 {
            Class::Part
        } else {
            Class::Word
        };
        for part in &parts {
            if let Some((term, is_weak)) = self.term(part) {
                found(term, if is_weak { Class::Weak } else { class });
            }
        }
        // `loadCart`, `load_cart` and `loadcart` are one term.
        if parts.len() > 1 {
            self.term(&parts.concat())
                .into_iter()
                .for_each(|it| found(it.0, Class::Identifier));
        }
    }

    fn term(&mut self, word: &str) -> Option<(u64, bool)> {
        if let Some(known) = self.known.get(word) {
            return *known;
        }
        let lower = word.to_lowercase();
        let term = (!STOP_WORDS.contains(&format!(" {lower} "))).then(|| {
            let regular = IRREGULAR.split_once(&format!(" {lower}:"));
            let regular = regular.and_then(|(_, rest)| rest.split(' ').next());
            let term = hash(&self.stemmer.stem(regular.unwrap_or(&lower)));
            (term, self.weak.contains(&term))
        });
        self.known.insert(word.to_owned(), term);
        term
    }
}

pub fn phrase_key(words: &[u64]) -> u64 {
    words.iter().fold(hash("phrase"), |key, word| {
        xxhash_rust::xxh3::xxh3_64_with_seed(&word.to_le_bytes(), key)
    })
}

/// `HTTPServer_v2` is `HTTP`, `Server` and `v2`.
pub fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::with_capacity(1);
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let (bytes, mut start) = (piece.as_bytes(), 0);
        for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
            let starts_word = || {
                bytes[at + 1..]
                    .iter()
                    .take_while(|it| it.is_ascii_lowercase())
                    .count()
                    > 1
            };
            if bytes[at - 1].is_ascii_lowercase() || starts_word() {
                parts.push(&piece[start..at]);
                start = at;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

fn pairs(run: &str, found: &mut impl FnMut(u64, Class)) {
    // Japanese writes its grammar in hiragana.
    let is_grammar = |it: char| {
        ('\u{3040}'..='\u{309f}').contains(&it) || "的了是吗呢在我们你这那什么怎哪".contains(it)
    };
    let letters: Vec<_> = run.char_indices().collect();
    for (place, &(at, letter)) in letters.iter().enumerate() {
        let end = at + letter.len_utf8();
        found(
            hash(&run[at..end]),
            if letters.len() == 1 {
                Class::Word
            } else {
                Class::Letter
            },
        );
        if let Some(&(_, next)) = letters.get(place + 1) {
            let class = if is_grammar(letter) || is_grammar(next) {
                Class::Weak
            } else {
                Class::Part
            };
            found(hash(&run[at..end + next.len_utf8()]), class);
        }
    }
}

/// Chinese, Japanese, Korean and Thai.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
        || matches!(letter, '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(text: &str, query: &str) -> bool {
        let (mut tokenizer, mut terms, mut asked) = (Tokenizer::default(), Vec::new(), Vec::new());
        tokenizer.terms(text, &mut |term, _| terms.push(term));
        tokenizer.terms(query, &mut |term, class| {
            asked.extend((class != Class::Letter).then_some(term))
        });
        !asked.is_empty() && asked.iter().all(|term| terms.contains(term))
    }

    #[test]
    fn forms_of_one_word_meet() {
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
        assert!(!finds("the cart", "the") && !finds("连接池", "连池"));
    }
}
