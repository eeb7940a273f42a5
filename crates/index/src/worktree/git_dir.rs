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

    /// The sources and manifests in git's index, sorted, or why it cannot be read.
    pub fn tracked(&self) -> Result<Vec<String>, String> {
        let Some(index) = self.index()? else {
            return Ok(Vec::new());
        };
        let names = index
            .entries()
            .iter()
            .filter_map(|it| str::from_utf8(it.path(&index)).ok());
        Ok(names
            .filter(|name| crate::listing::matters(name))
            .map(str::to_owned)
            .collect())
    }

    pub fn index(&self) -> Result<Option<gix::index::File>, String> {
        let path = self.own.join("index");
        if !path.is_file() {
            return Ok(None);
        }
        let config = disk::read_regular(&self.common.join("config")).unwrap_or_default();
        let config = String::from_utf8_lossy(&config)
            .to_lowercase()
            .replace([' ', '\t'], "");
        let hash = match config.lines().any(|line| line == "objectformat=sha256") {
            true => gix::hash::Kind::Sha256,
            false => gix::hash::Kind::Sha1,
        };
        let options = gix::index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(1 << 30),
            ..Default::default()
        };
        let index = gix::index::File::at(path, hash, true, options)
            .map_err(|_| "cannot be read, so tracked files that a rule ignores are missing")?;
        Ok(Some(index))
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
