//! Git repositories, read with `gix`. Nothing is checked out, and no hook or filter runs.

mod fetch;
mod pulse;
mod transfer;
mod tree;
mod url;

pub use fetch::Fetch;
pub use transfer::prepare_tls;
pub(crate) use tree::Blobs;
pub use tree::Revision;
pub use url::{Remote, without_credentials};

use crate::{Error, Result, WorkTree, disk};
use std::path::{Path, PathBuf};

/// The reason listed for a submodule that was left out.
pub const SUBMODULE: &str = "submodule";

const FETCH_HISTORY: &str = "this clone is shallow: run `git fetch --unshallow`, or in GitHub \
                             Actions check out with `fetch-depth: 0`";

#[derive(Clone)]
pub struct Repository {
    git: gix::ThreadSafeRepository,
    /// The same for all work trees of one repository.
    common_dir: PathBuf,
}

/// What a receipt says about the repository.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct GitDetails {
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Without credentials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
}

impl Repository {
    /// Opens the root of a work tree, or a bare repository.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.join(".git").exists() && !Self::is_bare(path) {
            return Err(Error::NotGit(path.to_owned()));
        }
        let git = gix::open_opts(path, gix::open::Options::isolated()).map_err(failed(
            format_args!("open the git repository {}", path.display()),
        ))?;
        let common_dir = disk::real_path(git.common_dir()).map_err(Error::io("open", path))?;
        Ok(Self {
            git: git.into_sync(),
            common_dir,
        })
    }

    /// Whether the folder holds a repository's own files, and no work tree.
    pub fn is_bare(path: &Path) -> bool {
        path.join("HEAD").is_file() && path.join("objects").is_dir() && path.join("refs").is_dir()
    }

    /// The commit that a branch, tag, id or expression such as `HEAD~2` names.
    pub fn revision(&self, name: &str) -> Result<Revision> {
        let git = self.git.to_thread_local();
        let find = |name: &str| {
            let commit = git
                .rev_parse_single(name)
                .ok()?
                .object()
                .ok()?
                .peel_to_commit()
                .ok()?;
            Some((commit.id, commit.tree_id().ok()?.detach()))
        };
        // A clone made for CI often has a branch only as its remote's.
        let found = find(name).or_else(|| find(&format!("refs/remotes/origin/{name}")));
        let (commit, tree) = found.ok_or_else(|| {
            let start = name.split(['~', '^']).next().unwrap_or(name);
            let branch = start.strip_prefix("origin/").unwrap_or(start);
            let advice = if name == "HEAD" {
                "the repository has no commits, or keeps them in a format that is not read".into()
            } else if git.is_shallow().unwrap_or_default() {
                let fetch = format!("git fetch origin {branch}:refs/remotes/origin/{branch}");
                format!("{FETCH_HISTORY}; a missing branch needs `{fetch}`")
            } else if start != name && git.rev_parse_single(start).is_ok() {
                format!("the history of {start} does not go back that far")
            } else {
                format!("check the name, or run `git fetch origin {branch}`")
            };
            Error::UnknownRevision {
                name: name.to_owned(),
                advice,
            }
        })?;
        Ok(Revision {
            repository: self.clone(),
            name: name.to_owned(),
            commit,
            tree,
        })
    }

    /// A revision to compare with. Before the first commit there is one without files.
    pub fn base(&self, name: &str) -> Result<Revision> {
        let git = self.git.to_thread_local();
        // The commits at a shallow clone's edge still name their parents.
        let is_first = |child: &str| {
            let commit = self
                .revision(child)
                .ok()
                .and_then(|it| git.find_commit(it.commit).ok());
            commit.is_some_and(|commit| commit.parent_ids().next().is_none())
        };
        // With references in a reftable, which is not read, HEAD only seems to lead nowhere.
        let is_unborn = || {
            !self.common_dir.join("reftable").exists() && git.head().is_ok_and(|it| it.is_unborn())
        };
        let child = ["~", "~1", "^"]
            .iter()
            .find_map(|step| name.strip_suffix(step));
        if !(name == "HEAD" && is_unborn() || child.is_some_and(is_first)) {
            return self.revision(name);
        }
        let (commit, tree) = (git.object_hash().null(), git.object_hash().empty_tree());
        Ok(Revision {
            repository: self.clone(),
            name: name.to_owned(),
            commit,
            tree,
        })
    }

    /// The best common ancestor of two revisions.
    pub fn merge_base(&self, base: &str, head: &str) -> Result<Revision> {
        let (one, other) = (self.revision(base)?.commit, self.revision(head)?.commit);
        let git = self.git.to_thread_local();
        match git.merge_base(one, other) {
            Ok(Some(id)) => self.revision(&id.to_string()),
            _ => Err(Error::NoMergeBase {
                base: base.to_owned(),
                head: head.to_owned(),
                advice: match git.is_shallow().unwrap_or_default() {
                    true => FETCH_HISTORY,
                    false => "their histories are unrelated",
                },
            }),
        }
    }

    /// Whatever can be told about the revision `name`.
    fn details(&self, name: &str) -> GitDetails {
        let git = self.git.to_thread_local();
        let reference = match name {
            "HEAD" => git
                .head_name()
                .ok()
                .flatten()
                .map(|name| name.shorten().to_string()),
            _ => Some(name.to_owned()),
        };
        let remote = git
            .config_snapshot()
            .string("remote.origin.url")
            .map(|url| url.to_string());
        GitDetails {
            reference,
            commit: self.revision(name).ok().map(|revision| revision.commit()),
            remote: remote.as_deref().map(without_credentials),
        }
    }
}

impl WorkTree {
    pub(crate) fn details(&self) -> Option<GitDetails> {
        Some(Repository::open(self.root()).ok()?.details("HEAD"))
    }
}

/// For `map_err`.
fn failed<E: std::error::Error>(action: impl std::fmt::Display) -> impl FnOnce(E) -> Error {
    move |error| Error::Git {
        action: action.to_string(),
        cause: foreword_base::text::causes(&error),
    }
}
