//! Recalling, listing and exporting.

use super::{Access, Team};
use crate::api::{self, Dataset, Datasets, Hit, List, MAX_RESULTS, Recall, Results, check_name};
use crate::failure::{Failure, Result};
use crate::keys::Key;
use crate::store::Shelf;
use foreword_memory::{Filter, Near};
use std::collections::{BTreeSet, HashSet};

const MAX_TAGS: usize = 32;

impl Team {
    pub(crate) fn recall(&self, key: &Key, dataset: &str, asked: Recall) -> Result<Results> {
        let shelves = Access::to_read(key, dataset)?
            .for_end_user(&asked.end_user)?
            .visible();
        let limit = limit(asked.limit)?;
        let filter = Filter {
            as_of: asked.as_of,
            unasked: asked.relevant_only,
            own_since: asked
                .skip_session
                .as_ref()
                .map(|_| asked.skip_since.unwrap_or_default()),
            session: asked.skip_session.unwrap_or_default(),
            near: self.near(&shelves, &asked.query)?,
            ..filter(asked.tags, &asked.kinds)?
        };
        let hits = self
            .backend
            .recall(&shelves, &asked.query, &filter, limit)?
            .into_iter();
        let hit = |it: foreword_memory::Hit| Hit {
            memory: it.entry.into(),
            count: it.count,
            score: it.score,
        };
        Ok(Results {
            results: hits.map(hit).collect(),
        })
    }

    pub(crate) fn list(&self, key: &Key, dataset: &str, asked: List) -> Result<Results> {
        let access = Access::to_read(key, dataset)?.for_end_user(&asked.end_user)?;
        let count = if asked.ids.is_empty() {
            asked.limit
        } else {
            Some(asked.ids.len())
        };
        let (limit, mut entries) = (limit(count)?, Vec::new());
        let filter = Filter {
            pinned: asked.pinned,
            ..filter(asked.tags, &asked.kinds)?
        };
        match &asked.session {
            _ if !asked.ids.is_empty() => {
                asked.ids.iter().try_for_each(|id| check_name("ids", id))?;
                let ids: Vec<_> = asked.ids.iter().map(String::as_str).collect();
                for shelf in access.visible() {
                    entries.extend(self.backend.get(&shelf, &ids)?);
                }
            }
            Some(session) => {
                check_name("session", session)?;
                for shelf in access.reached() {
                    entries.extend(self.backend.session(&shelf, session, &filter, limit)?);
                }
                entries.reverse();
            }
            None => {
                for shelf in access.visible() {
                    entries.extend(self.backend.newest(&shelf, &filter, limit)?);
                }
                let mut seen = HashSet::new();
                entries.retain(|it| it.is_of_transcript() || seen.insert(it.fingerprint()));
            }
        }
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.time));
        let hits = entries.into_iter().map(|it| Hit {
            memory: it.into(),
            count: 1,
            score: None,
        });
        Ok(Results {
            results: hits.take(limit).collect(),
        })
    }

    /// The shelves to export. Finding them does not block.
    pub(crate) fn exported(key: &Key, dataset: &str, asked: &api::Export) -> Result<Vec<Shelf>> {
        Ok(Access::to_read(key, dataset)?
            .for_end_user(&asked.end_user)?
            .reached())
    }

    /// Those that exist or that the key names, if it grants them.
    pub(crate) fn dataset_names(&self, key: &Key) -> Result<Vec<String>> {
        let names = self
            .backend
            .datasets()?
            .into_iter()
            .chain(key.named().cloned());
        Ok(BTreeSet::from_iter(names.filter(|name| key.may_read(name)))
            .into_iter()
            .collect())
    }

    pub(crate) fn datasets(&self, key: &Key) -> Result<Datasets> {
        let mut datasets = Vec::new();
        for name in &self.dataset_names(key)? {
            let access = Access::to_read(key, name)?;
            let counts = access.visible().map(|shelf| self.backend.count(&shelf));
            let memories = counts.into_iter().sum::<Result<_>>()?;
            datasets.push(Dataset {
                name: name.clone(),
                writable: key.may_write(name),
                memories,
            });
        }
        Ok(Datasets {
            user: key.user.clone(),
            datasets,
        })
    }

    fn near(&self, shelves: &[Shelf], query: &str) -> Result<Near> {
        let mut near = Near::default();
        let Some(model) = self.model.as_deref().filter(|_| !query.trim().is_empty()) else {
            return Ok(near);
        };
        for vector in model.embed(&[query.into()])? {
            for shelf in shelves {
                near.0
                    .extend(self.backend.nearest(shelf, model, &vector)?.0);
            }
        }
        Ok(near)
    }
}

fn filter(tags: Vec<String>, kinds: &[api::Kind]) -> Result<Filter> {
    if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.contains('\0')) {
        return Err(Failure::Invalid(format!(
            "give up to {MAX_TAGS} tags, with no NUL in them"
        )));
    }
    let mut kinds: Vec<_> = kinds.iter().map(|kind| kind.stored()).collect();
    kinds.sort_by_key(|kind| *kind as u8);
    kinds.dedup();
    Ok(Filter {
        tags,
        kinds,
        ..Filter::default()
    })
}

fn limit(asked: Option<usize>) -> Result<usize> {
    Some(asked.unwrap_or(10))
        .filter(|limit| *limit <= MAX_RESULTS)
        .ok_or_else(|| Failure::Invalid(format!("ask for up to {MAX_RESULTS} results")))
}
