//! The facts already extracted for one repository, by content. Each run adds one pack.

use super::pack::Pack;
use crate::listing::{self, Hash};
use foreword_grammars::{Language, Strings};
use foreword_graph::facts::Facts;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, io};

/// Beyond this many, packs are merged.
const MAX_PACKS: usize = 12;

#[derive(Default)]
pub struct FactCache {
    /// The largest first.
    packs: Vec<(PathBuf, Pack)>,
    damaged: AtomicBool,
}

/// The same bytes give other facts in another language, and in a sensitive file.
pub fn key_of(language: Language, strings: Strings, mut content: Hash) -> Hash {
    let key = language.key().0 ^ strings as u64;
    content
        .iter_mut()
        .zip(key.to_le_bytes())
        .for_each(|(byte, key)| *byte ^= key);
    content
}

impl FactCache {
    /// Opens the packs with this label, and removes the others, which no one will ask for again.
    pub fn open(folder: &Path, label: Hash) -> Self {
        let mut cache = Self::default();
        for path in super::files_in(folder, "pack") {
            match Pack::open(&path) {
                Ok(pack) if pack.label == label => cache.packs.push((path, pack)),
                other => {
                    let is_damaged = other.is_err_and(|it| it.kind() == io::ErrorKind::InvalidData);
                    *cache.damaged.get_mut() |= is_damaged;
                    let _ = fs::remove_file(path);
                }
            }
        }
        cache
            .packs
            .sort_by_key(|(_, pack)| std::cmp::Reverse(pack.size()));
        cache
    }

    /// One pack outside the cache, which is only read.
    pub fn of(path: PathBuf, pack: Pack) -> Self {
        Self {
            packs: vec![(path, pack)],
            ..Self::default()
        }
    }

    pub fn get(&self, key: Hash) -> Option<(&[u8], Facts<'_>)> {
        self.packs.iter().find_map(|(_, pack)| {
            let found = pack
                .bytes(pack.find(key)?)
                .and_then(|it| Some((it, Facts::read(it)?)));
            if found.is_none() {
                self.damaged.store(true, Relaxed);
            }
            found
        })
    }

    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    /// Writes facts where [`Self::get`] can search them.
    pub fn write(path: &Path, label: Hash, mut facts: Vec<(Hash, &[u8])>) -> io::Result<()> {
        facts.sort_unstable_by_key(|&(key, _)| key);
        facts.dedup_by_key(|&mut (key, _)| key);
        Pack::write(path, label, facts)
    }

    /// Adds `new` as a pack. Now and then the old packs are merged into it, less their damaged
    /// runs and those that are not `wanted`.
    pub fn add<'a>(
        &'a self,
        folder: &Path,
        label: Hash,
        mut new: Vec<(Hash, &'a [u8])>,
        wanted: impl FnOnce() -> FxHashSet<Hash>,
    ) -> io::Result<()> {
        let mut merged = &self.packs[..0];
        if self.packs.len() >= MAX_PACKS || self.is_damaged() {
            let wanted = wanted();
            let live = |pack: &'a Pack| pack.runs().iter().filter(|run| wanted.contains(&run.key));
            // Rewriting the largest pack pays only once most of it is dead.
            let keeps_largest = self.packs.first().is_some_and(|(_, pack)| {
                !self.is_damaged() && live(pack).map(|run| run.len).sum::<u64>() > pack.size() / 2
            });
            merged = &self.packs[usize::from(keeps_largest)..];
            for (_, pack) in merged {
                new.extend(live(pack).filter_map(|run| Some((run.key, pack.bytes(run)?))));
            }
        }
        new.sort_unstable_by_key(|&(key, _)| key);
        let name = listing::hex(listing::hash_of(new.iter().map(|(key, _)| key)));
        let path = folder.join(name).with_extension("pack");
        if !new.is_empty() {
            Self::write(&path, label, new)?;
        }
        for (old, _) in merged.iter().filter(|(old, _)| *old != path) {
            let _ = fs::remove_file(old);
        }
        Ok(())
    }
}
