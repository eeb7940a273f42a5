//! Uploaded snapshots, and the questions asked of them.

use crate::api::{self, Answer, Ask, MAX_RESULTS, Question, Revision, Snapshots, check_name};
use crate::failure::{Failure, Result};
use crate::keys::{Key, sha256};
use crate::team::{Access, Team};
use foreword_base::sections::Aligned;
use foreword_graph::map::{Outline, View};
use foreword_graph::query::{Miss, Query, Reach, RouteSearch, Search};
use foreword_graph::snapshot::Snapshot;
use foreword_graph::survey::Manifests;
use foreword_memory::Time;
use serde_json::Value;
use std::sync::{Arc, Mutex, PoisonError};

const LOADED_BYTES: usize = 512 << 20;
const MAX_SUBJECTS: usize = 50;
const MAX_SUBJECT_BYTES: usize = 1000;
const OVERVIEW_TOKENS: usize = 1200;

/// The snapshots that were last asked about, by their SHA-256, the latest last.
#[derive(Default)]
pub struct Loaded(Mutex<Vec<(String, Arc<Aligned>)>>);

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
        self.opened(&Aligned::copy(bytes), |snapshot| {
            snapshot
                .verify()
                .map_err(|_| unreadable("the snapshot is damaged"))
        })?;
        let about = api::Snapshot {
            repo: revision.repo,
            commit: revision.commit,
            time: Time::now(),
            user: access.user.to_owned(),
            bytes: bytes.len() as u64,
            sha256: sha256(bytes),
        };
        self.backend
            .put_snapshot(dataset, &about, bytes)
            .map(|()| about)
    }

    pub(crate) fn snapshots(&self, key: &Key, dataset: &str) -> Result<Snapshots> {
        let mut snapshots = self
            .backend
            .snapshots(Access::to_read(key, dataset)?.dataset)?;
        snapshots.sort_by_key(|it| std::cmp::Reverse(it.time));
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
        let about = self.choose(key, dataset, Some(&revision.repo), Some(&revision.commit))?;
        self.backend.remove_snapshot(
            dataset,
            &Revision {
                commit: about.commit.clone(),
                ..revision
            },
        )?;
        Ok(about)
    }

    pub(crate) fn ask(&self, key: &Key, dataset: &str, asked: Ask) -> Result<Answer> {
        let about = self.choose(key, dataset, asked.repo.as_deref(), asked.commit.as_deref())?;
        let bytes = self.load(dataset, &about)?;
        let (text, result) =
            self.opened(&bytes, |snapshot| answer(snapshot, &about.repo, &asked))?;
        Ok(Answer {
            repo: about.repo,
            commit: about.commit,
            text,
            result,
        })
    }

    fn check_revision(&self, Revision { repo, commit }: &Revision) -> Result<()> {
        check_name("repo", repo)?;
        let is_digit = |it: u8| matches!(it, b'0'..=b'9' | b'a'..=b'f');
        if !(7..=64).contains(&commit.len()) || !commit.bytes().all(is_digit) {
            return Err(Failure::invalid(
                "`commit` is a commit's id: 7 to 64 small hex digits",
            ));
        }
        match self.cleaned(repo) == *repo {
            true => Ok(()),
            false => Err(Failure::invalid(
                "`repo` seems to hold a secret; give a plain name",
            )),
        }
    }

    fn opened<T>(&self, bytes: &Aligned, then: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        let snapshot = Snapshot::read(bytes.bytes()).map_err(unreadable)?;
        match snapshot.content_version() == self.content_version {
            true => then(&snapshot),
            false => Err(unreadable(
                "the snapshot is from another version of foreword",
            )),
        }
    }

    fn choose(
        &self,
        key: &Key,
        dataset: &str,
        repo: Option<&str>,
        commit: Option<&str>,
    ) -> Result<api::Snapshot> {
        let mut all = self.snapshots(key, dataset)?.snapshots;
        all.retain(|it| repo.is_none_or(|repo| it.repo == repo));
        all.retain(|it| commit.is_none_or(|start| it.commit.starts_with(start)));
        if all.iter().any(|it| Some(&*it.commit) == commit) {
            all.retain(|it| Some(&*it.commit) == commit);
        }
        let Some(last) = all.first() else {
            return Err(Failure::NotFound(
                "there is no such snapshot; upload it with `foreword push`".into(),
            ));
        };
        let differs = |it: &&api::Snapshot| {
            it.repo != last.repo || commit.is_some() && it.commit != last.commit
        };
        match all.iter().find(differs) {
            Some(other) => Err(Failure::Invalid(format!(
                "that fits {} at {:.12} and {} at {:.12}; name the `repo`, or more of the `commit`",
                last.repo, last.commit, other.repo, other.commit
            ))),
            None => Ok(all.swap_remove(0)),
        }
    }

    fn load(&self, dataset: &str, about: &api::Snapshot) -> Result<Arc<Aligned>> {
        let lock = || self.loaded.0.lock().unwrap_or_else(PoisonError::into_inner);
        let held = lock().iter().find(|it| it.0 == about.sha256).cloned();
        let (hash, bytes) = match held {
            Some(held) => held,
            None => {
                let revision = Revision {
                    repo: about.repo.clone(),
                    commit: about.commit.clone(),
                };
                let gone = || Failure::NotFound("the snapshot has just been removed".into());
                let bytes = self
                    .backend
                    .snapshot(dataset, &revision)?
                    .ok_or_else(gone)?;
                // It may have been replaced since it was listed.
                (sha256(&bytes), Arc::new(Aligned::copy(&bytes)))
            }
        };
        let mut loaded = lock();
        loaded.retain(|it| it.0 != hash);
        loaded.push((hash, bytes.clone()));
        while loaded.iter().map(|it| it.1.bytes().len()).sum::<usize>() > LOADED_BYTES {
            loaded.remove(0);
        }
        Ok(bytes)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    let version = env!("CARGO_PKG_VERSION");
    Failure::Invalid(format!(
        "{cause}; run `foreword push` with the server's version, {version}"
    ))
}

impl From<Miss> for Failure {
    fn from(miss: Miss) -> Self {
        if miss.is_unknown() {
            Self::NotFound(miss.to_string())
        } else {
            Self::invalid(miss)
        }
    }
}

fn answer(snapshot: &Snapshot, repo: &str, asked: &Ask) -> Result<(String, Value)> {
    fn both(answer: impl std::fmt::Display + serde::Serialize) -> Result<(String, Value)> {
        Ok((
            answer.to_string(),
            serde_json::to_value(answer).map_err(Failure::internal)?,
        ))
    }
    let Ask {
        subjects, depth, ..
    } = asked;
    let limit = asked.limit.unwrap_or(40);
    if subjects.len() > MAX_SUBJECTS
        || subjects.iter().any(|it| it.len() > MAX_SUBJECT_BYTES)
        || limit > MAX_RESULTS
        || *depth == Some(0)
    {
        return Err(Failure::Invalid(format!(
            "give up to {MAX_SUBJECTS} subjects of {MAX_SUBJECT_BYTES} bytes, a `limit` up to \
             {MAX_RESULTS}, and a `depth` from 1"
        )));
    }
    let (query, text) = (
        Query {
            snapshot,
            folder: "",
        },
        &subjects.join(" "),
    );
    let missing = |path| Failure::NotFound(format!("there is no indexed code in {path}"));
    let within = asked
        .within
        .as_ref()
        .map(|path| query.locate(path).ok_or_else(|| missing(path)));
    let within = &within.transpose()?.unwrap_or_default();
    let reach = Reach {
        depth: depth.unwrap_or(1),
        limit,
        with_unresolved: false,
    };
    match (asked.question, &subjects[..]) {
        (Question::Map, [path]) => {
            let outline = Outline::of_indexed(snapshot.file_at(path).ok_or_else(|| missing(path))?);
            let text = outline.render(&View::default());
            Ok((text.clone(), outline.to_json(&text)))
        }
        (Question::Find, [_, ..]) => both(query.find(&Search {
            text,
            within,
            kinds: &[],
            with_tests: true,
            package: "",
            limit,
        })),
        (Question::Callers, [symbol]) => both(query.callers(&query.select(symbol)?, reach)),
        (Question::Callees, [symbol]) => both(query.callees(&query.select(symbol)?, reach)),
        (Question::Path, [from, to]) => both(query.path(
            &query.select(from)?,
            &query.select(to)?,
            depth.unwrap_or(20),
        )),
        (Question::Impact, [_, ..]) => {
            let targets = subjects
                .iter()
                .map(|it| query.select(it))
                .collect::<Result<Vec<_>, _>>()?;
            both(
                query
                    .spread(&targets)
                    .impact(depth.unwrap_or(usize::MAX), limit),
            )
        }
        (Question::Endpoints, _) => both(query.endpoints(&RouteSearch {
            text,
            within,
            framework: "",
            with_tests: false,
            clients: false,
            limit,
        })),
        (Question::Overview, _) => {
            both(query.overview(repo, &Manifests::default(), within, OVERVIEW_TOKENS))
        }
        _ => Err(Failure::invalid(
            "`subjects` must hold two for path, one for map, callers and callees, and one or more \
             for find and impact",
        )),
    }
}
