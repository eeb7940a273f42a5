//! A folder of files on disk, in git or not. Finding one and opening its snapshot take a few
//! system calls, because the hook does both before every read.

mod files;
mod git_dir;
mod publish;
mod rules;
mod trust;
mod walk;

pub use publish::keep_out_of_git;
pub use trust::Unusable;

use crate::{Error, Result, disk};
use git_dir::GitDir;
use std::path::{Path, PathBuf};

/// Where the snapshot lives, relative to the root.
pub(crate) const OWN_FOLDER: &str = ".enola/foreword";

#[derive(Clone, Debug)]
pub struct WorkTree {
    root: PathBuf,
}

impl WorkTree {
    /// The work tree that holds `path`, or else the folder itself as a new one.
    pub fn at(path: &Path) -> Result<Self> {
        let real = disk::real_path(path).map_err(|error| match disk::is_missing(&error) {
            true => Error::NoSuchFolder(path.to_owned()),
            false => Error::io("open", path)(error),
        })?;
        let folder = real.parent().filter(|_| !real.is_dir()).unwrap_or(&real);
        Ok(Self::around(folder).unwrap_or_else(|| Self {
            root: folder.to_owned(),
        }))
    }

    /// The indexed work tree that holds the file at `path`, and the file's name in it once links
    /// are followed. A nested repository with no snapshot of its own is part of the outer one.
    pub fn of_file(path: &Path) -> Option<(Self, String)> {
        let real = disk::real_path(path).ok()?;
        // Inside git, only a root has a snapshot.
        let is_root = |folder: &Path| {
            GitDir::of(folder).is_some()
                || folder.ancestors().all(|above| GitDir::of(above).is_none())
        };
        for folder in real.ancestors().skip(1) {
            if folder.join(OWN_FOLDER).is_dir() && is_root(folder) {
                let tree = Self {
                    root: folder.to_owned(),
                };
                return tree.name_of(&real).map(|name| (tree, name));
            }
            if GitDir::of(folder).is_some_and(|git| git.is_linked()) {
                break;
            }
        }
        None
    }

    /// The nearest git work tree, or outside git the nearest folder that was indexed.
    fn around(folder: &Path) -> Option<Self> {
        let root = (folder
            .ancestors()
            .find(|folder| GitDir::of(folder).is_some()))
        .or_else(|| {
            folder
                .ancestors()
                .find(|folder| folder.join(OWN_FOLDER).is_dir())
        })?;
        Some(Self {
            root: root.to_owned(),
        })
    }

    /// Absolute, and without links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether `foreword index` has run here.
    pub fn was_indexed(&self) -> bool {
        self.root.join(OWN_FOLDER).is_dir()
    }

    /// The folder that all work trees of the repository share, if this is one.
    pub fn git_common_dir(&self) -> Option<PathBuf> {
        GitDir::of(&self.root).map(|git| git.common)
    }

    /// Git's own files that decide which files are listed.
    pub(crate) fn git_rule_files(&self) -> Vec<PathBuf> {
        GitDir::of(&self.root).map_or(Vec::new(), |it| {
            vec![it.own.join("index"), it.exclude_file()]
        })
    }

    /// The branch that is checked out, if any.
    pub fn branch(&self) -> Option<String> {
        let head = disk::read_regular(&GitDir::of(&self.root)?.own.join("HEAD")).ok()?;
        Some(
            str::from_utf8(&head)
                .ok()?
                .strip_prefix("ref: refs/heads/")?
                .trim()
                .to_owned(),
        )
    }

    /// Whether a file, named from the root, belongs to a submodule or another inner repository.
    pub fn is_in_inner_repository(&self, name: &str) -> bool {
        name.match_indices('/')
            .any(|(end, _)| GitDir::of(&self.root.join(&name[..end])).is_some())
    }

    /// The name that a snapshot gives the file or folder at `path`, which need not exist.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let path = std::path::absolute(path).ok()?;
        let real = path.ancestors().find_map(|known| {
            Some(
                disk::real_path(known)
                    .ok()?
                    .join(path.strip_prefix(known).ok()?),
            )
        });
        self.name_of(&real?)
    }

    fn name_of(&self, real: &Path) -> Option<String> {
        let parts = real
            .strip_prefix(&self.root)
            .ok()?
            .iter()
            .map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// The content of a file, named from the root, if there is one. No link is followed.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut path = self.root.clone();
        for part in name.split('/') {
            path.push(part);
            if part == ".." || !path.starts_with(&self.root) {
                return Ok(None);
            }
            if path.is_symlink() {
                return Err(Error::Link(path));
            }
        }
        match disk::read_regular(&path) {
            Err(error) if disk::is_missing(&error) => Ok(None),
            read => read.map(Some).map_err(Error::io("read", &path)),
        }
    }

    /// Whether git's rules ignore a file, named from the root. A tracked file is indexed all the
    /// same, so ask this only of a file that the snapshot lacks.
    pub fn ignores(&self, name: &str) -> bool {
        rules::ignores(&self.root, name)
    }
}
