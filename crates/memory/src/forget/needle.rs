//! Finds and masks the text that is to be forgotten.

use super::straddling::Spelling;
use crate::entry::{Entry, Kind};
use crate::error::{Error, Result};
use crate::journal;
use crate::store::Store;
use foreword_base::hash::hash;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;

const MASK: &str = "[forgotten]";
const MAX_PATTERN_BYTES: usize = 64 << 20;

/// Text to look for, whatever its case and line breaks.
pub struct Needle {
    pattern: Regex,
    spelling: Spelling,
    /// Where a passage holds only part of the text, by the hash of the passage's text.
    parts: FxHashMap<u64, Vec<Range<usize>>>,
}

impl Needle {
    pub fn new(text: &str) -> Result<Self> {
        let invalid = |problem: &str| Error::Invalid(format!("the text to match is {problem}"));
        let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        if words.is_empty() {
            return Err(invalid("empty"));
        }
        let pattern = RegexBuilder::new(&words.join(r"\s+"))
            .case_insensitive(true)
            .size_limit(MAX_PATTERN_BYTES)
            .build()
            .map_err(|_| invalid("too long; give a part of it"))?;
        Ok(Self {
            pattern,
            spelling: Spelling::new(text),
            parts: FxHashMap::default(),
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.pattern.is_match(text)
    }

    /// The text with `[forgotten]` for each match.
    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.pattern.replace_all(text, MASK)
    }

    /// The entry with the text masked, if it holds the text, or a part that
    /// [`Self::find_parts`] has found.
    pub fn mask(&self, entry: &Entry) -> Option<Entry> {
        let mut masked = entry.clone();
        if let Some(parts) = self.parts.get(&hash(&entry.text)) {
            let mut ranges = parts.clone();
            ranges.extend(
                self.pattern
                    .find_iter(&entry.text)
                    .map(|found| found.range()),
            );
            masked.text = mask_ranges(&entry.text, ranges);
        }
        for text in masked.texts_mut() {
            *text = self.masked(text).into_owned();
        }
        (masked != *entry).then_some(masked)
    }

    /// Also looks for the text where it runs from one passage of a document into the next.
    pub fn find_parts(&mut self, store: &Store) -> Result<()> {
        let mut passages = Vec::new();
        for file in store.journals_where(|name| !journal::is_session(name))? {
            let content = store.read(&file.name)?;
            // An earlier version may follow a passage that has since been replaced.
            let entries = content.entries.into_iter().chain(content.outdated);
            passages.extend(entries.filter(|entry| entry.kind == Kind::Passage));
        }
        for (text, range) in self.spelling.parts_in(&passages) {
            self.parts.entry(hash(text)).or_default().push(range);
        }
        Ok(())
    }
}

impl Entry {
    /// Whether some of its text has been forgotten.
    pub fn is_masked(&self) -> bool {
        self.clone().texts_mut().any(|text| text.contains(MASK))
    }
}

/// The text with a mask for each of the ranges. Those that overlap get one mask together.
fn mask_ranges(text: &str, mut ranges: Vec<Range<usize>>) -> String {
    ranges.sort_by_key(|range| range.start);
    let mut masked = String::new();
    let mut done = 0;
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
    use crate::passages::split_into_passages;

    fn passages(document: &str) -> Vec<Entry> {
        let entry = |(index, text): (usize, String)| Entry {
            id: (index + 1).to_string(),
            follows: index.to_string(),
            text,
            ..Entry::default()
        };
        split_into_passages(document)
            .into_iter()
            .enumerate()
            .map(entry)
            .collect()
    }

    #[test]
    fn every_run_of_a_documents_words_is_found_whole_or_in_parts() {
        let filler: Vec<_> = (0..700).map(|number| format!("Wörd{number}é")).collect();
        let first = filler[..400].join(" ");
        let second = filler[400..].join("\n");
        let document = format!("# One\n## Two\n{first}\n# A\n# B\n# C\n# D\n{second}");
        let passages = passages(&document);
        let words: Vec<_> = document.split_whitespace().collect();

        for length in [3, 7, 250] {
            for run in words.windows(length).step_by(length / 2) {
                let run = run.join(" ");
                let needle = Needle::new(&run.to_uppercase()).unwrap();
                let parts = needle.spelling.parts_in(&passages).into_iter().rev();
                let found: Vec<_> = parts
                    .flat_map(|(text, range)| text[range].split_whitespace())
                    .collect();
                let is_whole = passages.iter().any(|passage| needle.is_in(&passage.text));
                assert!(
                    found.join(" ") == run || (is_whole && found.is_empty()),
                    "{run}: {found:?}"
                );
            }
        }
    }

    #[test]
    fn only_neighbouring_passages_join() {
        let passages = passages("tests before each run\n# A\nkeys for the API\n# B\nrun tests");
        for text in ["run tests", "api keys", "run # B"] {
            assert_eq!(Spelling::new(text).parts_in(&passages), [], "{text}");
        }
    }
}
