//! What another store must provide for recall, and the lists that it must keep for that.

use crate::entry::Entry;
use crate::view::keys::kind_key;
use crate::view::{self, SegmentBuilder};
use foreword_text::{Posting, PostingLists};

/// An inverted index in another store.
pub trait Outside {
    type Error;

    fn size(&self) -> Size;
    /// The lists that [`Postings::of`] gave for these keys, joined in the order of their places.
    fn postings(&mut self, keys: &[u64]) -> Result<Postings, Self::Error>;
    /// The entries that are still at these places, each after its place.
    fn entries(&mut self, places: &[u32]) -> Result<Vec<(u32, Entry)>, Self::Error>;
    /// The places of the entries with these ids.
    fn places_of(&mut self, ids: &[&str]) -> Result<Vec<u32>, Self::Error>;
    /// For each place, itself and up to `reach` turns of its thread on either side, in order.
    /// A tool call is no turn, and has only those before it.
    fn windows(&mut self, places: &[u32], reach: usize) -> Result<Vec<Vec<u32>>, Self::Error>;
}

/// The size of an outside index.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// One more than the last place.
    pub places: u32,
    pub entries: u64,
    /// The sum of [`Postings::length`].
    pub length: u64,
}

/// For each key, the places of the entries that hold it.
#[derive(Default)]
pub struct Postings {
    pub(super) lists: PostingLists,
    /// How many terms the entries have.
    pub length: u64,
}

impl Postings {
    /// Lists of another version must be made again.
    pub const VERSION: i32 = view::VERSION as i32;
    pub const MAX_PLACES: u32 = Posting::MAX_DOCS;

    /// Indexes entries, which are in the order of their places.
    pub fn of(entries: &[(u32, Entry)]) -> Self {
        let mut builder = SegmentBuilder::default();
        for (_, entry) in entries {
            builder.add_entry(entry.clone(), None);
        }
        let length = builder.total_length();

        let mut lists = builder.into_lists();
        lists.renumber(|number| entries[number as usize].0);
        for (place, entry) in entries {
            lists.add(kind_key(entry.kind), *place);
        }
        Self { lists, length }
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.lists.keys()
    }

    /// A list as it is stored. Those of later places may be appended to it.
    pub fn bytes(&self, key: u64) -> Vec<u8> {
        self.lists.encode(key)
    }

    /// Adds a stored list, whose places come after those that the key has.
    pub fn append(&mut self, key: u64, bytes: &[u8]) {
        self.lists.append_encoded(key, bytes);
    }

    /// Takes out the places that `old` lists, and puts in those of `new`.
    pub fn change(&mut self, old: &Self, new: &Self) {
        self.lists.subtract(&old.lists);
        self.lists.merge(&new.lists);
    }
}
