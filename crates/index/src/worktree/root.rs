//! Finds the root of a work tree, and goes between paths on disk and names from that root.

use super::git_dir::GitDir;
use super::ignore_rules;
use crate::disk;
use crate::entry::folders_around;
use crate::error::{Error, Result};
use foreword_base::files::is_missing;
use std::path::{Path, PathBuf};

/// Where the snapshot lives, relative to the root.
pub const OWN_FOLDER: &str = ".enola/foreword";

#[derive(Clone, Debug)]
pub struct WorkTree {
    root: PathBuf,
}

impl WorkTree {
    /// The nearest git work tree that holds `path`, or outside git the nearest folder that was
    /// indexed, or else the folder itself as a new one.
    pub fn at(path: &Path) -> Result<Self> {
        let real = match disk::real_path(path) {
            Ok(real) => real,
            Err(error) if is_missing(&error) => return Err(Error::NoSuchFolder(path.to_owned())),
            Err(error) => return Err(Error::io("open", path)(error)),
        };
        let folder = match real.parent() {
            Some(parent) if !real.is_dir() => parent,
            _ => &real,
        };

        let root = folder
            .ancestors()
            .find(|above| is_git_root(above))
            .or_else(|| folder.ancestors().find(|above| has_own_folder(above)))
            .unwrap_or(folder);
        Ok(Self::with_root(root))
    }

    /// The indexed work tree that holds the file at `path`, and the file's name in it once links
    /// are followed. A nested repository with no snapshot of its own is part of the outer one.
    pub fn of_file(path: &Path) -> Option<(Self, String)> {
        let real = disk::real_path(path).ok()?;
        for folder in real.ancestors().skip(1) {
            if has_own_folder(folder) && can_be_root(folder) {
                let tree = Self::with_root(folder);
                let name = tree.name_of(&real)?;
                return Some((tree, name));
            }
            // What `git worktree add` made is never part of the work tree around it.
            if GitDir::of(folder).is_some_and(|git| git.is_linked()) {
                return None;
            }
        }
        None
    }

    /// `root` must be absolute, and without links.
    pub(super) fn with_root(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
        }
    }

    /// Absolute, and without links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether `foreword index` has run here.
    pub fn was_indexed(&self) -> bool {
        has_own_folder(&self.root)
    }

    /// The folder that holds the snapshot, if it exists and no link leads to it.
    pub fn own_folder(&self) -> Option<PathBuf> {
        let folder = self.root.join(OWN_FOLDER);
        disk::is_real(&folder).then_some(folder)
    }

    pub fn snapshot_path(&self) -> PathBuf {
        self.root.join(OWN_FOLDER).join("snapshot")
    }

    /// The folder that all work trees of the repository share, if this is one.
    pub fn git_common_dir(&self) -> Option<PathBuf> {
        GitDir::of(&self.root).map(|git| git.common)
    }

    /// The folder that stands for all work trees of the repository, or outside git the root.
    pub(crate) fn project_folder(&self) -> PathBuf {
        self.git_common_dir().unwrap_or_else(|| self.root.clone())
    }

    /// Git's own files that decide which files are listed.
    pub(crate) fn git_rule_files(&self) -> Vec<PathBuf> {
        match GitDir::of(&self.root) {
            Some(git) => vec![git.index_file(), git.exclude_file()],
            None => Vec::new(),
        }
    }

    /// The branch that is checked out, if any.
    pub fn branch(&self) -> Option<String> {
        GitDir::of(&self.root)?.branch()
    }

    /// Whether a file, named from the root, belongs to a submodule or another inner repository.
    pub fn is_in_inner_repository(&self, name: &str) -> bool {
        folders_around(name).any(|folder| is_git_root(&self.root.join(folder)))
    }

    /// The name that a snapshot gives the file or folder at `path`, which need not exist.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let path = std::path::absolute(path).ok()?;
        // Links are followed in the longest part of the path that exists.
        for existing in path.ancestors() {
            if let Ok(real) = disk::real_path(existing)
                && let Ok(rest) = path.strip_prefix(existing)
            {
                return self.name_of(&real.join(rest));
            }
        }
        None
    }

    /// None if the path is outside the work tree, or not UTF-8.
    fn name_of(&self, real: &Path) -> Option<String> {
        let mut parts = Vec::new();
        for part in real.strip_prefix(&self.root).ok()? {
            parts.push(part.to_str()?);
        }
        Some(parts.join("/"))
    }

    /// The content of a file, named from the root, if there is one. No link is followed.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut path = self.root.clone();
        for part in name.split('/') {
            path.push(part);
            // On Windows, a part such as `C:` takes the place of the whole path.
            if part == ".." || !path.starts_with(&self.root) {
                return Ok(None);
            }
            if path.is_symlink() {
                return Err(Error::Link(path));
            }
        }

        match disk::read_regular(&path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if is_missing(&error) => Ok(None),
            Err(error) => Err(Error::io("read", &path)(error)),
        }
    }

    /// Whether git's rules ignore a file, named from the root. A tracked file is indexed all the
    /// same, so ask this only of a file that the snapshot lacks.
    pub fn ignores(&self, name: &str) -> bool {
        ignore_rules::ignores(&self.root, name)
    }
}

fn is_git_root(folder: &Path) -> bool {
    GitDir::of(folder).is_some()
}

fn has_own_folder(folder: &Path) -> bool {
    folder.join(OWN_FOLDER).is_dir()
}

/// Inside git, only the root of a repository has a snapshot. Outside, any folder may have one.
fn can_be_root(folder: &Path) -> bool {
    is_git_root(folder) || !folder.ancestors().any(is_git_root)
}
