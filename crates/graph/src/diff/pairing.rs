//! Matches the things of an old snapshot with those of a new one.

use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::hash::Hash;

/// One thing as it was and as it is.
#[derive(Clone, Copy)]
pub(crate) struct Pair<T> {
    pub old: T,
    pub new: T,
}

/// What only the new snapshot has, and what only the old one has.
pub(crate) struct Unpaired<T> {
    pub added: Vec<T>,
    pub removed: Vec<T>,
}

impl<T> Default for Unpaired<T> {
    fn default() -> Self {
        Self {
            added: Vec::new(),
            removed: Vec::new(),
        }
    }
}

impl<T: Copy> Unpaired<T> {
    /// The values whose key only one of the maps has, in the order of their keys.
    pub fn between<K: Ord>(old: &BTreeMap<K, T>, new: &BTreeMap<K, T>) -> Self {
        let only_in = |these: &BTreeMap<K, T>, others: &BTreeMap<K, T>| {
            let entries = these.iter().filter(|(key, _)| !others.contains_key(key));
            entries.map(|(_, &value)| value).collect()
        };
        Self {
            added: only_in(new, old),
            removed: only_in(old, new),
        }
    }

    /// Takes out, as pairs, the entries whose key stands exactly once in each list. An entry
    /// without a key stays.
    pub fn take_pairs<K: Hash + Eq>(&mut self, key_of: impl Fn(T) -> Option<K>) -> Vec<Pair<T>> {
        let mut by_key = FxHashMap::<K, Self>::default();
        for &entry in &self.removed {
            if let Some(key) = key_of(entry) {
                by_key.entry(key).or_default().removed.push(entry);
            }
        }
        for &entry in &self.added {
            if let Some(key) = key_of(entry) {
                by_key.entry(key).or_default().added.push(entry);
            }
        }

        let pair_of = |entry: T| {
            let alike = &by_key[&key_of(entry)?];
            match (&alike.removed[..], &alike.added[..]) {
                (&[old], &[new]) => Some(Pair { old, new }),
                _ => None,
            }
        };
        let pairs = self
            .removed
            .iter()
            .filter_map(|&entry| pair_of(entry))
            .collect();
        self.removed.retain(|&entry| pair_of(entry).is_none());
        self.added.retain(|&entry| pair_of(entry).is_none());
        pairs
    }
}
