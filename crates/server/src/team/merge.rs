//! Decides what to store when memories arrive, given those that are stored under the same ids.
//!
//! Clients send a batch again after any failure, so arriving twice must change nothing.

use crate::failure::{Failure, Result};
use foreword_memory::{Entry, Kind, Time};
use std::collections::HashMap;

/// An entry that a client has sent, checked and redacted.
pub(super) struct Arrival {
    pub entry: Entry,
    /// Whether it is dropped unless an earlier version is stored.
    pub is_change: bool,
    /// Whether the client gave its time. If not, an earlier version's is kept.
    pub has_time: bool,
}

#[derive(Default)]
pub(super) struct Merged {
    /// The entries to store, each once. They include the notes that were superseded.
    pub changed: Vec<Entry>,
    /// How many arrivals made a difference.
    pub accepted: usize,
}

/// `stored` must hold the entries with the arrivals' ids, and those that they replace.
pub(super) fn merge(stored: &[Entry], arrivals: Vec<Arrival>) -> Result<Merged> {
    let mut by_id: HashMap<_, _> = stored
        .iter()
        .map(|entry| (entry.id.clone(), entry.clone()))
        .collect();
    let mut changed_ids = Vec::new();
    let mut accepted = 0;

    for arrival in arrivals {
        let version = match by_id.get(&arrival.entry.id) {
            Some(old) => next_version(old, arrival)?,
            None if arrival.is_change => None,
            None => Some(arrival.entry),
        };
        let Some(entry) = version else {
            continue;
        };

        if let Some(replaced) = by_id.get_mut(&entry.replaces)
            && replaced.id != entry.id
            && replaced.kind == Kind::Note
            && replaced.superseded.is_none()
        {
            replaced.superseded = Some(entry.time.min(Time::now()));
            changed_ids.push(replaced.id.clone());
        }
        changed_ids.push(entry.id.clone());
        by_id.insert(entry.id.clone(), entry);
        accepted += 1;
    }

    // An id that is listed twice is found only the first time.
    let changed = changed_ids.iter().filter_map(|id| by_id.remove(id));
    Ok(Merged {
        changed: changed.collect(),
        accepted,
    })
}

/// Like [`merge`], for one note that a user states on purpose. It inherits from the note that it
/// replaces, and holds again if it was superseded. Returns the entries to store, and leaves in
/// `note` the version that then holds.
pub(super) fn merge_stated_note(mut stored: Vec<Entry>, note: &mut Entry) -> Result<Vec<Entry>> {
    if !note.replaces.is_empty() {
        let Some(replaced) = stored.iter().find(|entry| entry.id == note.replaces) else {
            let problem = format!("no note has the id {:?}", note.replaces);
            return Err(Failure::NotFound(problem));
        };
        note.inherit(replaced);
    }

    let mut revived = None;
    if let Some(old) = stored.iter_mut().find(|entry| entry.id == note.id)
        && old.user == note.user
        && old.superseded.is_some()
    {
        old.superseded = None;
        revived = Some(old.clone());
    }

    let arrival = Arrival {
        entry: note.clone(),
        is_change: false,
        has_time: false,
    };
    let mut changed = merge(&stored, vec![arrival])?.changed;
    if let Some(revived) = revived
        && changed.iter().all(|entry| entry.id != note.id)
    {
        changed.push(revived);
    }

    let mut versions = changed.iter().chain(&stored);
    if let Some(kept) = versions.find(|entry| entry.id == note.id) {
        note.clone_from(kept);
    }
    Ok(changed)
}

/// What takes the place of `old` when an entry arrives with its id, if anything does.
fn next_version(old: &Entry, arrival: Arrival) -> Result<Option<Entry>> {
    let mut new = arrival.entry;
    // A vocabulary is the whole team's to update.
    let is_foreign = old.user != new.user && new.kind != Kind::Term;
    let is_other_memory =
        old.kind != new.kind || old.session != new.session || (is_foreign && old.text != new.text);
    if is_other_memory {
        return Err(Failure::Invalid(format!(
            "another memory has the id {:?}; give this a new one",
            new.id
        )));
    }
    if is_foreign {
        return Ok(None);
    }

    if !arrival.has_time {
        new.time = old.time;
    }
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

    let but_for_user = Entry {
        user: old.user.clone(),
        ..new.clone()
    };
    if but_for_user == *old {
        return Ok(None);
    }
    Ok(Some(new))
}
