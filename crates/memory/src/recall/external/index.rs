//! What another store must provide for recall, and the lists that it must keep for that.

use crate::entry::Entry;
use crate::view::keys::kind_key;
use crate::view::{self, SegmentBuilder};
use foreword_text::{Posting, PostingLists};

/// An inverted index in another store.
pub trait ExternalIndex {
    type Error;

    fn size(&self) -> IndexSize;
    /// The lists that [`EntryPostings::of`] gave for these keys, joined in order of position.
    fn postings(&mut self, keys: &[u64]) -> Result<EntryPostings, Self::Error>;
    /// The entries that are still at these positions, each after its position.
    fn entries(&mut self, positions: &[u32]) -> Result<Vec<(u32, Entry)>, Self::Error>;
    /// The positions of the entries with these ids.
    fn positions_of(&mut self, ids: &[&str]) -> Result<Vec<u32>, Self::Error>;
    /// For each position, itself and up to `reach` turns of its thread on either side, in order.
    /// A tool call is no turn, and has only those before it.
    fn windows(&mut self, positions: &[u32], reach: usize) -> Result<Vec<Vec<u32>>, Self::Error>;
}

/// The size of an outside index.
#[derive(Clone, Copy, Default)]
pub struct IndexSize {
    /// One more than the last position.
    pub positions: u32,
    pub entries: u64,
    /// The sum of [`EntryPostings::length`].
    pub length: u64,
}

/// For each key, the positions of the entries that hold it.
#[derive(Default)]
pub struct EntryPostings {
    pub(super) lists: PostingLists,
    /// How many terms the entries have.
    pub length: u64,
}

impl EntryPostings {
    /// Lists of another version must be made again.
    pub const VERSION: i32 = view::VERSION as i32;
    pub const MAX_POSITIONS: u32 = Posting::MAX_DOCS;

    /// Indexes entries, which are in the order of their positions.
    pub fn of(entries: &[(u32, Entry)]) -> Self {
        let mut builder = SegmentBuilder::default();
        for (_, entry) in entries {
            builder.add_entry(entry.clone(), None);
        }
        let length = builder.total_length();

        let mut lists = builder.into_lists();
        lists.renumber(|number| entries[number as usize].0);
        for (position, entry) in entries {
            lists.add(kind_key(entry.kind), *position);
        }
        Self { lists, length }
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.lists.keys()
    }

    /// A list as it is stored. Those of later positions may be appended to it.
    pub fn bytes(&self, key: u64) -> Vec<u8> {
        self.lists.encode(key)
    }

    /// Adds a stored list, whose positions come after those that the key has.
    pub fn append(&mut self, key: u64, bytes: &[u8]) {
        self.lists.append_encoded(key, bytes);
    }

    /// Takes out the positions that `old` lists, and puts in those of `new`.
    pub fn change(&mut self, old: &Self, new: &Self) {
        self.lists.subtract(&old.lists);
        self.lists.merge(&new.lists);
    }
}
