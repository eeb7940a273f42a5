//! Finds a work tree's git folders without opening the repository.

use crate::disk;
use std::path::{Path, PathBuf};

pub struct GitDir {
    /// Holds this work tree's `HEAD` and index.
    pub own: PathBuf,
    /// Holds what all work trees of the repository share.
    pub common: PathBuf,
}

impl GitDir {
    /// Those of the work tree whose root is `folder`.
    pub fn of(folder: &Path) -> Option<Self> {
        let dot_git = folder.join(".git");
        let own = match dot_git.metadata().ok()?.is_dir() {
            true => dot_git,
            false => follow(&dot_git, "gitdir:")?,
        };
        own.join("HEAD").symlink_metadata().ok()?;
        let common = follow(&own.join("commondir"), "").unwrap_or_else(|| own.clone());
        Some(Self { own, common })
    }

    /// Whether `git worktree add` made it.
    pub fn is_linked(&self) -> bool {
        self.own != self.common
    }

    /// The ignore rules that belong to this clone alone.
    pub fn exclude_file(&self) -> PathBuf {
        self.common.join("info").join("exclude")
    }
}

/// The folder that a one-line file names after `prefix`.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = String::from_utf8(disk::read_regular(file).ok()?).ok()?;
    disk::real_path(&file.parent()?.join(text.strip_prefix(prefix)?.trim())).ok()
}
