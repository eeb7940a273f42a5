//! Stores each name and string of a file once.

use super::ids::TextId;
use super::name::Key;
use bytemuck::{Pod, Zeroable};
use foreword_base::Span;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The texts of a file that is being extracted.
#[derive(Default)]
pub(super) struct TextTable {
    records: Vec<TextRecord>,
    /// All texts, one after another.
    letters: String,
    ids: FxHashMap<Key, TextId>,
}

/// A text as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TextRecord {
    pub key: Key,
    pub letters: Span,
}

impl TextTable {
    pub fn with_capacity(texts: usize) -> Self {
        Self {
            ids: FxHashMap::with_capacity_and_hasher(texts, FxBuildHasher),
            ..Self::default()
        }
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> TextId {
        let key = Key::of(text);
        *self.ids.entry(key).or_insert_with(|| {
            let start = self.letters.len();
            self.letters.push_str(text);
            self.records.push(TextRecord {
                key,
                letters: Span::between(start, self.letters.len()),
            });
            TextId::at(self.records.len() - 1)
        })
    }

    /// The text, which is empty for [`TextId::NONE`].
    #[inline]
    pub fn text(&self, id: TextId) -> &str {
        match self.records.get(id.index()) {
            Some(record) => &self.letters[record.letters.range()],
            None => "",
        }
    }

    /// The key of [`Self::text`].
    #[inline]
    pub fn key(&self, id: TextId) -> Key {
        match self.records.get(id.index()) {
            Some(record) => record.key,
            None => Key::of(""),
        }
    }

    pub fn records(&self) -> &[TextRecord] {
        &self.records
    }

    pub fn letters(&self) -> &str {
        &self.letters
    }
}
