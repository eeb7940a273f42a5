//! Storing, listing, choosing, loading and removing snapshots.

use crate::api::{self, Revision, Snapshots, check_name};
use crate::failure::{Failure, Result};
use crate::keys::{Key, sha256};
use crate::team::{Access, Team};
use foreword_base::sections::Aligned;
use foreword_graph::snapshot::Snapshot;
use foreword_memory::Time;
use std::cmp::Reverse;
use std::fmt::Display;
use std::sync::Arc;

impl Team {
    pub(crate) fn push(
        &self,
        key: &Key,
        dataset: &str,
        revision: Revision,
        bytes: &[u8],
    ) -> Result<api::Snapshot> {
        let access = Access::to_write(key, dataset)?;
        self.check_revision(&revision)?;
        if self.read_snapshot(&Aligned::copy(bytes))?.verify().is_err() {
            return Err(unreadable("the snapshot is damaged"));
        }

        let upload = api::Snapshot {
            repo: revision.repo,
            commit: revision.commit,
            time: Time::now(),
            user: access.user.to_owned(),
            bytes: bytes.len() as u64,
            sha256: sha256(bytes),
        };
        self.backend.put_snapshot(dataset, &upload, bytes)?;
        Ok(upload)
    }

    /// The last uploaded first.
    pub(crate) fn snapshots(&self, key: &Key, dataset: &str) -> Result<Snapshots> {
        let access = Access::to_read(key, dataset)?;
        let mut snapshots = self.backend.snapshots(access.dataset)?;
        snapshots.sort_by_key(|upload| Reverse(upload.time));
        Ok(Snapshots { snapshots })
    }

    pub(crate) fn remove_snapshot(
        &self,
        key: &Key,
        dataset: &str,
        revision: Revision,
    ) -> Result<api::Snapshot> {
        Access::to_write(key, dataset)?;
        self.check_revision(&revision)?;
        let Revision { repo, commit } = &revision;
        let upload = self.choose_snapshot(key, dataset, Some(repo), Some(commit))?;
        self.backend
            .remove_snapshot(dataset, &revision_of(&upload))?;
        Ok(upload)
    }

    /// The last upload of `repo` whose commit starts with `commit`. It is an error if that leaves a
    /// choice of repositories, or of commits when one was named.
    pub(super) fn choose_snapshot(
        &self,
        key: &Key,
        dataset: &str,
        repo: Option<&str>,
        commit: Option<&str>,
    ) -> Result<api::Snapshot> {
        let mut fitting = self.snapshots(key, dataset)?.snapshots;
        if let Some(repo) = repo {
            fitting.retain(|upload| upload.repo == repo);
        }
        if let Some(commit) = commit {
            fitting.retain(|upload| upload.commit.starts_with(commit));
            // A whole id wins over the longer ones that start with it.
            if fitting.iter().any(|upload| upload.commit == commit) {
                fitting.retain(|upload| upload.commit == commit);
            }
        }

        let Some(last) = fitting.first() else {
            let problem = "there is no such snapshot; upload it with `foreword push`";
            return Err(Failure::NotFound(problem.into()));
        };
        let rival = fitting.iter().find(|other| {
            other.repo != last.repo || (commit.is_some() && other.commit != last.commit)
        });
        if let Some(rival) = rival {
            return Err(Failure::Invalid(format!(
                "that fits {} at {:.12} and {} at {:.12}; name the `repo`, or more of the `commit`",
                last.repo, last.commit, rival.repo, rival.commit
            )));
        }
        Ok(last.clone())
    }

    /// An upload's bytes, from memory if they are there. They are a snapshot that this version reads.
    pub(super) fn load_snapshot(
        &self,
        dataset: &str,
        upload: &api::Snapshot,
    ) -> Result<Arc<Aligned>> {
        if let Some(bytes) = self.loaded.get(&upload.sha256) {
            return Ok(bytes);
        }
        let Some(stored) = self.backend.snapshot(dataset, &revision_of(upload))? else {
            let problem = "the snapshot has just been removed";
            return Err(Failure::NotFound(problem.into()));
        };
        let bytes = Arc::new(Aligned::copy(&stored));
        self.read_snapshot(&bytes)?;

        // It is hashed again, since it may have been replaced since it was listed.
        self.loaded.put(sha256(&stored), bytes.clone());
        Ok(bytes)
    }

    fn read_snapshot<'a>(&self, bytes: &'a Aligned) -> Result<Snapshot<'a>> {
        let snapshot = Snapshot::read(bytes.bytes()).map_err(unreadable)?;
        // One from an older extractor is still right, though it may know less.
        if snapshot.content_version() > self.content_version {
            return Err(unreadable(
                "the snapshot is from a newer version of foreword",
            ));
        }
        Ok(snapshot)
    }

    fn check_revision(&self, Revision { repo, commit }: &Revision) -> Result<()> {
        check_name("repo", repo)?;
        let is_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        if !(7..=64).contains(&commit.len()) || !commit.bytes().all(is_hex) {
            let problem = "`commit` is a commit's id: 7 to 64 small hex digits";
            return Err(Failure::invalid(problem));
        }
        if self.redacted(repo) != *repo {
            let problem = "`repo` seems to hold a secret; give a plain name";
            return Err(Failure::invalid(problem));
        }
        Ok(())
    }
}

fn revision_of(upload: &api::Snapshot) -> Revision {
    Revision {
        repo: upload.repo.clone(),
        commit: upload.commit.clone(),
    }
}

fn unreadable(cause: impl Display) -> Failure {
    let version = env!("CARGO_PKG_VERSION");
    Failure::Invalid(format!(
        "{cause}; run `foreword push` with the server's version, {version}"
    ))
}
