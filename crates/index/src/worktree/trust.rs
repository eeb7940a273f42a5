//! Tells the snapshots that this user published from those that came with a clone or a copy.
//!
//! The user's state folder holds a record for each root: the size, time and checksum of the
//! snapshot last published there and of the one before, and then the root. It is written ahead of the rename, so a
//! reader that meets either file finds it listed.

use super::{OWN_FOLDER, WorkTree};
use crate::disk;
use crate::listing::{Hash, hex};
use foreword_base::Mapped;
use foreword_grammars::VERSION;
use foreword_graph::snapshot::{Snapshot, Unreadable};
use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, Write};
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
        if disk::is_missing(&error) {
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
        let written = size_and_time(&file)?;
        let snapshot = Snapshot::read(mapped.bytes()).and_then(|snapshot| {
            match snapshot.content_version().cmp(&VERSION) {
                Ordering::Less => Err(Unreadable::Older),
                Ordering::Greater => Err(Unreadable::Newer),
                Ordering::Equal => Ok(snapshot),
            }
        });
        let stamp = match snapshot {
            Ok(snapshot) => written + &hex(snapshot.checksum()),
            // A newer snapshot is not replaced, so damage or a clone must not pass for one.
            Err(Unreadable::Newer) if !record.lines().any(|line| line.starts_with(&written)) => {
                return Err(Unusable::Untrusted);
            }
            Err(reason) => return Err(reason.into()),
        };
        record
            .lines()
            .any(|line| line == stamp)
            .then_some(mapped)
            .ok_or(Unusable::Untrusted)
    }

    /// Lists a snapshot that is about to be published.
    pub(super) fn trust(&self, state: &Path, file: &File, checksum: Hash) -> io::Result<()> {
        let path = self.record_path(state);
        let record = fs::read_to_string(&path).unwrap_or_default();
        let current = File::open(self.snapshot_path()).and_then(|file| size_and_time(&file));
        let before = record
            .lines()
            .find(|line| current.as_ref().is_ok_and(|it| line.starts_with(it)));
        let lines = format!(
            "{}{}\n{}\n{}",
            size_and_time(file)?,
            hex(checksum),
            before.unwrap_or(""),
            self.root.display()
        );
        fs::create_dir_all(state.join("trusted"))?;
        foreword_base::files::replace(&path, |file| file.write_all(lines.as_bytes()))
    }

    /// Every work tree in which this user has published a snapshot.
    pub fn published(state: &Path) -> Vec<Self> {
        let root = |record: fs::DirEntry| {
            let text = fs::read_to_string(record.path()).ok()?;
            Some(Self {
                root: text.splitn(3, '\n').nth(2)?.into(),
            })
            .filter(|it| it.root.is_absolute())
        };
        fs::read_dir(state.join("trusted"))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(root)
            .collect()
    }

    /// The folder that holds the snapshot, unless a link leads to it.
    pub fn own_folder(&self) -> Option<PathBuf> {
        Some(self.root.join(OWN_FOLDER))
            .filter(|it| disk::real_path(it).is_ok_and(|real| real == *it))
    }

    pub fn snapshot_path(&self) -> PathBuf {
        self.root.join(OWN_FOLDER).join("snapshot")
    }

    fn record_path(&self, state: &Path) -> PathBuf {
        state.join("trusted").join(disk::name_for(&self.root))
    }
}

fn size_and_time(file: &File) -> io::Result<String> {
    let metadata = file.metadata()?;
    let time = metadata
        .modified()?
        .duration_since(std::time::UNIX_EPOCH)
        .unwrap_or_default();
    Ok(format!("{} {} ", metadata.len(), time.as_nanos()))
}
