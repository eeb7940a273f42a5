//! Finds the commit that a name stands for, and says what to do if there is none.

use super::repository::Repository;
use super::revision::Revision;
use crate::error::{Error, Result};
use gix::ObjectId;

const SHALLOW_ADVICE: &str = "this clone is shallow: run `git fetch --unshallow`, or in GitHub \
                              Actions check out with `fetch-depth: 0`";

/// The ways to write "the first parent of" after a name.
const PARENT_SUFFIXES: [&str; 3] = ["~", "~1", "^"];

impl Repository {
    /// The commit that a branch, tag, id or expression such as `HEAD~2` names.
    pub fn revision(&self, name: &str) -> Result<Revision> {
        let git = self.git();
        // A clone made for CI often has a branch only as its remote's.
        let found = find_commit(&git, name)
            .or_else(|| find_commit(&git, &format!("refs/remotes/origin/{name}")));
        let Some((commit, tree)) = found else {
            return Err(Error::UnknownRevision {
                name: name.to_owned(),
                advice: advice_on_unknown(&git, name),
            });
        };
        Ok(Revision {
            repository: self.clone(),
            name: name.to_owned(),
            commit,
            tree,
        })
    }

    /// A revision to compare with. Before the first commit there is one without files.
    pub fn base(&self, name: &str) -> Result<Revision> {
        let git = self.git();
        if !self.is_before_first_commit(&git, name) {
            return self.revision(name);
        }
        Ok(Revision {
            repository: self.clone(),
            name: name.to_owned(),
            commit: git.object_hash().null(),
            tree: git.object_hash().empty_tree(),
        })
    }

    /// The best common ancestor of two revisions.
    pub fn merge_base(&self, base: &str, head: &str) -> Result<Revision> {
        let base_commit = self.revision(base)?.commit;
        let head_commit = self.revision(head)?.commit;
        let git = self.git();
        if let Ok(Some(ancestor)) = git.merge_base(base_commit, head_commit) {
            return self.revision(&ancestor.to_string());
        }

        let advice = if is_shallow(&git) {
            SHALLOW_ADVICE
        } else {
            "their histories are unrelated"
        };
        Err(Error::NoMergeBase {
            base: base.to_owned(),
            head: head.to_owned(),
            advice,
        })
    }

    /// Whether `name` is the `HEAD` of a repository without commits, or the parent of a first one.
    fn is_before_first_commit(&self, git: &gix::Repository, name: &str) -> bool {
        if name == "HEAD" {
            // With references in a reftable, which is not read, HEAD only seems to lead nowhere.
            let has_reftable = self.common_dir().join("reftable").exists();
            return !has_reftable && git.head().is_ok_and(|head| head.is_unborn());
        }

        let mut suffixes = PARENT_SUFFIXES.iter();
        if let Some(child) = suffixes.find_map(|suffix| name.strip_suffix(suffix))
            && let Ok(child) = self.revision(child)
            && let Ok(commit) = git.find_commit(child.commit)
        {
            // The commits at a shallow clone's edge still name their parents.
            return commit.parent_ids().next().is_none();
        }
        false
    }
}

/// The ids of a commit and of its tree.
fn find_commit(git: &gix::Repository, name: &str) -> Option<(ObjectId, ObjectId)> {
    let object = git.rev_parse_single(name).ok()?.object().ok()?;
    let commit = object.peel_to_commit().ok()?;
    let tree = commit.tree_id().ok()?.detach();
    Some((commit.id, tree))
}

fn advice_on_unknown(git: &gix::Repository, name: &str) -> String {
    if name == "HEAD" {
        return "the repository has no commits, or keeps them in a format that is not read".into();
    }

    // `origin/main~3` starts at `origin/main`, and its branch is `main`.
    let start = name.split(['~', '^']).next().unwrap_or(name);
    let branch = start.strip_prefix("origin/").unwrap_or(start);
    if is_shallow(git) {
        let fetch = format!("git fetch origin {branch}:refs/remotes/origin/{branch}");
        format!("{SHALLOW_ADVICE}; a missing branch needs `{fetch}`")
    } else if start != name && git.rev_parse_single(start).is_ok() {
        format!("the history of {start} does not go back that far")
    } else {
        format!("check the name, or run `git fetch origin {branch}`")
    }
}

fn is_shallow(git: &gix::Repository) -> bool {
    git.is_shallow().unwrap_or_default()
}
