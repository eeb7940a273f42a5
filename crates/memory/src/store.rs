//! Where memory lives: one folder for each dataset.
//!
//! | In a store's folder | Holds |
//! |---|---|
//! | `journals/` | The record |
//! | `graph/`, `view/`, `vectors` | What is derived from it |
//! | `outbox/` | What a team server has received |
//! | `dismissed` | The ids of the rules that the user has forgotten |
//! | `transcripts` | What has been read of agents' transcripts, and what must not be |
//! | `expired` | When ages were last checked |
//! | `masked` | Which rules of masking have read all journals |
//! | `write.lock`, `queue.lock` | The locks of the writer, and of the one that waits for it |
//! | `append.lock` | The lock of one append to a journal |

use crate::dataset::Dataset;
use crate::disk;
use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::journal::{self, Content, JournalFile};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Whoever has the lock on appending needs it for microseconds. If it stays taken for this long,
/// its holder is held up, and a capture goes around it.
const CAPTURE_PATIENCE: Duration = Duration::from_millis(20);
/// A writer that starts takes the draft of a capture for a leftover, and removes it.
const SET_ASIDE_ATTEMPTS: usize = 4;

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

    /// Appends to the journal of the entry's session. It waits for no writer and for no fsync.
    pub fn capture(&self, entry: &Entry) -> Result<()> {
        let journal = journal::name_for_session(&entry.session);
        let entries = std::slice::from_ref(entry);
        match self.try_lock_appending()? {
            Some(_lock) => journal::append(&self.journal_path(&journal), entries).map(drop),
            None => self.set_aside(&journal, entries),
        }
    }

    /// Stores entries in a journal of their own, which needs no lock and which every reader finds.
    fn set_aside(&self, journal: &str, entries: &[Entry]) -> Result<()> {
        let path = self.journal_path(&journal::name_aside_from(journal));
        // It gets its name once it is whole, since a writer may take it away at any moment.
        let draft = path.with_extension(disk::UNFINISHED);
        let mut attempt = 1;
        loop {
            journal::append(&draft, entries)?;
            match fs::rename(&draft, &path) {
                Err(error)
                    if error.kind() == ErrorKind::NotFound && attempt < SET_ASIDE_ATTEMPTS =>
                {
                    attempt += 1;
                }
                renamed => return renamed.map_err(Error::io("write", &path)),
            }
        }
    }

    pub fn has_session(&self, session: &str) -> bool {
        let journal = journal::name_for_session(session);
        self.journal_path(&journal).exists()
            || self
                .journals_aside_from(&journal)
                .is_ok_and(|journals| !journals.is_empty())
    }

    /// What one session has recorded, promoted or not.
    pub fn session(&self, session: &str) -> Result<Vec<Entry>> {
        let journal = journal::name_for_session(session);
        let mut set_aside = Vec::new();
        for file in self.journals_aside_from(&journal)? {
            set_aside.extend(self.entries(&file.name)?);
        }
        let mut content = self.read(&journal)?;
        content.take_in(set_aside);
        Ok(content.entries)
    }

    /// Whether it holds anything that was stored on purpose, and not merely captured.
    pub fn has_more_than_captures(&self) -> Result<bool> {
        let others = self.journals_where(|name| !journal::is_session(name))?;
        Ok(!others.is_empty())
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

    pub(crate) fn dismissed_rules(&self) -> Result<Vec<String>> {
        let ids = disk::read(&self.dismissed_path())?;
        Ok(String::from_utf8_lossy(&ids)
            .lines()
            .map(str::to_owned)
            .collect())
    }

    pub(crate) fn import_log_path(&self) -> PathBuf {
        self.folder.join("transcripts")
    }

    pub(crate) fn dismissed_path(&self) -> PathBuf {
        self.folder.join("dismissed")
    }

    /// Returns the journal's file, for an fsync.
    pub(crate) fn append(&self, journal: &str, entries: &[Entry]) -> Result<File> {
        let _lock = self.lock_appending()?;
        journal::append(&self.journal_path(journal), entries)
    }

    /// Held for one append, or for the instant in which a rewritten journal takes its place.
    pub(crate) fn lock_appending(&self) -> Result<File> {
        let path = self.append_lock_path();
        disk::lock_within(&path, disk::SILENT_HOLDER_WAIT)?.ok_or_else(|| disk::busy(&path))
    }

    /// `None` if the holder is held up.
    pub(crate) fn try_lock_appending(&self) -> Result<Option<File>> {
        disk::lock_within(&self.append_lock_path(), CAPTURE_PATIENCE)
    }

    fn append_lock_path(&self) -> PathBuf {
        self.folder.join("append.lock")
    }

    fn journals_aside_from(&self, journal: &str) -> Result<Vec<JournalFile>> {
        self.journals_where(|name| journal::set_aside_from(name) == Some(journal))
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
