//! The files in the user's state folder through which a watcher tells `status` how it fares.

use crate::disk;
use crate::worktree::WorkTree;
use foreword_base::files;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// What `status` says about the watcher of a work tree.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WatchState {
    pub running: bool,
    /// Why it polls instead of waiting for events.
    pub polling: Option<String>,
    /// Why its last update failed.
    pub failure: Option<String>,
}

/// The files of one work tree's watcher.
pub struct WatchFiles {
    pub folder: PathBuf,
    /// Holds the [`WatchState`] as JSON.
    record: PathBuf,
    /// Is locked for as long as the watcher runs.
    pub lock: PathBuf,
}

impl WatchState {
    /// None if the work tree was never watched. `state` is the user's state folder.
    pub fn of(tree: &WorkTree, state: &Path) -> Option<Self> {
        let files = WatchFiles::of(tree, state);
        // A watcher that is killed cannot update its record, so only the lock tells if it runs.
        let lock = File::open(&files.lock).ok()?;
        let running = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));

        let recorded = serde_json::from_slice(&fs::read(&files.record).ok()?).ok()?;
        Some(Self {
            running,
            ..recorded
        })
    }
}

impl WatchFiles {
    pub fn of(tree: &WorkTree, state: &Path) -> Self {
        let folder = state.join("watchers");
        let record = folder.join(disk::hashed_name(tree.root()));
        Self {
            folder,
            lock: record.with_extension("lock"),
            record,
        }
    }

    pub fn write(&self, state: &WatchState) -> io::Result<()> {
        files::replace(&self.record, |file| Ok(serde_json::to_writer(file, state)?))
    }
}
