//! Storing memories, and sharing sessions.

use super::{Access, Team};
use crate::api::{self, MAX_BATCH, Memory, Remember, Share, Shared, Synced, check_name};
use crate::failure::{Failure, Result};
use crate::keys::{Key, hex, random};
use crate::store::Shelf;
use foreword_memory::{Entry, Filter, Kind, Time};
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering;

/// The vectors of a larger batch are made in the background.
const EMBEDDED_AT_ONCE: usize = 100;

struct Arrival {
    entry: Entry,
    /// Whether it is dropped unless an earlier version is stored.
    is_change: bool,
    has_time: bool,
}

impl Team {
    pub(crate) fn remember(&self, key: &Key, dataset: &str, note: Remember) -> Result<Memory> {
        let access = Access::to_write(key, dataset)?.for_end_user(&note.end_user)?;
        let memory = Memory {
            id: note
                .id
                .map_or_else(|| random::<8>().map(|it| hex(&it)), Ok)?,
            text: note.text,
            author: note.author,
            tags: note.tags,
            anchors: note.anchors,
            pinned: note.pinned,
            expires: note.expires,
            replaces: note.replaces.unwrap_or_default(),
            ..Memory::default()
        };
        let Arrival { mut entry, .. } = self.arrival(&access, memory, false)?;
        let (ids, mut changed) = ([entry.id.clone(), entry.replaces.clone()], Vec::new());
        let shelf = access.reached().swap_remove(0);
        self.backend
            .write(&shelf, &[&ids[0], &ids[1]], &mut |mut stored| {
                if !entry.replaces.is_empty() {
                    let old = stored.iter().find(|it| it.id == entry.replaces);
                    let missing = || format!("no note has the id {:?}", entry.replaces);
                    let old = old.ok_or_else(|| Failure::NotFound(missing()))?;
                    entry.inherit(old);
                }
                let arrival = Arrival {
                    entry: entry.clone(),
                    is_change: false,
                    has_time: false,
                };
                // Saying a note again on purpose makes it hold again.
                let is_lapsed = |it: &Entry| {
                    it.id == entry.id && it.user == entry.user && it.superseded.is_some()
                };
                let revived = stored.iter_mut().find(|it| is_lapsed(it)).map(|it| {
                    it.superseded = None;
                    it.clone()
                });
                changed = merge(&stored, vec![arrival])?.0;
                changed.extend(revived.filter(|_| changed.iter().all(|it| it.id != entry.id)));
                let kept = changed.iter().chain(&stored).find(|it| it.id == entry.id);
                entry = kept.unwrap_or(&entry).clone();
                Ok(changed.clone())
            })?;
        self.embed(&shelf, changed);
        Ok(entry.into())
    }

    pub(crate) fn sync(&self, key: &Key, dataset: &str, batch: api::Sync) -> Result<Synced> {
        let access = Access::to_write(key, dataset)?.for_end_user(&batch.end_user)?;
        let count = batch.memories.len() + batch.changes.len();
        if count > MAX_BATCH {
            return Err(Failure::TooLarge(format!(
                "send up to {MAX_BATCH} memories at once"
            )));
        }
        if batch.shared && access.end_user.is_some() {
            return Err(Failure::invalid(
                "an end user's sessions cannot be shared; drop one",
            ));
        }
        let mut shelves = BTreeMap::<Shelf, Vec<Arrival>>::new();
        let new = batch.memories.into_iter().map(|it| (it, false));
        for (memory, is_change) in new.chain(batch.changes.into_iter().map(|it| (it, true))) {
            let arrival = self.arrival(&access, memory, is_change)?;
            let is_open = batch.shared || matches!(arrival.entry.kind, Kind::Note | Kind::Term);
            let shelf = if is_open {
                access.reached().swap_remove(0)
            } else {
                access.own()
            };
            shelves.entry(shelf).or_default().push(arrival);
        }
        let mut stored = 0;
        for (shelf, arrivals) in shelves {
            stored += self.store(&shelf, arrivals)?;
        }
        Ok(Synced {
            stored,
            known: count - stored,
        })
    }

    /// The turns are copied first, so a failure loses none, and sharing again finishes it.
    pub(crate) fn share(
        &self,
        key: &Key,
        dataset: &str,
        Share { session }: Share,
    ) -> Result<Shared> {
        let access = Access::to_write(key, dataset)?;
        check_name("session", &session)?;
        let turns =
            self.backend
                .session(&access.own(), &session, &Filter::default(), usize::MAX)?;
        for turns in turns.chunks(MAX_BATCH) {
            let arrival = |it: &Entry| Arrival {
                entry: it.clone(),
                is_change: false,
                has_time: true,
            };
            self.store(&access.team(), turns.iter().map(arrival).collect())?;
        }
        if !turns.is_empty() {
            let ids: Vec<_> = turns.iter().map(|turn| turn.id.as_str()).collect();
            self.backend.erase(&access.own(), &ids, &[])?;
        }
        Ok(Shared {
            shared: turns.len(),
        })
    }

    /// A client is not trusted to have redacted.
    fn arrival(&self, access: &Access, memory: Memory, is_change: bool) -> Result<Arrival> {
        memory.check()?;
        let has_time = memory.time.is_some();
        let mut entry = Entry {
            user: access.user.to_owned(),
            ..memory.into()
        };
        entry
            .texts_mut()
            .filter(|it| !it.is_empty())
            .for_each(|it| *it = self.cleaned(it));
        Ok(Arrival {
            entry,
            is_change,
            has_time,
        })
    }

    /// Says how many of them changed anything.
    fn store(&self, shelf: &Shelf, mut arrivals: Vec<Arrival>) -> Result<usize> {
        let ids = arrivals
            .iter()
            .flat_map(|it| [it.entry.id.clone(), it.entry.replaces.clone()]);
        let ids: Vec<_> = ids.filter(|id| !id.is_empty()).collect();
        let (mut changed, mut count) = (Vec::new(), 0);
        self.backend.write(
            shelf,
            &Vec::from_iter(ids.iter().map(String::as_str)),
            &mut |stored| {
                (changed, count) = merge(&stored, std::mem::take(&mut arrivals))?;
                Ok(changed.clone())
            },
        )?;
        self.embed(shelf, changed);
        Ok(count)
    }

    /// The entries are safe by now, so a failure only leaves their vectors for later.
    pub(super) fn embed(&self, shelf: &Shelf, mut entries: Vec<Entry>) {
        entries.retain(Entry::has_meaning);
        let Some(model) = self.model.as_deref().filter(|_| !entries.is_empty()) else {
            return;
        };
        if entries.len() > EMBEDDED_AT_ONCE || self.backend.embed(shelf, &entries, model).is_err() {
            self.lacks_vectors.store(true, Ordering::SeqCst);
        }
    }
}

/// The entries to store, each once, and how many arrivals made a difference. Arriving twice makes
/// none.
fn merge(stored: &[Entry], arrivals: Vec<Arrival>) -> Result<(Vec<Entry>, usize)> {
    let mut all: HashMap<_, _> = stored
        .iter()
        .map(|it| (it.id.clone(), it.clone()))
        .collect();
    let (mut order, mut count) = (Vec::new(), 0);
    for Arrival {
        mut entry,
        is_change,
        has_time,
    } in arrivals
    {
        match all.get(&entry.id) {
            None if is_change => continue,
            None => {}
            Some(old) => match next_version(old, entry, has_time)? {
                Some(new) => entry = new,
                None => continue,
            },
        }
        let replaced = all.get_mut(&entry.replaces).filter(|it| it.id != entry.id);
        if let Some(old) = replaced.filter(|it| it.kind == Kind::Note && it.superseded.is_none()) {
            old.superseded = Some(entry.time.min(Time::now()));
            order.push(old.id.clone());
        }
        order.push(entry.id.clone());
        all.insert(entry.id.clone(), entry);
        count += 1;
    }
    Ok((
        order.iter().filter_map(|id| all.remove(id)).collect(),
        count,
    ))
}

/// What takes the place of `old` when `new` arrives with its id, if anything does.
fn next_version(old: &Entry, mut new: Entry, has_time: bool) -> Result<Option<Entry>> {
    // A vocabulary is the whole team's to update.
    let is_foreign = old.user != new.user && new.kind != Kind::Term;
    if old.kind != new.kind || old.session != new.session || is_foreign && old.text != new.text {
        let id = new.id;
        return Err(Failure::Invalid(format!(
            "another memory has the id {id:?}; give this a new one"
        )));
    }
    new.time = if has_time { new.time } else { old.time };
    // A late copy must not bring back what a teammate has replaced or masked.
    if new.kind == Kind::Note {
        new.superseded = old.superseded.or(new.superseded);
    }
    if old.is_masked() {
        new = Entry {
            pinned: new.pinned,
            expires: new.expires,
            superseded: new.superseded,
            ..old.clone()
        };
    }
    let is_same = *old
        == Entry {
            user: old.user.clone(),
            ..new.clone()
        };
    Ok((!is_same && !is_foreign).then_some(new))
}
