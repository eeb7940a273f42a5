//! Finds and masks the text that is to be forgotten.

use crate::notes::PASSAGE_BYTES;
use crate::{Entry, Error, Kind, Result, Store, journal};
use foreword_base::hash::hash;
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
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
    passage: &'a Entry,
    bytes: Range<usize>,
    /// How many letters are spelt at its end.
    count: usize,
    /// The index of the part that it goes on from.
    before: Option<usize>,
}

impl Needle {
    pub fn new(text: &str) -> Result<Self> {
        let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        let invalid = |problem: &str| Error::Invalid(format!("the text to match is {problem}"));
        let pattern = (!words.is_empty())
            .then(|| words.join(r"\s+"))
            .ok_or_else(|| invalid("empty"))?;
        let built = RegexBuilder::new(&pattern)
            .case_insensitive(true)
            .size_limit(64 << 20)
            .build();
        let pattern = built.or(Err(invalid("too long; give a part of it")))?;
        let (mut letters, mut word_starts) = (Vec::new(), FxHashSet::default());
        for word in text.split_whitespace() {
            word_starts.insert(letters.len());
            letters.extend(letters_of(word).map(|(_, letter)| letter));
        }
        Ok(Self {
            pattern,
            letters,
            word_starts,
            parts: FxHashMap::default(),
        })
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
        masked
            .texts_mut()
            .for_each(|text| *text = self.masked(text).into_owned());
        (masked != *entry).then_some(masked)
    }

    /// Also looks for the text where it runs from one passage of a document into the next.
    pub fn find_parts(&mut self, store: &Store) -> Result<()> {
        let mut passages = Vec::new();
        for listed in store
            .journals()?
            .iter()
            .filter(|it| !journal::is_session(&it.name))
        {
            // An earlier version may follow a passage that has since been replaced.
            let content = store.read(&listed.name)?;
            let entries = content.entries.into_iter().chain(content.outdated);
            passages.extend(entries.filter(|it| it.kind == Kind::Passage));
        }
        for (text, bytes) in self.parts_in(&passages) {
            self.parts.entry(hash(text)).or_default().push(bytes);
        }
        Ok(())
    }

    /// The ends and starts of passages that join up to the whole text, the last first.
    fn parts_in<'a>(&self, passages: &'a [Entry]) -> Vec<(&'a str, Range<usize>)> {
        let mut followers = FxHashMap::<&str, Vec<&Entry>>::default();
        passages
            .iter()
            .for_each(|it| followers.entry(&it.follows).or_default().push(it));
        let mut parts: Vec<_> = passages
            .iter()
            .flat_map(|it| self.first_parts(it))
            .collect();
        let (mut found, mut seen, mut index) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&Part { passage, count, .. }) = parts.get(index) {
            if count == self.letters.len() {
                let chain = std::iter::successors(Some(index), |&it| parts[it].before);
                found.extend(chain.map(|it| (&*parts[it].passage.text, parts[it].bytes.clone())));
            } else if seen.insert((&passage.id, count)) {
                for &next in followers.get(&*passage.id).into_iter().flatten() {
                    // Each passage of a section repeats its heading.
                    let heading = next.text.split_inclusive('\n').next().unwrap_or_default();
                    let is_repeated = heading.starts_with('#') && passage.text.contains(heading);
                    for start in [0].into_iter().chain(is_repeated.then_some(heading.len())) {
                        let part = self.next_part(next, start, count);
                        parts.extend(part.map(|it| Part {
                            before: Some(index),
                            ..it
                        }));
                    }
                }
            }
            index += 1;
        }
        found
    }

    fn first_parts<'a>(&self, passage: &'a Entry) -> Vec<Part<'a>> {
        let text = &passage.text;
        let (places, letters): (Vec<_>, Vec<_>) = letters_of(text).unzip();
        let part = |count: usize| {
            let at = letters.len() - count;
            (letters[at..] == self.letters[..count] && self.may_end(text, count)).then_some(Part {
                passage,
                bytes: places[at]..text.len(),
                count,
                before: None,
            })
        };
        (1..self.letters.len().min(letters.len() + 1))
            .filter_map(part)
            .collect()
    }

    /// The bytes from `start` on, if they go on from `spelt` letters to the end of either text.
    fn next_part<'a>(&self, passage: &'a Entry, start: usize, spelt: usize) -> Option<Part<'a>> {
        let text = &passage.text;
        let (mut held, mut count) = (letters_of(&text[start..]).peekable(), spelt);
        while held
            .next_if(|(_, letter)| self.letters.get(count) == Some(letter))
            .is_some()
        {
            count += 1;
        }
        let rest = held.next().map(|(at, _)| start + at);
        let goes_on = rest.is_none() && count > spelt && self.may_end(text, count);
        let bytes = start..text[..rest.unwrap_or(text.len())].trim_end().len();
        let part = Part {
            passage,
            bytes,
            count,
            before: None,
        };
        (goes_on || count == self.letters.len()).then_some(part)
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

/// All but the white space, in lower case, each with its place.
fn letters_of(text: &str) -> impl Iterator<Item = (usize, char)> {
    let letters = text
        .char_indices()
        .filter(|(_, letter)| !letter.is_whitespace());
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

    fn passages(text: &str) -> Vec<Entry> {
        let entry = |(at, text): (usize, String)| Entry {
            id: (at + 1).to_string(),
            follows: at.to_string(),
            text,
            ..Entry::default()
        };
        crate::notes::passages(text)
            .into_iter()
            .enumerate()
            .map(entry)
            .collect()
    }

    #[test]
    fn every_run_of_a_documents_words_is_found_whole_or_in_parts() {
        let words: Vec<_> = (0..700).map(|it| format!("Wörd{it}é")).collect();
        let (first, second) = (words[..400].join(" "), words[400..].join("\n"));
        let text = format!("# One\n## Two\n{first}\n# A\n# B\n# C\n# D\n{second}");
        let (passages, words) = (passages(&text), Vec::from_iter(text.split_whitespace()));
        for length in [3, 7, 250] {
            for run in words
                .windows(length)
                .step_by(length / 2)
                .map(|it| it.join(" "))
            {
                let needle = Needle::new(&run.to_uppercase()).unwrap();
                let parts = needle.parts_in(&passages).into_iter().rev();
                let found: Vec<_> = parts
                    .flat_map(|(text, it)| text[it].split_whitespace())
                    .collect();
                let is_whole = passages.iter().any(|it| needle.is_in(&it.text));
                assert!(
                    found.join(" ") == run || is_whole && found.is_empty(),
                    "{run}: {found:?}"
                );
            }
        }
    }

    #[test]
    fn only_neighbours_join() {
        let passages = passages("tests before each run\n# A\nkeys for the API\n# B\nrun tests");
        for text in ["run tests", "api keys", "run # B"] {
            assert_eq!(Needle::new(text).unwrap().parts_in(&passages), [], "{text}");
        }
    }
}
