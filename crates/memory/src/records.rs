//! Entries by their ids, for a caller that decides itself what is stored and what goes.

use crate::{Entry, Freshness, Kind, Result, Store, View, Writer, journal};
use foreword_base::hash::hash;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A reader indexes a journal that has grown whole, so notes are spread over this many.
const NOTE_JOURNALS: u64 = 32;

impl Store {
    /// Those of the ids that are stored, whether or not they still hold.
    pub fn get(&self, ids: &[&str]) -> Result<Vec<Entry>> {
        let hashes: FxHashSet<_> = ids.iter().map(|id| hash(id)).collect();
        Ok(View::open([self], Freshness::Whole)?.with_ids(|id| hashes.contains(&id)))
    }
}

impl View {
    /// All entries, whether or not they still hold.
    pub fn count(&self) -> u64 {
        self.layers()
            .iter()
            .flat_map(|layer| layer.docs())
            .map(|it| u64::from(it.1.count))
            .sum()
    }

    pub(crate) fn with_ids(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Entry> {
        let mut entries = Vec::new();
        for layer in self.layers() {
            let docs = layer.docs().filter(|(_, doc)| is_wanted(doc.id));
            entries.extend(docs.filter_map(|(_, doc)| layer.segment.entry(doc)));
        }
        entries
    }
}

impl Writer<'_> {
    /// Stores entries, or new versions with the same kind and session, and waits for the disk.
    pub fn put(&mut self, entries: &[Entry]) -> Result<()> {
        let mut journals = BTreeMap::<_, Vec<_>>::new();
        for entry in entries {
            let name = match entry.kind {
                _ if entry.is_of_transcript() => journal::of_import(hash(&entry.session)),
                Kind::Term => journal::VOCABULARY.to_owned(),
                _ if !entry.session.is_empty() => journal::of_session(&entry.session),
                _ => format!("{}-{}", journal::NOTES, hash(&entry.id) % NOTE_JOURNALS),
            };
            journals.entry(name).or_default().push(entry.clone());
        }
        journals
            .iter()
            .try_for_each(|(name, entries)| self.append(name, entries))
    }

    /// Removes all versions of `ids` from the disk, and leaves those of `instead` in their places.
    /// Promote afterwards.
    pub fn erase(&mut self, ids: &[&str], instead: &[Entry]) -> Result<()> {
        let ids: FxHashSet<_> = ids.iter().copied().collect();
        let instead: BTreeMap<_, _> = instead.iter().map(|it| (it.id.as_str(), it)).collect();
        for listed in self.store.journals()? {
            let content = self.store.read(&listed.name)?;
            // A line that was cut short was never acknowledged, and may hold what goes.
            let is_whole = |line: &Vec<u8>| line.ends_with(b"}");
            if content.entries.iter().any(|it| ids.contains(&*it.id))
                || !content.damaged.iter().all(is_whole)
            {
                self.discard_derived()?;
                self.rewrite(&listed.name, |content| {
                    content.damaged.retain(is_whole);
                    content
                        .entries
                        .retain_mut(|entry| match instead.get(&*entry.id) {
                            Some(new) => {
                                entry.clone_from(new);
                                true
                            }
                            None => !ids.contains(&*entry.id),
                        });
                })?;
            }
        }
        Ok(())
    }

    /// Stores new versions of notes, each where it is.
    pub fn revise_notes(&mut self, notes: &[Entry]) -> Result<()> {
        for listed in self
            .store
            .journals()?
            .iter()
            .filter(|it| it.name.starts_with(journal::NOTES))
        {
            let held: FxHashSet<_> = self
                .store
                .read(&listed.name)?
                .entries
                .into_iter()
                .map(|it| it.id)
                .collect();
            let own: Vec<_> = notes
                .iter()
                .filter(|it| held.contains(&it.id))
                .cloned()
                .collect();
            self.append(&listed.name, &own)?;
        }
        Ok(())
    }

    /// Makes `terms` all that holds of the vocabulary from `source`, and says how many changed.
    pub fn keep_vocabulary(&mut self, source: &str, terms: Vec<Entry>) -> Result<usize> {
        let mut old = BTreeMap::new();
        for term in self.store.read(journal::VOCABULARY)?.entries {
            old.extend((term.source == source).then(|| (term.id.clone(), term)));
        }
        let is_new = |new: &Entry| {
            old.remove(&new.id).is_none_or(|old| {
                Entry {
                    time: new.time,
                    ..old
                } != *new
            })
        };
        let mut changes: Vec<_> = terms.into_iter().filter(is_new).collect();
        let (gone, now) = (
            old.into_values().filter(|it| it.superseded.is_none()),
            crate::Time::now(),
        );
        changes.extend(gone.map(|term| Entry {
            superseded: Some(now),
            ..term
        }));
        self.append(journal::VOCABULARY, &changes)
            .map(|()| changes.len())
    }
}
