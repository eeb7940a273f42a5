//! Uploads a project's journals and pending deletes to the team server.

use super::mode::Remote;
use super::strip::strip_for_upload;
use crate::notices::Notices;
use anyhow::Result;
use foreword_memory::{Outbox, Store, Upload};
use foreword_server::{ClientError, api};

const MAX_REQUEST_ENTRIES: usize = 100;
/// A request ends with the entry that takes it past this size. Even if that entry grows sixfold as
/// JSON, the request stays within the server's limit.
const FULL_REQUEST_BYTES: usize = 1 << 20;

impl Remote {
    /// Ships all that is waiting, and returns how many entries the server lacked. After a failure,
    /// the next call goes on where this one stopped.
    pub(crate) fn ship(
        &self,
        store: &Store,
        outbox: &mut Outbox,
        notices: &mut dyn Notices,
    ) -> Result<usize> {
        self.ship_pending_deletes(outbox)?;

        let mut stored = 0;
        for journal in store.unshipped()? {
            stored += self.ship_journal(&journal, outbox, notices)?;
        }
        Ok(stored)
    }

    /// Has the server forget what was forgotten on this machine.
    pub(crate) fn ship_pending_deletes(&self, outbox: &mut Outbox) -> Result<()> {
        while !outbox.pending.forget.is_empty() {
            let ids = outbox.pending.forget.iter().take(api::MAX_BATCH);
            let request = api::Forget {
                ids: ids.cloned().collect(),
                only_own: true,
                ..api::Forget::default()
            };
            self.call(|client, dataset| client.forget(dataset, &request))?;

            for id in &request.ids {
                outbox.pending.forget.remove(id);
            }
            outbox.save_pending()?;
        }
        Ok(())
    }

    fn ship_journal(
        &self,
        journal: &str,
        outbox: &Outbox,
        notices: &mut dyn Notices,
    ) -> Result<usize> {
        let mut batch = outbox.upload_batch(journal, strip_for_upload)?;
        if batch.entries.is_empty() {
            // This records that the journal needs no shipping at its present length.
            outbox.mark_delivered(&mut batch, 0)?;
            return Ok(0);
        }

        let shared_sessions = &outbox.pending.shared;
        let mut sessions = batch.entries.iter().map(|upload| &upload.entry.session);
        let is_shared =
            self.shares_sessions || sessions.all(|session| shared_sessions.contains(session));

        let mut stored = 0;
        // The server refuses a request as a whole. Its entries are then sent one by one, to find
        // those that are at fault.
        let mut to_send_singly: usize = 0;
        while !batch.entries.is_empty() {
            let max_entries = if to_send_singly > 0 {
                to_send_singly -= 1;
                1
            } else {
                MAX_REQUEST_ENTRIES
            };
            let request = api::Sync {
                shared: is_shared,
                ..next_request(&batch.entries, max_entries)?
            };
            let count = request.memories.len() + request.changes.len();

            match self.send(&request) {
                Ok(synced) => {
                    stored += synced.stored;
                    outbox.mark_delivered(&mut batch, count)?;
                }
                Err(ClientError::Refused(_)) if count > 1 => to_send_singly = count,
                Err(error @ ClientError::Refused(_)) => {
                    notices.warn(format!("a memory stays on this machine: {error}"));
                    outbox.mark_refused(&mut batch)?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(stored)
    }

    fn send(&self, request: &api::Sync) -> Result<api::Synced, ClientError> {
        // Check here as the server would. It refuses a large body without reading it, which a
        // client sees only as a broken connection.
        for memory in request.memories.iter().chain(&request.changes) {
            if let Err(cause) = memory.check() {
                return Err(ClientError::Refused(cause.to_string()));
            }
        }
        self.call(|client, dataset| client.sync(dataset, request))
    }
}

/// A request with as many of the first entries as fit, and at least one.
fn next_request(entries: &[Upload], max_entries: usize) -> Result<api::Sync> {
    let mut request = api::Sync::default();
    let mut bytes = 0;
    for Upload { entry, was_sent } in entries.iter().take(max_entries) {
        let memory = api::Memory::from(entry.clone());
        bytes += serde_json::to_vec(&memory)?.len();
        if *was_sent {
            request.changes.push(memory);
        } else {
            request.memories.push(memory);
        }

        if bytes > FULL_REQUEST_BYTES {
            break;
        }
    }
    Ok(request)
}
