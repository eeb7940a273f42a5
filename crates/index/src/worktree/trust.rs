//! Tells the snapshots that this user published from those that came with a clone or a copy.
//!
//! The user's state folder holds a record for each root: the size, time and checksum of the
//! snapshot last published there and of the one before. It is written ahead of the rename, so a
//! reader that meets either file finds it listed.

use super::{OWN_FOLDER, WorkTree};
use crate::disk;
use foreword_grammars::VERSION;
use foreword_graph::snapshot::{Mapped, Snapshot, Unreadable};
use std::cmp::Ordering;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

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
        if disk::is_missing(&error) { Self::Missing } else { Self::Io(error) }
    }
}

impl WorkTree {
    /// The snapshot as last published, fresh or not, which [`Snapshot::read`] accepts.
    /// `state` is the user's state folder.
    pub fn snapshot(&self, state: &Path) -> Result<Mapped, Unusable> {
        let file = disk::open_regular(&self.snapshot_path())?;
        let mapped = Mapped::new(&file)?;
        let snapshot = Snapshot::read(mapped.bytes())?;
        match snapshot.content_version().cmp(&VERSION) {
            Ordering::Less => return Err(Unreadable::Older.into()),
            Ordering::Greater => return Err(Unreadable::Newer.into()),
            Ordering::Equal => {}
        }
        let stamp = stamp(&file, snapshot.checksum())?;
        let record = fs::read_to_string(self.record_path(state)).unwrap_or_default();
        record.lines().any(|line| line == stamp).then_some(mapped).ok_or(Unusable::Untrusted)
    }

    pub fn snapshot_path(&self) -> PathBuf {
        self.root.join(OWN_FOLDER).join("snapshot")
    }

    fn record_path(&self, state: &Path) -> PathBuf {
        state.join("trusted").join(disk::name_for(&self.root))
    }
}

fn stamp(file: &File, checksum: [u8; 16]) -> io::Result<String> {
    let metadata = file.metadata()?;
    let time = metadata.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    Ok(format!("{} {} {:032x}", metadata.len(), time.as_nanos(), u128::from_be_bytes(checksum)))
}
