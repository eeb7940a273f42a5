//! Reads one outside index for one search, and keeps what it has read, since each read may be a
//! round trip to a database.

use super::index::ExternalIndex;
use crate::entry::{Entry, Kind};
use crate::recall::seeds::{InvertedIndex, MAX_LINKED, NEIGHBOURS};
use foreword_text::Posting;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub struct IndexReader<'a, I> {
    pub index: &'a mut I,
    /// By key, with an empty list for a key that was asked for in vain.
    lists: FxHashMap<u64, Vec<Posting>>,
    /// By position.
    pub entries: BTreeMap<u32, Entry>,
    /// For a position, that of the turn before it.
    pub follows: FxHashMap<u32, u32>,
}

impl<'a, I: ExternalIndex> IndexReader<'a, I> {
    pub fn new(index: &'a mut I) -> Self {
        Self {
            index,
            lists: FxHashMap::default(),
            entries: BTreeMap::new(),
            follows: FxHashMap::default(),
        }
    }

    /// Reads those of the lists that it lacks.
    pub fn load_lists(&mut self, keys: &[u64]) -> Result<(), I::Error> {
        let mut missing = keys.to_vec();
        missing.retain(|key| !self.lists.contains_key(key));
        missing.sort_unstable();
        missing.dedup();
        if missing.is_empty() {
            return Ok(());
        }
        let mut loaded = self.index.postings(&missing)?.lists;
        for key in missing {
            self.lists.insert(key, loaded.take(key));
        }
        Ok(())
    }

    /// Reads those of the entries that it lacks.
    pub fn load_entries(&mut self, positions: &[u32]) -> Result<(), I::Error> {
        let mut missing = positions.to_vec();
        missing.retain(|position| !self.entries.contains_key(position));
        if !missing.is_empty() {
            self.entries.extend(self.index.entries(&missing)?);
        }
        Ok(())
    }

    /// The last positions in the list of each key.
    pub fn latest_positions(&mut self, keys: &[u64]) -> Result<Vec<u32>, I::Error> {
        self.load_lists(keys)?;
        let latest = keys
            .iter()
            .flat_map(|&key| self.list(key).iter().rev().take(MAX_LINKED));
        Ok(latest.map(|posting| posting.doc()).collect())
    }

    /// Leaves in [`Self::entries`] exactly the seeds, their neighbours in their threads, and the
    /// notes and fixes on the files and symbols of `code_keys`.
    pub fn load_surroundings(&mut self, seeds: &[u32], code_keys: &[u64]) -> Result<(), I::Error> {
        let windows = self.index.windows(seeds, NEIGHBOURS)?;
        for pair in windows.iter().flat_map(|window| window.windows(2)) {
            self.follows.insert(pair[1], pair[0]);
        }

        let mut around = windows.concat();
        let on_same_code = self.latest_positions(code_keys)?;
        self.load_entries(&[&around[..], &on_same_code].concat())?;

        around.sort_unstable();
        self.entries.retain(|position, entry| {
            let is_note = entry.kind == Kind::Note && !entry.is_of_transcript();
            let is_note_or_fix = is_note || entry.kind == Kind::Fix;
            around.binary_search(position).is_ok()
                || (is_note_or_fix && on_same_code.contains(position))
        });
        Ok(())
    }

    /// Empty if it has not been loaded.
    fn list(&self, key: u64) -> &[Posting] {
        self.lists.get(&key).map_or(&[], Vec::as_slice)
    }
}

/// Words and links are in one table.
impl<I: ExternalIndex> InvertedIndex for IndexReader<'_, I> {
    fn number_limit(&self) -> usize {
        self.index.size().positions as usize
    }

    fn doc_count(&self) -> u64 {
        self.index.size().entries
    }

    fn total_length(&self) -> u64 {
        self.index.size().length
    }

    fn words(&self, term: u64) -> &[Posting] {
        self.list(term)
    }

    fn links(&self, key: u64) -> &[Posting] {
        self.list(key)
    }
}
