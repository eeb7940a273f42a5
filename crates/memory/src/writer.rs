//! A store's one writer: its lock, and the steps that every change to the journals is made of.
//!
//! Promotion, remembering, importing, expiry and forgetting each add their methods to [`Writer`]
//! in their own module.

use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::store::Store;
use crate::vector_file::drop_stale_vectors;
use crate::{disk, journal};
use foreword_base::files::sync_folder;
use foreword_base::hash::hash;
use std::fs::File;
use std::path::Path;

/// Holds the store's lock. It opens sled, so only a short-lived process should have one.
pub struct Writer<'a> {
    pub(crate) store: &'a Store,
    /// Opened when it is first needed, since that takes tens of milliseconds.
    graph: Option<Graph>,
    _lock: File,
}

impl Store {
    /// Waits for the writer before it.
    pub fn writer(&self) -> Result<Writer<'_>> {
        let lock = disk::lock(&self.folder().join("write.lock"))?;
        remove_unfinished(self.folder())?;
        remove_unfinished(&self.journal_folder())?;
        remove_unfinished(&self.view_folder())?;
        Ok(Writer {
            store: self,
            graph: None,
            _lock: lock,
        })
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
    /// Call [`Self::discard_derived`] first, since what is derived knows a journal by its length.
    pub(crate) fn rewrite(
        &self,
        journal: &str,
        change: impl FnOnce(&mut journal::Content),
    ) -> Result<()> {
        // Only sessions are appended to without this writer's lock.
        let append_lock = if journal::is_session(journal) {
            Some(self.store.lock_appending()?)
        } else {
            None
        };

        let mut content = self.store.read(journal)?;
        let vectors_path = self.store.vectors_path();
        if vectors_path.exists() {
            let old_entries = content.entries.clone();
            change(&mut content);
            drop_stale_vectors(&vectors_path, journal, old_entries, &content.entries)?;
        } else {
            change(&mut content);
        }
        journal::write(
            &self.store.journal_path(journal),
            &content.entries,
            &content.damaged,
        )?;

        drop(append_lock);
        sync_folder(&self.store.journal_folder());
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
