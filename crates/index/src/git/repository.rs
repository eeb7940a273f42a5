//! Opens a git repository. Settings from outside it, such as the user's, are not read.

use crate::disk;
use crate::error::{Error, Result};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Repository {
    git: gix::ThreadSafeRepository,
    common_dir: PathBuf,
}

impl Repository {
    /// Opens the root of a work tree, or a bare repository.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.join(".git").exists() && !Self::is_bare(path) {
            return Err(Error::NotGit(path.to_owned()));
        }
        let action = format!("open the git repository {}", path.display());
        let git =
            gix::open_opts(path, gix::open::Options::isolated()).map_err(Error::git(action))?;
        let common_dir = disk::real_path(git.common_dir()).map_err(Error::io("open", path))?;
        Ok(Self {
            git: git.into_sync(),
            common_dir,
        })
    }

    /// Whether the folder itself holds a repository's own files.
    pub(crate) fn is_bare(path: &Path) -> bool {
        path.join("HEAD").is_file() && path.join("objects").is_dir() && path.join("refs").is_dir()
    }

    /// The git folder that all work trees of the repository share, without links.
    pub(crate) fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// A handle for the current thread.
    pub(super) fn git(&self) -> gix::Repository {
        self.git.to_thread_local()
    }
}
