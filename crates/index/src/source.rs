//! Where files come from. Both kinds go through one pipeline and give the same bytes.

use crate::git::{Blobs, GitDetails, Repository, Revision};
use crate::listing::{Listed, Listing};
use crate::{Error, Filter, Result, WorkTree, disk};
use foreword_grammars::MAX_FILE_BYTES;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Source {
    Tree(WorkTree),
    Revision(Box<Revision>),
}

/// What reading a listed file gave.
pub(crate) enum Content {
    Bytes(Vec<u8>),
    TooLarge,
    Unreadable(String),
}

/// Reads listed files on one thread.
pub(crate) enum Reader<'a> {
    Disk(&'a Path),
    Git(Box<Blobs>),
}

impl From<Revision> for Source {
    fn from(revision: Revision) -> Self {
        Self::Revision(Box::new(revision))
    }
}

impl Source {
    /// The work tree around `path`, or a revision of its repository. A bare one gives its `HEAD`.
    pub fn at(path: &Path, revision: Option<&str>) -> Result<Self> {
        if Repository::is_bare(path)
            && !path.join(".git").exists()
            && !disk::real_path(path).is_ok_and(|it| it.ends_with(".git"))
        {
            return Ok(Repository::open(path)?
                .revision(revision.unwrap_or("HEAD"))?
                .into());
        }
        let tree = WorkTree::at(path)?;
        Ok(match revision {
            Some(name) => Repository::open(tree.root())?.revision(name)?.into(),
            None => Self::Tree(tree),
        })
    }

    pub fn work_tree(&self) -> Option<&WorkTree> {
        match self {
            Self::Tree(tree) => Some(tree),
            Self::Revision(_) => None,
        }
    }

    pub fn repository(&self) -> Result<Repository> {
        match self {
            Self::Tree(tree) => Repository::open(tree.root()),
            Self::Revision(revision) => Ok(revision.repository().clone()),
        }
    }

    /// The content of a file, named from the root, if there is one. No link is followed.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Tree(tree) => tree.read(name),
            Self::Revision(revision) => revision.read(name),
        }
    }

    /// The sorted paths of all files that `filter` does not exclude, code or not.
    pub(crate) fn files(&self, filter: &Filter) -> Result<Vec<String>> {
        Ok(match self {
            Self::Tree(tree) => tree.files(filter).into_iter().collect(),
            Self::Revision(revision) => revision.files(filter)?.into_keys().collect(),
        })
    }

    /// One of [`Self::files`], unless it has more than `limit` bytes.
    pub(crate) fn read_up_to(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Tree(tree) => tree.read_up_to(name, limit),
            Self::Revision(revision) => revision.read_up_to(name, limit),
        }
    }

    /// The sorted paths of all files, code or not, that are added, removed or edited since `base`.
    pub fn changed_files(&self, base: &str) -> Result<Vec<String>> {
        let (base, all) = (self.repository()?.base(base)?, Filter::default());
        let changed = match self {
            Self::Tree(tree) => tree.changed_files(&base)?,
            Self::Revision(revision) => {
                let (old, new) = (base.files(&all)?, revision.files(&all)?);
                let names = old.keys().chain(new.keys());
                names
                    .filter(|&name| old.get(name) != new.get(name))
                    .cloned()
                    .collect()
            }
        };
        Ok(changed.into_iter().collect())
    }

    /// None outside git, and for a repository that cannot be opened.
    pub fn git_details(&self) -> Option<GitDetails> {
        match self {
            Self::Tree(tree) => tree.details(),
            Self::Revision(revision) => Some(revision.details()),
        }
    }

    /// The last part of the remote's URL, or else the name of the repository's folder.
    pub fn name(&self) -> String {
        let place = self.git_details().and_then(|details| details.remote);
        let place = place.unwrap_or_else(|| self.project().to_string_lossy().into_owned());
        let mut parts = place
            .rsplit(['/', '\\', ':'])
            .map(|part| part.trim_end_matches(".git"));
        parts
            .find(|part| !part.is_empty())
            .unwrap_or("repository")
            .to_owned()
    }

    /// The folder that stands for all work trees and revisions of one repository.
    pub(crate) fn project(&self) -> PathBuf {
        match self {
            Self::Tree(tree) => tree
                .git_common_dir()
                .unwrap_or_else(|| tree.root().to_owned()),
            Self::Revision(revision) => revision.common_dir().to_owned(),
        }
    }

    pub(crate) fn list(&self, filter: &Filter) -> Result<Listing> {
        match self {
            Self::Tree(tree) => tree.list(filter),
            Self::Revision(revision) => revision.list(filter),
        }
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        match self {
            Self::Tree(tree) => Reader::Disk(tree.root()),
            Self::Revision(revision) => Reader::Git(Box::new(revision.blobs())),
        }
    }
}

impl Reader<'_> {
    pub fn read(&self, file: &Listed) -> Result<Content, Error> {
        if file.size > MAX_FILE_BYTES {
            return Ok(Content::TooLarge);
        }
        Ok(match self {
            Self::Git(blobs) => {
                let id = file.object.expect("a revision lists objects");
                Content::Bytes(blobs.read(id, &file.path)?)
            }
            Self::Disk(root) => std::fs::File::open(root.join(&file.path))
                .and_then(|opened| disk::read_capped(opened, file.size))
                .map_or_else(
                    |error| Content::Unreadable(disk::unreadable(&error)),
                    Content::Bytes,
                ),
        })
    }
}

impl Content {
    pub fn hash(&self) -> crate::listing::Hash {
        match self {
            Self::Bytes(bytes) => foreword_grammars::content_hash(bytes),
            Self::TooLarge => [0; 16],
            Self::Unreadable(reason) => crate::listing::hash_of(["unreadable", reason]),
        }
    }
}
