//! Records what has been read of agents' transcripts, so that nothing is stored twice and nothing
//! that was forgotten returns. It holds no text, and no hash of any.
//!
//! | Line | Says |
//! |---|---|
//! | `ID` | The event that would give the entry with this id has been dealt with |
//! | `SESSION TIME` | Something that the hook captured was forgotten. Nobody can tell which event it was, so none of the session's events up to this time is read |
//!
//! `SESSION` is a hash of the session's id.

use crate::entry::{Entry, Kind};
use crate::error::{Error, Result};
use crate::store::Store;
use crate::time::Time;
use crate::{disk, ids};
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct ImportLog {
    /// The hashes of the ids.
    seen: FxHashSet<u64>,
    closed_until: FxHashMap<u64, Time>,
}

impl ImportLog {
    /// What the stores record together.
    pub fn of(stores: &[Store]) -> Result<Self> {
        let mut import_log = Self::default();
        for store in stores {
            let bytes = disk::read(&store.import_log_path())?;
            for line in String::from_utf8_lossy(&bytes).lines() {
                import_log.add_line(line);
            }
        }
        Ok(import_log)
    }

    fn add_line(&mut self, line: &str) {
        let Some((session, time)) = line.split_once(' ') else {
            self.seen.insert(hash(line));
            return;
        };
        if let (Some(session), Ok(time)) = (ids::from_hex(session), time.parse::<Time>()) {
            let until = self.closed_until.entry(session).or_default();
            *until = time.max(*until);
        }
    }

    pub(super) fn has_closed(&self, session: &str) -> bool {
        self.closed_until.contains_key(&hash(session))
    }

    pub(super) fn is_closed_to(&self, entry: &Entry) -> bool {
        let until = self.closed_until.get(&hash(&entry.session));
        until.is_some_and(|until| entry.time <= *until)
    }

    /// Says whether the entry is new. It does not write: see [`Store::add_to_import_log`].
    pub(super) fn mark_seen(&mut self, entry: &Entry) -> bool {
        self.seen.insert(hash(&entry.id))
    }
}

impl Store {
    /// Call it before these entries are removed or masked.
    pub(crate) fn close_transcripts_of<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Result<()> {
        let now = Time::now();
        let mut lines = BTreeSet::new();
        for entry in entries {
            let is_captured = matches!(entry.kind, Kind::Prompt | Kind::Answer | Kind::Tool);
            if !is_captured || !entry.user.is_empty() {
                continue;
            }
            lines.insert(match entry.imported {
                // A kill may have come between storing it and recording that.
                Some(_) => entry.id.clone(),
                None => format!("{} {now}", ids::hex_hash(&entry.session)),
            });
        }
        self.add_to_import_log(&Vec::from_iter(lines))
    }

    pub(super) fn add_to_import_log(&self, lines: &[String]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        // A line break comes first, since a kill may have left half a line.
        let text = format!("\n{}\n", lines.join("\n"));
        let path = self.import_log_path();
        let file = disk::append(&path, text.as_bytes())?;
        file.sync_data().map_err(Error::io("write", &path))
    }
}
