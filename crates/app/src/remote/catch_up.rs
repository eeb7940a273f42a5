//! Brings the local copies of shipped notes in line with what teammates did to them.

use super::mode::Remote;
use anyhow::Result;
use foreword_memory::{Entry, Store, Time};
use foreword_server::api;

impl Remote {
    /// Revises each shipped note that a teammate has replaced, forgotten or masked. Line maps and
    /// recall during an outage read the local copies, and would otherwise bring such a note back.
    ///
    /// The caller holds the outbox.
    pub(crate) fn catch_up(&self, store: &Store) -> Result<()> {
        let mut changed = Vec::new();
        for notes in store.shipped_notes()?.chunks(api::MAX_RESULTS) {
            let request = api::List {
                ids: notes.iter().map(|note| note.id.clone()).collect(),
                ..api::List::default()
            };
            let found = self.call(|client, dataset| client.list(dataset, &request))?;

            for note in notes {
                let mut on_server = found.results.iter().map(|hit| &hit.memory);
                let revised = revise(note, on_server.find(|memory| memory.id == note.id));
                if revised != *note {
                    changed.push(revised);
                }
            }
        }

        if !changed.is_empty() {
            let mut writer = store.writer()?;
            writer.revise_notes(&changed)?;
            writer.promote()?;
        }
        Ok(())
    }
}

fn revise(note: &Entry, on_server: Option<&api::Memory>) -> Entry {
    let mut revised = note.clone();
    match on_server {
        Some(memory) => {
            revised.superseded = memory.superseded;
            revised.text.clone_from(&memory.text);
        }
        // The note is superseded and not deleted, since the server may merely have lost it.
        None => revised.superseded = Some(Time::now()),
    }
    revised
}
