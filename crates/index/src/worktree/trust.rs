//! Tells the snapshots that this user published from those that came with a clone or a copy.
//!
//! The user's state folder holds a record for each root, in three lines:
//!
//! 1. `SIZE TIME CHECKSUM` of the snapshot that was last published there,
//! 2. the same for the one before it, or nothing,
//! 3. the root.
//!
//! The record is written ahead of the rename, so a reader that meets either file finds it listed.

use super::root::WorkTree;
use crate::disk;
use crate::hash::Hash;
use foreword_base::hash::hex;
use foreword_base::{Mapped, files};
use foreword_graph::snapshot::{Snapshot, Unreadable};
use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// The folder of the records, in the user's state folder.
const RECORDS: &str = "trusted";

/// Why a work tree has no snapshot to serve.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("there is no snapshot")]
    Missing,
    #[error("the snapshot was not built here by this user, or was changed since")]
    Untrusted,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("the snapshot cannot be read: {0}")]
    Io(io::Error),
}

impl From<io::Error> for Unusable {
    fn from(error: io::Error) -> Self {
        if files::is_missing(&error) {
            Self::Missing
        } else {
            Self::Io(error)
        }
    }
}

impl WorkTree {
    /// The snapshot as last published, fresh or not, which [`Snapshot::read`] accepts.
    /// `state` is the user's state folder.
    pub fn snapshot(&self, state: &Path) -> Result<Mapped, Unusable> {
        let file = disk::open_regular(&self.snapshot_path())?;
        let mapped = Mapped::new(&file)?;
        let record = fs::read_to_string(self.record_path(state)).unwrap_or_default();
        let line_start = size_and_time(&file)?;

        let checksum = match checksum_if_current(mapped.bytes()) {
            Ok(checksum) => checksum,
            // A newer snapshot is not replaced, so damage or a clone must not pass for one.
            Err(Unreadable::Newer) if line_starting(&record, &line_start).is_none() => {
                return Err(Unusable::Untrusted);
            }
            Err(reason) => return Err(reason.into()),
        };

        let expected = line_start + &hex(&checksum);
        if !record.lines().any(|line| line == expected) {
            return Err(Unusable::Untrusted);
        }
        Ok(mapped)
    }

    /// Lists the snapshot at `draft`, which is about to be published.
    pub(super) fn trust(&self, state: &Path, draft: &Path, checksum: Hash) -> io::Result<()> {
        let new_line = size_and_time(&File::open(draft)?)? + &hex(&checksum);

        let path = self.record_path(state);
        let old_record = fs::read_to_string(&path).unwrap_or_default();
        let published = File::open(self.snapshot_path()).and_then(|file| size_and_time(&file));
        let previous_line = match &published {
            Ok(line_start) => line_starting(&old_record, line_start).unwrap_or_default(),
            Err(_) => "",
        };

        let record = format!("{new_line}\n{previous_line}\n{}", self.root().display());
        fs::create_dir_all(state.join(RECORDS))?;
        files::replace(&path, |file| file.write_all(record.as_bytes()))
    }

    /// Every work tree in which this user has published a snapshot.
    pub fn published(state: &Path) -> Vec<Self> {
        let mut trees = Vec::new();
        for entry in disk::entries(&state.join(RECORDS)) {
            let Ok(record) = fs::read_to_string(entry.path()) else {
                continue;
            };
            // The root is all after the second line, since it may itself hold a line break.
            if let Some(root) = record.splitn(3, '\n').nth(2).map(Path::new)
                && root.is_absolute()
            {
                trees.push(Self::with_root(root));
            }
        }
        trees
    }

    fn record_path(&self, state: &Path) -> PathBuf {
        state.join(RECORDS).join(disk::hashed_name(self.root()))
    }
}

/// The checksum that a snapshot claims, if both its layout and its content are of this version.
fn checksum_if_current(bytes: &[u8]) -> Result<Hash, Unreadable> {
    let snapshot = Snapshot::read(bytes)?;
    match snapshot.content_version().cmp(&foreword_grammars::VERSION) {
        Ordering::Less => Err(Unreadable::Older),
        Ordering::Greater => Err(Unreadable::Newer),
        Ordering::Equal => Ok(snapshot.checksum()),
    }
}

/// The start of the file's line in a record, up to the checksum.
fn size_and_time(file: &File) -> io::Result<String> {
    let metadata = file.metadata()?;
    let modified = metadata.modified()?;
    let time = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(format!("{} {} ", metadata.len(), time.as_nanos()))
}

fn line_starting<'r>(record: &'r str, start: &str) -> Option<&'r str> {
    record.lines().find(|line| line.starts_with(start))
}
