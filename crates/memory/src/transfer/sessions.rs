//! Adds the entries that a transcript gives to their session's journal, as far as they are new.

use super::ledger::Ledger;
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::journal;
use crate::store::Store;
use crate::text::one_line;
use crate::time::Time;
use crate::writer::Writer;
use foreword_base::hash::hash;
use rustc_hash::FxHashSet;

/// An entry is matched by this much of its start, since its end may have been cut elsewhere.
const MATCHED_BYTES: usize = 200;

/// Stores the sessions of transcripts. Promote afterwards.
pub struct SessionImport<'a> {
    /// The stores into which the hook may have captured the same sessions.
    stores: &'a [Store],
    ledger: Ledger,
    /// The ids that are not in the ledger's file yet.
    unrecorded: Vec<String>,
    now: Time,
}

impl<'a> SessionImport<'a> {
    /// Make it while holding the [`Writer`] that it is used with.
    pub fn new(stores: &'a [Store]) -> Result<Self> {
        Ok(Self {
            stores,
            ledger: Ledger::of(stores)?,
            unrecorded: Vec::new(),
            now: Time::now(),
        })
    }

    /// `entries` are those of one session, masked and in order. Returns how many were new.
    pub fn add(&mut self, writer: &mut Writer, entries: Vec<Entry>) -> Result<usize> {
        let Some(session) = entries.first().map(|entry| entry.session.clone()) else {
            return Ok(0);
        };
        let mut stored = Vec::new();
        for store in self.stores {
            stored.extend(store.entries(&journal::name_for_session(&session))?);
        }
        let stored_ids: FxHashSet<_> = stored.iter().map(|entry| &entry.id).collect();
        let watched = watched_span(&entries, &stored);

        let mut earlier = Vec::new();
        let mut later = Vec::new();
        for (index, mut entry) in entries.into_iter().enumerate() {
            if self.ledger.has_seen(&entry) {
                continue;
            }
            self.ledger.mark_seen(&entry);
            self.unrecorded.push(entry.id.clone());
            // What the hook left out while it watched was left out on purpose, or forgotten. Only a
            // rejection never reaches it.
            let is_rejection = entry.kind == Kind::Prompt && entry.call.is_some();
            let is_watched = watched.as_ref().is_some_and(|span| span.contains(&index));
            let is_known = stored_ids.contains(&entry.id)
                || self.ledger.is_closed_to(&entry)
                || (is_watched && !is_rejection)
                || (is_rejection && stored.iter().any(|own| key_of(own) == key_of(&entry)));
            if is_known {
                continue;
            }

            entry.imported = Some(self.now);
            let is_last = watched
                .as_ref()
                .map_or(!is_rejection || stored.is_empty(), |span| {
                    index > *span.end()
                });
            if is_last {
                later.push(entry);
            } else {
                earlier.push(entry);
            }
        }

        let added = earlier
            .iter()
            .chain(&later)
            .filter(|entry| !entry.kind.is_marker())
            .count();
        if added == 0 {
            return Ok(0);
        }
        let name = journal::name_for_session(&session);
        if !earlier.is_empty() {
            let found = journal::Content {
                entries: earlier,
                ..journal::Content::default()
            };
            writer.merge_into(&name, found)?;
        }
        writer.append(&name, &later)?;
        Ok(added)
    }

    /// Records that all which was added has been read.
    pub fn finish(self, writer: &Writer) -> Result<()> {
        writer.store.add_to_ledger(&self.unrecorded)
    }
}

/// The indices of the first and the last of `entries` that the hook has captured too.
fn watched_span(entries: &[Entry], stored: &[Entry]) -> Option<std::ops::RangeInclusive<usize>> {
    let keys: Vec<_> = entries.iter().map(key_of).collect();
    let captured = stored
        .iter()
        .filter(|entry| entry.imported.is_none() && !entry.kind.is_marker());

    // Each capture takes the first entry of its kind and text that no other has.
    let mut is_taken = vec![false; entries.len()];
    for key in captured.map(key_of) {
        if let Some(index) = (0..keys.len()).find(|&index| keys[index] == key && !is_taken[index]) {
            is_taken[index] = true;
        }
    }
    let first = is_taken.iter().position(|&is_taken| is_taken)?;
    let last = is_taken.iter().rposition(|&is_taken| is_taken)?;
    Some(first..=last)
}

/// Equal for the same event, whether the hook or a transcript gave it. The rest of a tool call's
/// entry depends on the files at that time.
fn key_of(entry: &Entry) -> u64 {
    let subject = match &entry.call {
        Some(call) if entry.kind == Kind::Tool => {
            let path = entry.anchors.first().map_or("", |anchor| &anchor.path);
            let subject = if call.command.is_empty() {
                path
            } else {
                &call.command
            };
            format!("{} {subject}", call.tool)
        }
        _ => entry.text.clone(),
    };
    hash(&format!(
        "{} {}",
        entry.kind,
        one_line(&subject, MATCHED_BYTES)
    ))
}
