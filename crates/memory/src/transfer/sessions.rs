//! Adds the entries that a transcript gives to their session's journal, as far as they are new.

use super::import_log::ImportLog;
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::journal;
use crate::store::Store;
use crate::text::one_line;
use crate::time::Time;
use crate::writer::Writer;
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

/// An entry is matched by this much of its start, since its end may have been cut elsewhere.
const MATCHED_BYTES: usize = 200;

/// Stores the sessions of transcripts. Promote afterwards.
pub struct SessionImport<'a> {
    /// The stores into which the hook may have captured the same sessions.
    stores: &'a [Store],
    import_log: ImportLog,
    /// The ids that are not in the log's file yet.
    unrecorded: Vec<String>,
    now: Time,
}

impl<'a> SessionImport<'a> {
    /// Make it while holding the [`Writer`] that it is used with.
    pub fn new(stores: &'a [Store]) -> Result<Self> {
        Ok(Self {
            stores,
            import_log: ImportLog::of(stores)?,
            unrecorded: Vec::new(),
            now: Time::now(),
        })
    }

    /// Whether anything of the session is stored, or has been forgotten.
    pub fn has_had(&self, session: &str) -> bool {
        self.import_log.has_closed(session)
            || self.stores.iter().any(|store| store.has_session(session))
    }

    /// `entries` are those of one session, masked and in order. Returns how many were new.
    pub fn add(&mut self, writer: &mut Writer, entries: Vec<Entry>) -> Result<usize> {
        let stored = self.stored_of(&entries)?;
        let watched = watched_span(&entries, &stored);
        let mut earlier = Vec::new();
        let mut later = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            // What the hook left out while it watched was left out on purpose, or forgotten. Only a
            // rejection never reaches it.
            let is_watched = watched.as_ref().is_some_and(|span| span.contains(&index));
            if !self.claim(&entry, &stored) || (is_watched && !entry.is_rejection()) {
                continue;
            }
            if watched.as_ref().is_none_or(|span| index > *span.end()) {
                later.push(entry);
            } else {
                earlier.push(entry);
            }
        }
        self.store(writer, earlier, later)
    }

    /// Adds only the rejections among `entries`, and only those of turns whose prompt is stored.
    pub fn add_rejections(&mut self, writer: &mut Writer, entries: Vec<Entry>) -> Result<usize> {
        let stored = self.stored_of(&entries)?;
        let stored_keys: FxHashSet<_> = stored.iter().map(key_of).collect();
        let mut rejections = Vec::new();
        let mut is_turn_stored = false;
        for entry in entries {
            if !entry.is_rejection() {
                is_turn_stored = stored_keys.contains(&key_of(&entry));
            } else if is_turn_stored && self.claim(&entry, &stored) {
                rejections.push(entry);
            }
        }
        self.store(writer, rejections, Vec::new())
    }

    /// Keeps these entries from being added, now or later.
    pub fn leave_out(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.claim(entry, &[]);
        }
    }

    /// What the stores have of the session that `entries` are of.
    fn stored_of(&self, entries: &[Entry]) -> Result<Vec<Entry>> {
        let mut stored = Vec::new();
        let Some(first) = entries.first() else {
            return Ok(stored);
        };
        for store in self.stores {
            stored.extend(store.entries(&journal::name_for_session(&first.session))?);
        }
        Ok(stored)
    }

    /// Marks an entry as read, and says whether it may be added.
    fn claim(&mut self, entry: &Entry, stored: &[Entry]) -> bool {
        if !self.import_log.mark_seen(entry) {
            return false;
        }
        self.unrecorded.push(entry.id.clone());
        let is_same = |own: &Entry| {
            own.id == entry.id
                || (entry.is_rejection() && own.is_rejection() && own.text == entry.text)
        };
        !self.import_log.is_closed_to(entry) && !stored.iter().any(is_same)
    }

    /// Puts the `earlier` entries among the stored ones by their times, and the `later` ones last.
    fn store(
        &self,
        writer: &mut Writer,
        mut earlier: Vec<Entry>,
        mut later: Vec<Entry>,
    ) -> Result<usize> {
        let Some(first) = earlier.iter().chain(&later).next() else {
            return Ok(0);
        };
        let name = journal::name_for_session(&first.session);
        let count = earlier.len() + later.len();
        for entry in earlier.iter_mut().chain(&mut later) {
            entry.imported = Some(self.now);
        }
        if !earlier.is_empty() {
            let found = journal::Content {
                entries: earlier,
                ..journal::Content::default()
            };
            writer.merge_into(&name, found)?;
        }
        writer.append(&name, &later)?;
        Ok(count)
    }

    /// Records that all which was added has been read.
    pub fn finish(self, writer: &Writer) -> Result<()> {
        writer.store.add_to_import_log(&self.unrecorded)
    }
}

/// The indices of the first and the last of `entries` that the hook has captured too.
fn watched_span(entries: &[Entry], stored: &[Entry]) -> Option<RangeInclusive<usize>> {
    // The last index comes first in each list, so that each capture takes the first that is left.
    let mut indices = FxHashMap::<u64, Vec<usize>>::default();
    for (index, entry) in entries.iter().enumerate().rev() {
        indices.entry(key_of(entry)).or_default().push(index);
    }
    let captured = stored.iter().filter(|entry| entry.imported.is_none());
    let taken: Vec<_> = captured
        .filter_map(|entry| indices.get_mut(&key_of(entry))?.pop())
        .collect();
    Some(*taken.iter().min()?..=*taken.iter().max()?)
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
