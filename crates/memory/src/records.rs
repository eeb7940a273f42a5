//! Stores and erases entries by their ids, for a caller that decides itself what is stored and what
//! goes, as the team server does.

use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::journal;
use crate::store::Store;
use crate::time::Time;
use crate::view::{Freshness, View};
use crate::writer::Writer;
use foreword_base::hash::hash;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A reader must index the whole of any journal that has grown since the last promotion, so notes
/// are spread over this many.
const NOTE_JOURNALS: u64 = 32;

impl Store {
    /// The entries with these ids, also those that are expired or superseded.
    pub fn get(&self, ids: &[&str]) -> Result<Vec<Entry>> {
        let wanted: FxHashSet<_> = ids.iter().map(|id| hash(id)).collect();
        let view = View::open([self], Freshness::All)?;
        Ok(view.entries_by_id_hash(|id_hash| wanted.contains(&id_hash)))
    }
}

impl Writer<'_> {
    /// Stores entries, or new versions with the same kind and session, and fsyncs them.
    pub fn put(&mut self, entries: &[Entry]) -> Result<()> {
        let mut by_journal = BTreeMap::<_, Vec<_>>::new();
        for entry in entries {
            by_journal
                .entry(journal_for(entry))
                .or_default()
                .push(entry.clone());
        }
        for (journal, entries) in by_journal {
            self.append(&journal, &entries)?;
        }
        Ok(())
    }

    /// Removes all versions of `ids` from the disk. An entry of `replacements` takes the place of
    /// the one with its id. Promote afterwards.
    pub fn erase(&mut self, ids: &[&str], replacements: &[Entry]) -> Result<()> {
        let ids: FxHashSet<_> = ids.iter().copied().collect();
        let replacements: BTreeMap<_, _> = replacements
            .iter()
            .map(|entry| (entry.id.as_str(), entry))
            .collect();

        for file in self.store.journals()? {
            let content = self.store.read(&file.name)?;
            let has_id = content.entries.iter().any(|entry| ids.contains(&*entry.id));
            // A truncated line may hold part of what is erased.
            let has_truncated = content
                .damaged
                .iter()
                .any(|line| journal::is_truncated(line));
            if !has_id && !has_truncated {
                continue;
            }

            let erased = content
                .entries
                .iter()
                .filter(|entry| ids.contains(&*entry.id));
            self.store.close_transcripts_of(erased)?;
            self.discard_derived()?;
            self.rewrite(&file.name, |content| {
                content.damaged.retain(|line| !journal::is_truncated(line));
                for entry in std::mem::take(&mut content.entries) {
                    if let Some(&replacement) = replacements.get(&*entry.id) {
                        content.entries.push(replacement.clone());
                    } else if !ids.contains(&*entry.id) {
                        content.entries.push(entry);
                    }
                }
            })?;
        }
        Ok(())
    }

    /// Stores new versions of notes, each in the journal that holds it.
    pub fn revise_notes(&mut self, notes: &[Entry]) -> Result<()> {
        for file in self.store.journals_where(journal::is_notes)? {
            let entries = self.store.entries(&file.name)?;
            let held: FxHashSet<_> = entries.iter().map(|entry| &entry.id).collect();
            let revised: Vec<_> = notes
                .iter()
                .filter(|note| held.contains(&note.id))
                .cloned()
                .collect();
            self.append(&file.name, &revised)?;
        }
        Ok(())
    }

    /// Makes `terms` the whole vocabulary from `source`, superseding its other terms. Returns how
    /// many terms changed.
    pub fn replace_vocabulary(&mut self, source: &str, terms: Vec<Entry>) -> Result<usize> {
        let mut stored = BTreeMap::new();
        for term in self.store.entries(journal::VOCABULARY)? {
            if term.source == source {
                stored.insert(term.id.clone(), term);
            }
        }

        let mut changes = Vec::new();
        for term in terms {
            // A term has the time at which its file was read, which alone is no change.
            let old = stored.remove(&term.id).map(|old| Entry {
                time: term.time,
                ..old
            });
            if old.as_ref() != Some(&term) {
                changes.push(term);
            }
        }

        let now = Time::now();
        for mut dropped in stored.into_values() {
            if dropped.superseded.is_none() {
                dropped.superseded = Some(now);
                changes.push(dropped);
            }
        }
        self.append(journal::VOCABULARY, &changes)?;
        Ok(changes.len())
    }
}

fn journal_for(entry: &Entry) -> String {
    if entry.is_of_transcript() {
        journal::name_for_import(hash(&entry.session))
    } else if entry.kind == Kind::Term {
        journal::VOCABULARY.to_owned()
    } else if !entry.session.is_empty() {
        journal::name_for_session(&entry.session)
    } else {
        format!("{}-{}", journal::NOTES, hash(&entry.id) % NOTE_JOURNALS)
    }
}
