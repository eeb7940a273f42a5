//! Where files come from. Both kinds go through one pipeline and give the same bytes.

use crate::content::ContentReader;
use crate::disk;
use crate::error::Result;
use crate::filter::Filter;
use crate::git::{GitDetails, Repository, Revision};
use crate::listing::Listing;
use crate::worktree::WorkTree;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Source {
    Tree(WorkTree),
    Revision(Box<Revision>),
}

impl From<Revision> for Source {
    fn from(revision: Revision) -> Self {
        Self::Revision(Box::new(revision))
    }
}

impl Source {
    /// The work tree around `path`, or a revision of its repository. A bare one gives its `HEAD`.
    pub fn at(path: &Path, revision: Option<&str>) -> Result<Self> {
        if has_no_work_tree(path) {
            let repository = Repository::open(path)?;
            return Ok(repository.revision(revision.unwrap_or("HEAD"))?.into());
        }

        let tree = WorkTree::at(path)?;
        match revision {
            Some(name) => Ok(Repository::open(tree.root())?.revision(name)?.into()),
            None => Ok(Self::Tree(tree)),
        }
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
        match self {
            Self::Tree(tree) => Ok(tree.files(filter).into_iter().collect()),
            Self::Revision(revision) => Ok(revision.files(filter)?.into_keys().collect()),
        }
    }

    /// The content of one of [`Self::files`], unless it has more than `limit` bytes.
    pub(crate) fn read_up_to(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Tree(tree) => tree.read_up_to(name, limit),
            Self::Revision(revision) => revision.read_up_to(name, limit),
        }
    }

    /// The sorted paths of all files, code or not, that are added, removed or edited since `base`.
    pub fn changed_files(&self, base: &str) -> Result<Vec<String>> {
        let base = self.repository()?.base(base)?;
        let changed = match self {
            Self::Tree(tree) => tree.changed_files(&base)?,
            Self::Revision(revision) => revision.changed_files(&base)?,
        };
        Ok(changed.into_iter().collect())
    }

    /// None outside git, and for a repository that cannot be opened.
    pub fn git_details(&self) -> Option<GitDetails> {
        match self {
            Self::Tree(tree) => Some(GitDetails::of_head(&Repository::open(tree.root()).ok()?)),
            Self::Revision(revision) => Some(GitDetails::of_revision(revision)),
        }
    }

    /// The last part of the remote's URL, or else the name of the repository's folder.
    pub fn name(&self) -> String {
        let location = match self.git_details().and_then(|details| details.remote) {
            Some(url) => url,
            None => self.project_folder().to_string_lossy().into_owned(),
        };
        let name = location
            .rsplit(['/', '\\', ':'])
            .map(|part| part.trim_end_matches(".git"))
            .find(|part| !part.is_empty());
        name.unwrap_or("repository").to_owned()
    }

    /// The folder that stands for all work trees and revisions of one repository.
    pub(crate) fn project_folder(&self) -> PathBuf {
        match self {
            Self::Tree(tree) => tree.project_folder(),
            Self::Revision(revision) => revision.repository().common_dir().to_owned(),
        }
    }

    /// The source files and manifests to index.
    pub(crate) fn list(&self, filter: &Filter) -> Result<Listing> {
        match self {
            Self::Tree(tree) => tree.list(filter),
            Self::Revision(revision) => revision.list(filter),
        }
    }

    pub(crate) fn reader(&self) -> ContentReader<'_> {
        match self {
            Self::Tree(tree) => ContentReader::Disk(tree.root()),
            Self::Revision(revision) => ContentReader::Git(Box::new(revision.blob_reader())),
        }
    }
}

/// Whether the folder is a bare repository. A `.git` folder looks like one, but stands for the work
/// tree around it.
fn has_no_work_tree(path: &Path) -> bool {
    Repository::is_bare(path)
        && !path.join(".git").exists()
        && !disk::real_path(path).is_ok_and(|real| real.ends_with(".git"))
}
