//! A store's one writer: its lock, and the steps that every change to the journals is made of.
//!
//! Promotion, remembering, importing, expiry and forgetting each add their methods to [`Writer`]
//! in their own module.

use crate::disk::LongLock;
use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::store::Store;
use crate::vector_file::drop_stale_vectors;
use crate::{disk, journal};
use foreword_base::files::sync_folder;
use foreword_base::hash::hash;
use std::collections::BTreeMap;
use std::path::Path;

/// Holds the store's lock. It opens sled, so only a short-lived process should have one.
pub struct Writer<'a> {
    pub(crate) store: &'a Store,
    /// Opened when it is first needed, since that takes tens of milliseconds.
    graph: Option<Graph>,
    _lock: LongLock,
}

impl Store {
    /// Waits for the writer before it, for as long as [`disk::lock`] does.
    pub fn writer(&self) -> Result<Writer<'_>> {
        let lock = disk::lock_for_long(&self.folder().join("write.lock"))?;
        remove_unfinished(self.folder())?;
        remove_unfinished(&self.journal_folder())?;
        remove_unfinished(&self.view_folder())?;
        let mut writer = Writer {
            store: self,
            graph: None,
            _lock: lock,
        };
        // What stays aside, as on a full disk, is read and forgotten where it is.
        let _ = writer.collect_set_aside();
        Ok(writer)
    }

    /// Like [`Self::writer`], but gives way if another process is waiting already, since that
    /// one will find all that has been written so far.
    pub fn writer_unless_queued(&self) -> Result<Option<Writer<'_>>> {
        disk::unless_queued(self.folder(), || self.writer())
    }
}

/// Removes what a killed writer left, which may hold a copy of what is forgotten later.
fn remove_unfinished(folder: &Path) -> Result<()> {
    for file in disk::list(folder)? {
        let path = file.path();
        if path.extension() == Some(disk::UNFINISHED.as_ref()) {
            disk::remove(&path)?;
        }
    }
    Ok(())
}

impl Writer<'_> {
    /// Appends entries, or new versions of them, and fsyncs the journal and its folder.
    pub(crate) fn append(&self, journal: &str, entries: &[Entry]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let file = self.store.append(journal, entries)?;
        file.sync_data()
            .map_err(Error::io("write", &self.store.journal_path(journal)))?;
        sync_folder(&self.store.journal_folder());
        Ok(())
    }

    /// Rewrites a journal as `change` leaves it, without the outdated versions of its entries.
    /// What is captured meanwhile does not wait, and follows them unchanged.
    ///
    /// Call [`Self::discard_derived`] first, since what is derived knows a journal by its length.
    pub(crate) fn rewrite(
        &self,
        journal: &str,
        change: impl FnOnce(&mut journal::Content),
    ) -> Result<()> {
        let vectors_path = self.store.vectors_path();
        self.rewrite_journal(journal, |content| {
            if !vectors_path.exists() {
                change(content);
                return Ok(());
            }
            let old_entries = content.entries.clone();
            change(content);
            drop_stale_vectors(&vectors_path, journal, old_entries, &content.entries)
        })
    }

    /// Like [`Self::rewrite`], for a caller that sees to the vectors itself.
    pub(crate) fn rewrite_journal(
        &self,
        journal: &str,
        change: impl FnOnce(&mut journal::Content) -> Result<()>,
    ) -> Result<()> {
        // Only sessions are appended to without this writer's lock.
        let lock_appending = || {
            journal::is_session(journal)
                .then(|| self.store.lock_appending())
                .transpose()
        };
        let path = self.store.journal_path(journal);

        let lock = lock_appending()?;
        let length = disk::length(&path)?;
        drop(lock);

        let (mut rewrite, mut content) = journal::Rewrite::start(&path, length)?;
        change(&mut content)?;
        rewrite.prepare(&content)?;

        let lock = lock_appending()?;
        rewrite.publish()?;
        drop(lock);
        sync_folder(&self.store.journal_folder());
        Ok(())
    }

    /// Moves the captures that were set aside into their sessions' journals.
    fn collect_set_aside(&mut self) -> Result<()> {
        let journals = self.store.journals()?;
        let mut by_session = BTreeMap::<&str, Vec<&str>>::new();
        for file in &journals {
            if let Some(session) = journal::set_aside_from(&file.name) {
                by_session.entry(session).or_default().push(&file.name);
            }
        }
        if by_session.is_empty() || self.store.try_lock_appending()?.is_none() {
            return Ok(());
        }

        for (session, set_aside) in by_session {
            let mut found = journal::Content::default();
            for name in &set_aside {
                let content = self.store.read(name)?;
                found.entries.extend(content.entries);
                found.damaged.extend(content.damaged);
            }
            self.merge_into(session, found)?;
            for name in set_aside {
                disk::remove(&self.store.journal_path(name))?;
            }
        }
        Ok(())
    }

    /// Moves all that `other` holds into this store. An interrupted run can be repeated.
    pub fn absorb(&mut self, other: &Store) -> Result<()> {
        let mut other_writer = other.writer()?;
        for file in other.journals()? {
            self.merge_into(&file.name, other.read(&file.name)?)?;
        }
        // What was forgotten there stays forgotten.
        for path_in in [Store::dismissed_path, Store::import_log_path] {
            let lines = disk::read(&path_in(other))?;
            if !lines.is_empty() {
                disk::append(&path_in(self.store), &lines)?;
            }
        }
        other_writer.remove_all()
    }

    /// Puts entries among those of a journal, by their times.
    pub(crate) fn merge_into(&mut self, journal: &str, found: journal::Content) -> Result<()> {
        let path = self.store.journal_path(journal);
        let old_length = disk::length(&path)?;
        self.rewrite_journal(journal, |content| {
            content.take_in(found.entries);
            content.damaged.extend(found.damaged);
            Ok(())
        })?;
        // Outdated versions have gone, and may have been just as long as what came.
        if disk::length(&path)? <= old_length {
            self.discard_derived()?;
        }
        Ok(())
    }

    /// Removes every entry, and all that was derived.
    pub(crate) fn remove_all(&mut self) -> Result<()> {
        self.discard_derived()?;
        disk::remove(&self.store.vectors_path())?;

        // Renamed first, so that captures need not wait for the removal.
        let folder = self.store.journal_folder();
        let renamed = folder.with_extension(disk::UNFINISHED);
        let lock = self.store.lock_appending()?;
        if std::fs::rename(&folder, &renamed).is_err() {
            disk::remove(&folder)?;
        }
        drop(lock);

        disk::remove(&renamed)?;
        sync_folder(self.store.folder());
        Ok(())
    }

    /// The name of the journal that the view knows by this hash, if it still exists.
    pub(crate) fn journal_with_hash(&self, name_hash: u64) -> Result<Option<String>> {
        let mut names = self.store.journals()?.into_iter().map(|file| file.name);
        Ok(names.find(|name| hash(name) == name_hash))
    }

    pub(crate) fn graph(&mut self) -> Result<&Graph> {
        let graph = match self.graph.take() {
            Some(graph) => graph,
            None => Graph::open(&self.store.graph_folder())?,
        };
        Ok(self.graph.insert(graph))
    }

    /// Removes the view and the graph. Until the next promotion, readers read the journals.
    pub(crate) fn discard_derived(&mut self) -> Result<()> {
        disk::remove(&self.store.view_folder())?;
        self.discard_graph()?;
        sync_folder(self.store.folder());
        Ok(())
    }

    pub(crate) fn discard_graph(&mut self) -> Result<()> {
        self.graph = None;
        let folder = self.store.graph_folder();
        // Renamed first, so that a kill leaves no half of it to open.
        let renamed = folder.with_extension(disk::UNFINISHED);
        match std::fs::rename(&folder, &renamed) {
            Ok(()) => disk::remove(&renamed),
            Err(_) => disk::remove(&folder),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Dataset;
    use crate::entry::Kind;
    use crate::store::Stores;
    use crate::time::Time;

    fn prompt(text: &str, time: i64) -> Entry {
        Entry {
            session: "one".to_owned(),
            time: Time(time),
            ..Entry::new(Kind::Prompt, text.to_owned())
        }
    }

    fn texts(store: &Store) -> Vec<String> {
        let entries = store.session("one").unwrap().into_iter();
        entries.map(|entry| entry.text).collect()
    }

    #[test]
    fn a_capture_during_a_rewrite_goes_straight_into_the_journal_and_stays() {
        for (kept, expected) in [(1, &["first", "during"][..]), (0, &["during"])] {
            let home = tempfile::tempdir().unwrap();
            let store = Stores::new(home.path().into()).store(Dataset::Global);
            store.capture(&prompt("first", 1)).unwrap();
            store.capture(&prompt("second", 2)).unwrap();

            let writer = store.writer().unwrap();
            let rewritten = writer.rewrite(&journal::name_for_session("one"), |content| {
                content.entries.truncate(kept);
                store.capture(&prompt("during", 3)).unwrap();
            });
            rewritten.unwrap();
            assert_eq!(texts(&store), expected);
            assert_eq!(store.journals().unwrap().len(), 1);
        }
    }

    #[test]
    fn a_capture_goes_around_a_held_lock_and_later_takes_its_place() {
        let home = tempfile::tempdir().unwrap();
        let store = Stores::new(home.path().into()).store(Dataset::Global);
        store.capture(&prompt("first", 1)).unwrap();
        let lock = store.lock_appending().unwrap();
        store.capture(&prompt("second", 2)).unwrap();
        drop(lock);
        store.capture(&prompt("third", 3)).unwrap();
        assert_eq!(texts(&store), ["first", "second", "third"]);
        assert_eq!(store.journals().unwrap().len(), 2);

        store.writer().unwrap();
        assert_eq!(texts(&store), ["first", "second", "third"]);
        assert_eq!(store.journals().unwrap().len(), 1);
    }
}
