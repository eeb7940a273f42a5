//! Finds text that runs from one passage of a document into the next, so that no passage holds all
//! of it. Splitting drops white space, so only the other characters, the *letters*, are compared.

use crate::entry::Entry;
use crate::passages::PASSAGE_BYTES;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The text that is looked for.
pub struct Spelling {
    /// In lower case.
    letters: Vec<char>,
    /// For each word, how many letters come before it.
    word_starts: FxHashSet<usize>,
}

/// Some bytes of a passage that spell some letters of the text.
struct Part<'a> {
    passage: &'a Entry,
    bytes: Range<usize>,
    /// How many letters it and the parts before it spell.
    spelt: usize,
    /// The index of the part that it continues.
    previous: Option<usize>,
}

impl Spelling {
    pub fn new(text: &str) -> Self {
        let mut letters = Vec::new();
        let mut word_starts = FxHashSet::default();
        for word in text.split_whitespace() {
            word_starts.insert(letters.len());
            letters.extend(letters_of(word).map(|(_, letter)| letter));
        }
        Self {
            letters,
            word_starts,
        }
    }

    /// The ends and starts of passages that join up to the whole text, each as the passage's text
    /// and a range in it. The parts of one match come last first.
    pub fn parts_in<'a>(&self, passages: &'a [Entry]) -> Vec<(&'a str, Range<usize>)> {
        let mut followers = FxHashMap::<&str, Vec<&Entry>>::default();
        for passage in passages {
            followers.entry(&passage.follows).or_default().push(passage);
        }

        // A breadth-first search, in which `parts` is also the queue.
        let mut parts: Vec<_> = passages
            .iter()
            .flat_map(|passage| self.first_parts(passage))
            .collect();
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut index = 0;
        while let Some(&Part { passage, spelt, .. }) = parts.get(index) {
            if spelt == self.letters.len() {
                let chain =
                    std::iter::successors(Some(&parts[index]), |part| Some(&parts[part.previous?]));
                found.extend(chain.map(|part| (part.passage.text.as_str(), part.bytes.clone())));
            } else if seen.insert((&passage.id, spelt)) {
                for &next in followers.get(&*passage.id).into_iter().flatten() {
                    parts.extend(self.next_part(next, 0, spelt, index));
                    if let Some(heading) = repeated_heading(passage, next) {
                        parts.extend(self.next_part(next, heading.len(), spelt, index));
                    }
                }
            }
            index += 1;
        }
        found
    }

    /// Each end of the passage that spells a start of the text, but not all of it.
    fn first_parts<'a>(&self, passage: &'a Entry) -> Vec<Part<'a>> {
        let text = &passage.text;
        let (offsets, letters): (Vec<_>, Vec<_>) = letters_of(text).unzip();
        let mut parts = Vec::new();
        for spelt in 1..self.letters.len().min(letters.len() + 1) {
            let first = letters.len() - spelt;
            if letters[first..] == self.letters[..spelt] && self.may_end_after(spelt, text) {
                let bytes = offsets[first]..text.len();
                parts.push(Part {
                    passage,
                    bytes,
                    spelt,
                    previous: None,
                });
            }
        }
        parts
    }

    /// The passage from `start` on, if it continues the text after `spelt_before` letters, up to
    /// the end of the text or of the passage.
    fn next_part<'a>(
        &self,
        passage: &'a Entry,
        start: usize,
        spelt_before: usize,
        previous: usize,
    ) -> Option<Part<'a>> {
        let text = &passage.text;
        let mut spelt = spelt_before;
        let mut end = text.len();
        for (offset, letter) in letters_of(&text[start..]) {
            if self.letters.get(spelt) != Some(&letter) {
                end = start + offset;
                break;
            }
            spelt += 1;
        }

        let completes_text = spelt == self.letters.len();
        let fills_passage =
            end == text.len() && spelt > spelt_before && self.may_end_after(spelt, text);
        if !completes_text && !fills_passage {
            return None;
        }
        let bytes = start..text[..end].trim_end().len();
        Some(Part {
            passage,
            bytes,
            spelt,
            previous: Some(previous),
        })
    }

    /// Whether this passage can have been cut after `spelt` letters of the text. One is cut within
    /// a word only if it is full, or after a full stop that takes no space.
    fn may_end_after(&self, spelt: usize, passage: &str) -> bool {
        self.word_starts.contains(&spelt)
            || passage.len() + char::MAX_LEN_UTF8 > PASSAGE_BYTES
            || passage.ends_with('。')
    }
}

/// The first line of `next`, if it only repeats a heading of the passage before, as each passage of
/// a section does.
fn repeated_heading<'a>(passage: &Entry, next: &'a Entry) -> Option<&'a str> {
    let first_line = next.text.split_inclusive('\n').next()?;
    (first_line.starts_with('#') && passage.text.contains(first_line)).then_some(first_line)
}

/// All characters but white space, in lower case, each after its offset.
fn letters_of(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices()
        .filter(|(_, letter)| !letter.is_whitespace())
        .map(|(offset, letter)| (offset, letter.to_lowercase().next().unwrap_or(letter)))
}
