//! Where memory lives: one folder for each dataset.
//!
//! | In a store's folder | Holds |
//! |---|---|
//! | `journals/` | The record |
//! | `graph/`, `view/`, `vectors` | What is derived from it |
//! | `outbox/` | What a team server has received |
//! | `expired` | When ages were last checked |
//! | `write.lock`, `queue.lock` | The locks of the writer, and of the one that waits for it |
//! | `append.lock` | The lock of one append to a journal |

use crate::dataset::Dataset;
use crate::disk;
use crate::entry::Entry;
use crate::error::Result;
use crate::journal::{self, Content, JournalFile};
use std::fs::File;
use std::path::{Path, PathBuf};

/// One dataset on disk. Nothing is created until it is written.
#[derive(Clone, Debug)]
pub struct Store {
    pub dataset: Dataset,
    folder: PathBuf,
}

/// All of one user's memory.
#[derive(Clone, Debug)]
pub struct Stores {
    folder: PathBuf,
}

impl Stores {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn store(&self, dataset: Dataset) -> Store {
        Store {
            folder: self.folder.join(dataset.folder_name()),
            dataset,
        }
    }

    /// The stores that exist, of all projects, sorted by folder name.
    pub fn all(&self) -> Result<Vec<Store>> {
        let folders = disk::list(&self.folder)?;
        let mut names: Vec<_> = folders.iter().map(|folder| folder.file_name()).collect();
        names.sort();
        let datasets = names
            .iter()
            .filter_map(|name| Dataset::from_folder_name(name.to_str()?));
        Ok(datasets.map(|dataset| self.store(dataset)).collect())
    }

    /// The path of the web page that shows a project's memory.
    pub fn page(&self, project: &str) -> PathBuf {
        self.page_folder().join(format!("{project}.html"))
    }

    pub fn write_page(&self, project: &str, page: &str) -> Result<()> {
        disk::write(&self.page(project), page.as_bytes())
    }

    /// Call it after forgetting, since the pages would still show what was forgotten.
    pub fn remove_pages(&self) -> Result<()> {
        disk::remove(&self.page_folder())
    }

    fn page_folder(&self) -> PathBuf {
        self.folder.join("pages")
    }
}

impl Store {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn exists(&self) -> bool {
        self.journal_folder().exists()
    }

    /// Appends to the journal of the entry's session. It waits neither for a promotion nor for an
    /// fsync.
    pub fn capture(&self, entry: &Entry) -> Result<()> {
        let journal = journal::name_for_session(&entry.session);
        self.append(&journal, std::slice::from_ref(entry))?;
        Ok(())
    }

    pub fn has_session(&self, session: &str) -> bool {
        self.journal_path(&journal::name_for_session(session))
            .exists()
    }

    /// What one session has recorded, promoted or not.
    pub fn session(&self, session: &str) -> Result<Vec<Entry>> {
        self.entries(&journal::name_for_session(session))
    }

    /// The size of the journals.
    pub fn bytes(&self) -> Result<u64> {
        Ok(self.journals()?.iter().map(|file| file.length).sum())
    }

    /// How many lines of the journals cannot be read.
    pub fn damaged_lines(&self) -> Result<usize> {
        let mut count = 0;
        for file in self.journals()? {
            count += self.read(&file.name)?.damaged.len();
        }
        Ok(count)
    }

    /// Returns the journal's file, for an fsync.
    pub(crate) fn append(&self, journal: &str, entries: &[Entry]) -> Result<File> {
        let _lock = self.lock_appending()?;
        journal::append(&self.journal_path(journal), entries)
    }

    /// Held for one append, or while one session's journal is rewritten.
    pub(crate) fn lock_appending(&self) -> Result<File> {
        disk::lock(&self.folder.join("append.lock"))
    }

    /// Sorted by name.
    pub(crate) fn journals(&self) -> Result<Vec<JournalFile>> {
        journal::list(&self.journal_folder())
    }

    /// The journals whose name passes a test such as [`journal::is_session`].
    pub(crate) fn journals_where(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<JournalFile>> {
        let mut journals = self.journals()?;
        journals.retain(|file| is_wanted(&file.name));
        Ok(journals)
    }

    pub(crate) fn read(&self, journal: &str) -> Result<Content> {
        journal::read(&self.journal_path(journal))
    }

    /// The last version of each entry of a journal.
    pub(crate) fn entries(&self, journal: &str) -> Result<Vec<Entry>> {
        Ok(self.read(journal)?.entries)
    }

    pub(crate) fn journal_path(&self, journal: &str) -> PathBuf {
        self.journal_folder()
            .join(format!("{journal}.{}", journal::EXTENSION))
    }

    pub(crate) fn journal_folder(&self) -> PathBuf {
        self.folder.join("journals")
    }

    pub(crate) fn view_folder(&self) -> PathBuf {
        self.folder.join("view")
    }

    pub(crate) fn graph_folder(&self) -> PathBuf {
        self.folder.join("graph")
    }

    pub(crate) fn vectors_path(&self) -> PathBuf {
        self.folder.join("vectors")
    }
}
