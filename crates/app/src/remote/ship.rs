//! Ships a project's journals to the team server. What may leave the machine is decided in `cut`.

use super::Remote;
use crate::output;
use anyhow::Result;
use foreword_agent::without_content;
use foreword_memory::{Call, Entry, Kind, Outbox, Store};
use foreword_server::ClientError;
use foreword_server::api::{self, Memory};

const BATCH: usize = 100;
/// With the last entry, which may grow sixfold as JSON, a batch stays within the server's limit.
const BATCH_BYTES: usize = 1 << 20;

impl Remote {
    /// Says how many entries the server lacked. After a failure, the next call goes on from there.
    pub fn ship(&self, store: &Store, outbox: &mut Outbox) -> Result<usize> {
        self.ship_orders(outbox)?;
        let mut stored = 0;
        for journal in store.unshipped()? {
            let mut parcel = outbox.parcel(&journal, cut)?;
            let is_shared = |entry: &Entry| outbox.orders.shared.contains(&entry.session);
            let shared = self.shares_sessions || parcel.entries.iter().all(|it| is_shared(&it.0));
            // How many are still to go one by one, to find the one that the server refuses.
            let mut suspects = 0usize;
            loop {
                let batch = batch(
                    &parcel.entries,
                    if suspects > 0 { 1 } else { BATCH },
                    shared,
                )?;
                let count = batch.memories.len() + batch.changes.len();
                let send = || {
                    // A server that refuses a large body unread only breaks the connection.
                    let checked = batch
                        .memories
                        .iter()
                        .chain(&batch.changes)
                        .try_for_each(Memory::check);
                    checked.map_err(|cause| ClientError::Refused(cause.to_string()))?;
                    self.call(|client, dataset| client.sync(dataset, &batch))
                };
                match (count > 0).then(send).transpose() {
                    Ok(synced) => {
                        stored += synced.unwrap_or_default().stored;
                        outbox.delivered(&mut parcel, count)?;
                    }
                    Err(ClientError::Refused(_)) if count > 1 => suspects = count + 1,
                    Err(trouble @ ClientError::Refused(_)) => {
                        output::warning(format_args!("a memory stays on this machine: {trouble}"));
                        outbox.refused(&mut parcel)?;
                    }
                    Err(trouble) => return Err(trouble.into()),
                }
                suspects = suspects.saturating_sub(1);
                if parcel.entries.is_empty() {
                    break;
                }
            }
        }
        Ok(stored)
    }

    /// Has the server forget what was forgotten here.
    pub fn ship_orders(&self, outbox: &mut Outbox) -> Result<()> {
        while !outbox.orders.forget.is_empty() {
            let ids = outbox
                .orders
                .forget
                .iter()
                .take(api::MAX_BATCH)
                .cloned()
                .collect();
            let asked = api::Forget {
                ids,
                only_own: true,
                ..<_>::default()
            };
            self.call(|client, dataset| client.forget(dataset, &asked))?;
            asked
                .ids
                .iter()
                .for_each(|id| _ = outbox.orders.forget.remove(id));
            outbox.keep_orders()?;
        }
        Ok(())
    }
}

fn batch(entries: &[(Entry, bool)], most: usize, shared: bool) -> Result<api::Sync> {
    let (mut batch, mut bytes) = (
        api::Sync {
            shared,
            ..<_>::default()
        },
        0,
    );
    for (entry, was_sent) in entries.iter().take(most) {
        let memory = Memory::from(entry.clone());
        bytes += serde_json::to_vec(&memory)?.len();
        if *was_sent {
            &mut batch.changes
        } else {
            &mut batch.memories
        }
        .push(memory);
        if bytes > BATCH_BYTES {
            break;
        }
    }
    Ok(batch)
}

/// What may leave of an entry: never a file's content, a diff or a tool's output.
fn cut(mut entry: Entry, is_imported: bool) -> Option<Entry> {
    let mut call = None;
    match entry.kind {
        _ if entry.temporary => return None,
        Kind::Prompt | Kind::Answer | Kind::Term => {}
        // A note reaches the team, and the session in which it was made does not.
        Kind::Note if !is_imported => entry.session.clear(),
        Kind::Note => {}
        Kind::Tool => {
            let Call {
                tool,
                command,
                failed,
                changed,
                ..
            } = entry.call.take()?;
            // Past the cut in a long command, nothing tells its words from a file's.
            let command = without_content(command.split(" […] ").next()?);
            let paths: Vec<_> = entry.anchors.iter().map(|it| it.path.as_str()).collect();
            let what = if command.is_empty() {
                paths.join(", ")
            } else {
                command.clone()
            };
            entry.text = (!what.is_empty()).then(|| format!("{tool}: {what}"))?;
            call = Some(Call {
                tool,
                command,
                failed,
                changed,
                ..Call::default()
            });
        }
        // A passage is a file's content. A stored fix quotes output and an edit, so fixes are
        // derived again from the calls as they are cut.
        Kind::Passage | Kind::Fix | Kind::Compaction | Kind::End => return None,
    }
    Some(Entry {
        call,
        ..Memory::from(entry).into()
    })
}
