//! Finds and masks the text that is to be forgotten.

use crate::entry::hash;
use crate::notes::PASSAGE_BYTES;
use crate::{Entry, Error, Kind, Result, Store, journal};
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

const MASK: &str = "[forgotten]";

/// Text to look for, whatever its case and line breaks.
pub struct Needle {
    pattern: Regex,
    letters: Vec<char>,
    /// How many letters come before each word.
    word_starts: FxHashSet<usize>,
    /// Where a passage holds only part of the text, by the passage's hash.
    parts: FxHashMap<u64, Vec<Range<usize>>>,
}

/// Some bytes of a passage that spell some letters of the needle.
struct Part<'a> {
    passage: &'a str,
    bytes: Range<usize>,
    from: Cut<'a>,
    to: Cut<'a>,
}

/// A place between passages: how many letters come before it, and the heading that it is under.
type Cut<'a> = (usize, &'a str);

impl Needle {
    pub fn new(text: &str) -> Result<Self> {
        let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        let invalid = |problem: &str| Error::Invalid(format!("the text to match is {problem}"));
        let pattern =
            (!words.is_empty()).then(|| words.join(r"\s+")).ok_or_else(|| invalid("empty"))?;
        let built = RegexBuilder::new(&pattern).case_insensitive(true).size_limit(64 << 20).build();
        let pattern = built.or(Err(invalid("too long; give a part of it")))?;
        let (mut letters, mut word_starts) = (Vec::new(), FxHashSet::default());
        for word in text.split_whitespace() {
            word_starts.insert(letters.len());
            letters.extend(letters_of(word).map(|(_, letter)| letter));
        }
        Ok(Self { pattern, letters, word_starts, parts: FxHashMap::default() })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.pattern.is_match(text)
    }

    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.pattern.replace_all(text, MASK)
    }

    /// The entry with the text masked, if it holds the text or a part that was found.
    pub fn mask(&self, entry: &Entry) -> Option<Entry> {
        let mut masked = entry.clone();
        if let Some(parts) = self.parts.get(&hash(&entry.text)) {
            let whole = self.pattern.find_iter(&entry.text).map(|it| it.range());
            masked.text = without(&entry.text, parts.iter().cloned().chain(whole).collect());
        }
        masked.texts_mut().for_each(|text| *text = self.masked(text).into_owned());
        (masked != *entry).then_some(masked)
    }

    /// Also looks for the text where it runs from one passage of a document into the next.
    pub fn find_parts(&mut self, store: &Store) -> Result<()> {
        let mut documents = FxHashMap::<_, Vec<String>>::default();
        for listed in store.journals()?.iter().filter(|it| !journal::is_session(&it.name)) {
            let entries = store.read(&listed.name)?.entries;
            for passage in entries.into_iter().filter(|it| it.kind == Kind::Passage) {
                documents.entry((passage.project, passage.source)).or_default().push(passage.text);
            }
        }
        for passages in documents.values() {
            for part in self.parts_in(passages) {
                self.parts.entry(hash(part.passage)).or_default().push(part.bytes);
            }
        }
        Ok(())
    }

    /// The ends and starts of passages that join up to the whole text. An updated document's
    /// passages are stored in no order, so any one may follow any other.
    fn parts_in<'a>(&self, passages: &'a [String]) -> Vec<Part<'a>> {
        let mut parts: Vec<_> = passages.iter().flat_map(|it| self.first_parts(it)).collect();
        let mut reached: BTreeSet<_> = parts.iter().map(|it| it.to).collect();
        while let Some(from) = reached.pop_first().filter(|it| it.0 < self.letters.len()) {
            for part in passages.iter().flat_map(|it| self.next_parts(it, from)) {
                reached.insert(part.to);
                parts.push(part);
            }
        }
        // Going backwards, keep those that lead to the end.
        let mut leads_to_end = FxHashSet::default();
        parts.reverse();
        parts.retain(|part| {
            let is_kept = part.to.0 == self.letters.len() || leads_to_end.contains(&part.to);
            leads_to_end.extend(is_kept.then_some(part.from));
            is_kept
        });
        parts
    }

    fn first_parts<'a>(&self, passage: &'a str) -> Vec<Part<'a>> {
        let (places, letters): (Vec<_>, Vec<_>) = letters_of(passage).unzip();
        let part = |count: usize| {
            let at = letters.len() - count;
            let (bytes, to) = (places[at]..passage.len(), (count, heading_of(passage)));
            (letters[at..] == self.letters[..count] && self.may_end(passage, count))
                .then_some(Part { passage, bytes, from: (0, ""), to })
        };
        (1..self.letters.len().min(letters.len() + 1)).filter_map(part).collect()
    }

    fn next_parts<'a>(&self, passage: &'a str, from: Cut<'a>) -> impl Iterator<Item = Part<'a>> {
        // Each passage of a section repeats its heading.
        let heading = heading_of(passage);
        let repeated = (heading == from.1 && !heading.is_empty()).then_some(heading.len());
        [0].into_iter().chain(repeated).filter_map(move |start| {
            let mut held = letters_of(&passage[start..]).peekable();
            let mut count = from.0;
            while held.next_if(|(_, letter)| self.letters.get(count) == Some(letter)).is_some() {
                count += 1;
            }
            let rest = held.next().map(|(at, _)| start + at);
            let goes_on = rest.is_none() && count > from.0 && self.may_end(passage, count);
            let bytes = start..passage[..rest.unwrap_or(passage.len())].trim_end().len();
            (goes_on || count == self.letters.len()).then_some(Part {
                passage,
                bytes,
                from,
                to: (count, heading),
            })
        })
    }

    /// A passage ends within a word only if it is full, or after a full stop that takes no space.
    fn may_end(&self, passage: &str, letters: usize) -> bool {
        self.word_starts.contains(&letters)
            || passage.len() + char::MAX_LEN_UTF8 > PASSAGE_BYTES
            || passage.ends_with('。')
    }
}

impl Entry {
    pub fn is_masked(&self) -> bool {
        self.clone().texts_mut().any(|text| text.contains(MASK))
    }
}

/// With its line break, or empty.
fn heading_of(passage: &str) -> &str {
    passage.split_inclusive('\n').next().filter(|it| it.starts_with('#')).unwrap_or_default()
}

/// All but the white space, in lower case, each with its place.
fn letters_of(text: &str) -> impl Iterator<Item = (usize, char)> {
    let letters = text.char_indices().filter(|(_, letter)| !letter.is_whitespace());
    letters.map(|(at, letter)| (at, letter.to_lowercase().next().unwrap_or(letter)))
}

/// The text with a mask for each of the ranges, which may overlap.
fn without(text: &str, mut ranges: Vec<Range<usize>>) -> String {
    ranges.sort_by_key(|range| range.start);
    let (mut masked, mut done) = (String::new(), 0);
    for range in ranges {
        if range.start >= done {
            masked.extend([&text[done..range.start], MASK]);
        }
        done = done.max(range.end);
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_run_of_a_documents_words_is_found_whole_or_in_parts() {
        let words: Vec<_> = (0..700).map(|it| format!("Wörd{it}é")).collect();
        let (first, second) = words.split_at(400);
        let text = format!("# One\n{}\n# Two\n{}", first.join(" "), second.join("\n"));
        let mut passages = crate::notes::passages(&text);
        passages.reverse();
        let words: Vec<_> = text.split_whitespace().collect();
        for length in [2, 7, 250] {
            for run in words.windows(length).step_by(length / 2) {
                let needle = Needle::new(&run.join(" ").to_uppercase()).unwrap();
                let parts = needle.parts_in(&passages);
                let found: Vec<_> =
                    parts.iter().rev().map(|it| &it.passage[it.bytes.clone()]).collect();
                let is_whole = passages.iter().any(|it| needle.is_in(it));
                let is_in_parts = found.join(" ").split_whitespace().eq(run.iter().copied());
                assert!(is_whole || is_in_parts || run.contains(&"#"), "{run:?}: {found:?}");
                assert!(is_whole || needle.is_in(&found.join(" ")), "{run:?}: {found:?}");
            }
        }
    }
}
