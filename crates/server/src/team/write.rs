//! Storing memories, and sharing sessions.

use super::access::Access;
use super::merge::{Arrival, Merged, merge, merge_stated_note};
use super::service::Team;
use crate::api::{self, MAX_BATCH, check_name};
use crate::failure::{Failure, Result};
use crate::keys::{Key, random_hex};
use crate::store::Partition;
use foreword_memory::{Entry, Filter, Kind};
use std::collections::BTreeMap;

/// The random bytes in the id of a note that arrives without one.
const ID_BYTES: usize = 8;

impl Team {
    /// Stores one note, and returns it as it is stored.
    pub(crate) fn remember(
        &self,
        key: &Key,
        dataset: &str,
        request: api::Remember,
    ) -> Result<api::Memory> {
        let access = Access::to_write(key, dataset)?.for_end_user(request.end_user.as_deref())?;
        let id = match request.id {
            Some(id) => id,
            None => random_hex::<ID_BYTES>()?,
        };
        let memory = api::Memory {
            id,
            text: request.text,
            author: request.author,
            tags: request.tags,
            anchors: request.anchors,
            pinned: request.pinned,
            expires: request.expires,
            replaces: request.replaces.unwrap_or_default(),
            ..api::Memory::default()
        };
        let mut note = self.receive(&access, memory)?.entry;

        let partition = access.for_notes();
        let id = note.id.clone();
        let replaced_id = note.replaces.clone();
        let mut changed = Vec::new();
        let mut decide = |stored| {
            changed = merge_stated_note(stored, &mut note)?;
            Ok(changed.clone())
        };
        self.backend
            .write(&partition, &[&id, &replaced_id], &mut decide)?;

        self.embed(&partition, changed);
        Ok(note.into())
    }

    /// Stores a batch. Notes and terms go to the team, and turns only if the batch is shared.
    pub(crate) fn sync(&self, key: &Key, dataset: &str, batch: api::Sync) -> Result<api::Synced> {
        let access = Access::to_write(key, dataset)?.for_end_user(batch.end_user.as_deref())?;
        let count = batch.memories.len() + batch.changes.len();
        if count > MAX_BATCH {
            return Err(Failure::TooLarge(format!(
                "send up to {MAX_BATCH} memories at once"
            )));
        }
        if batch.shared && batch.end_user.is_some() {
            return Err(Failure::invalid(
                "an end user's sessions cannot be shared; drop one",
            ));
        }

        let mut arrivals = Vec::with_capacity(count);
        for memory in batch.memories {
            arrivals.push(self.receive(&access, memory)?);
        }
        for memory in batch.changes {
            arrivals.push(Arrival {
                is_change: true,
                ..self.receive(&access, memory)?
            });
        }

        let mut by_partition = BTreeMap::<Partition, Vec<Arrival>>::new();
        for arrival in arrivals {
            let is_turn = !matches!(arrival.entry.kind, Kind::Note | Kind::Term);
            let partition = if is_turn && !batch.shared {
                access.own()
            } else {
                access.for_notes()
            };
            by_partition.entry(partition).or_default().push(arrival);
        }

        let mut stored = 0;
        for (partition, arrivals) in by_partition {
            stored += self.store(&partition, arrivals)?;
        }
        Ok(api::Synced {
            stored,
            known: count - stored,
        })
    }

    /// Moves a session's turns from the caller's partition to the team's. They are copied before
    /// they are erased, so a failure loses none, and sharing again finishes it.
    pub(crate) fn share(
        &self,
        key: &Key,
        dataset: &str,
        api::Share { session }: api::Share,
    ) -> Result<api::Shared> {
        let access = Access::to_write(key, dataset)?;
        check_name("session", &session)?;
        let own = access.own();
        let turns = self
            .backend
            .session(&own, &session, &Filter::default(), usize::MAX)?;

        for batch in turns.chunks(MAX_BATCH) {
            let arrivals = batch.iter().map(|turn| Arrival {
                entry: turn.clone(),
                is_change: false,
                has_time: true,
            });
            self.store(&access.team(), arrivals.collect())?;
        }
        if !turns.is_empty() {
            let ids: Vec<_> = turns.iter().map(|turn| turn.id.as_str()).collect();
            self.backend.erase(&own, &ids, &[])?;
        }

        Ok(api::Shared {
            shared: turns.len(),
        })
    }

    /// Checks a memory, marks it as the caller's, and redacts it, since a client is not trusted to
    /// have done that.
    fn receive(&self, access: &Access, memory: api::Memory) -> Result<Arrival> {
        memory.check()?;
        let has_time = memory.time.is_some();

        let mut entry = Entry::from(memory);
        entry.user = access.user.to_owned();
        for text in entry.texts_mut() {
            if !text.is_empty() {
                *text = self.redacted(text);
            }
        }

        Ok(Arrival {
            entry,
            is_change: false,
            has_time,
        })
    }

    /// Returns how many of the arrivals changed anything.
    fn store(&self, partition: &Partition, mut arrivals: Vec<Arrival>) -> Result<usize> {
        let mut ids = Vec::new();
        for Arrival { entry, .. } in &arrivals {
            ids.push(entry.id.clone());
            if !entry.replaces.is_empty() {
                ids.push(entry.replaces.clone());
            }
        }
        let ids: Vec<_> = ids.iter().map(String::as_str).collect();

        let mut merged = Merged::default();
        self.backend.write(partition, &ids, &mut |stored| {
            merged = merge(&stored, std::mem::take(&mut arrivals))?;
            Ok(merged.changed.clone())
        })?;

        self.embed(partition, merged.changed);
        Ok(merged.accepted)
    }
}
