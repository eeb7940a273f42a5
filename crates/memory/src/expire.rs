//! Raw captures expire by age and size. Notes, imports and summaries of fixes stay. Episodes and
//! rules go with the captures that they are made of.

use crate::dataset::Dataset;
use crate::derive::find_fixes;
use crate::disk;
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::journal::{self, JournalFile};
use crate::time::{DAY, Time};
use crate::writer::Writer;
use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::time::Duration;

const CHECK_EVERY: Duration = Duration::from_secs(86_400);
/// The time at which this file was modified is that of the last check.
const STAMP_FILE: &str = "expired";

/// How long, and how much, raw captures are kept.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// `None` keeps captures of any age.
    pub days: Option<NonZeroU64>,
    /// For all session journals of a dataset. `None` is no limit.
    pub bytes: Option<NonZeroU64>,
}

/// When to look for captures that are too old, which takes reading all of them.
#[derive(Clone, Copy, PartialEq)]
pub enum AgeCheck {
    Now,
    /// Once a day.
    WhenDue,
}

/// An entry that may expire.
struct Capture<'a> {
    time: Time,
    stored_since: Time,
    /// The size of its line.
    bytes: u64,
    journal: &'a str,
}

/// The times before which captures go. They differ for imported sessions, whose age counts from the
/// import, and of which the earliest make room first.
#[derive(Clone, Copy)]
struct Cutoff {
    by_age: Time,
    by_size: Time,
}

impl Cutoff {
    fn takes(self, time: Time, stored_since: Time) -> bool {
        stored_since < self.by_age || time < self.by_size
    }
}

impl Writer<'_> {
    /// Returns how many entries went.
    pub fn expire(&mut self, retention: Retention, age_check: AgeCheck) -> Result<usize> {
        let sessions = self.expirable_journals()?;
        let excess_bytes = retention.excess(sessions.iter().map(|file| file.length).sum());
        let stamp = self.store.folder().join(STAMP_FILE);
        let was_checked = disk::age(&stamp).is_some_and(|age| age < CHECK_EVERY);
        if was_checked && age_check == AgeCheck::WhenDue && excess_bytes == 0 {
            return Ok(0);
        }

        let mut captures = self.captures(&sessions)?;
        let cutoff = retention.cutoff(&captures, excess_bytes);
        captures.retain(|capture| cutoff.takes(capture.time, capture.stored_since));

        let affected: BTreeSet<_> = captures.iter().map(|capture| capture.journal).collect();
        if !affected.is_empty() {
            self.discard_derived()?;
        }
        for journal in affected {
            self.expire_journal(journal, cutoff)?;
        }
        disk::write(&stamp, Time::now().to_string().as_bytes())?;
        Ok(captures.len())
    }

    /// The sessions' journals, except those that a team server still lacks: an outage, however
    /// long, must lose nothing.
    fn expirable_journals(&self) -> Result<Vec<JournalFile>> {
        let mut sessions = self.store.journals_where(journal::is_session)?;
        if matches!(self.store.dataset, Dataset::Team { .. }) {
            let unshipped = self.store.unshipped()?;
            sessions.retain(|file| !unshipped.contains(&file.name));
        }
        Ok(sessions)
    }

    /// Oldest first.
    fn captures<'a>(&self, sessions: &'a [JournalFile]) -> Result<Vec<Capture<'a>>> {
        let mut captures = Vec::new();
        for file in sessions {
            for entry in self.store.entries(&file.name)? {
                if entry.kind == Kind::Fix {
                    continue;
                }
                let json = serde_json::to_vec(&entry).expect("an entry is plain data");
                captures.push(Capture {
                    time: entry.time,
                    stored_since: entry.stored_since(),
                    bytes: (json.len() + journal::LINE_OVERHEAD_BYTES) as u64,
                    journal: &file.name,
                });
            }
        }
        captures.sort_by_key(|capture| capture.time);
        Ok(captures)
    }

    /// Removes the entries before `cutoff`, and keeps the fixes that were derived from them.
    fn expire_journal(&self, journal: &str, cutoff: Cutoff) -> Result<()> {
        let is_old = |entry: &Entry| cutoff.takes(entry.time, entry.stored_since());

        // An old fix moves to the notes, which do not expire.
        let entries = self.store.entries(journal)?;
        let mut old_fixes = find_fixes(&entries);
        old_fixes.extend(entries.into_iter().filter(|entry| entry.kind == Kind::Fix));
        old_fixes.retain(is_old);
        self.append(journal::NOTES, &old_fixes)?;

        // A newer fix that loses one of its calls cannot be derived again, so it is written out.
        self.rewrite(journal, |content| {
            let old_entries = content.entries.iter().filter(|entry| is_old(entry));
            let old_ids: BTreeSet<_> = old_entries.map(|entry| &entry.id).collect();
            let loses_a_call = |fix: &Entry| fix.from.iter().any(|id| old_ids.contains(id));
            let mut fixes = find_fixes(&content.entries);
            fixes.retain(|fix| !is_old(fix) && loses_a_call(fix));
            content.entries.retain(|entry| !is_old(entry));
            content.entries.extend(fixes);
        })
    }
}

impl Retention {
    /// How many of `total` bytes must go. Over the limit, that is all above three quarters of it,
    /// which keeps the next rebuild far off.
    fn excess(self, total: u64) -> u64 {
        match self.bytes.map(NonZeroU64::get) {
            Some(limit) if total > limit => total - limit / 4 * 3,
            _ => 0,
        }
    }

    /// Takes the captures that are too old, and as many more as it takes to free `excess_bytes`.
    /// `captures` are oldest first.
    fn cutoff(self, captures: &[Capture], mut excess_bytes: u64) -> Cutoff {
        let mut by_size = Time(i64::MIN);
        for capture in captures {
            if excess_bytes == 0 {
                break;
            }
            excess_bytes = excess_bytes.saturating_sub(capture.bytes);
            by_size = Time(capture.time.0 + 1);
        }
        Cutoff {
            by_age: self.oldest_allowed(),
            by_size,
        }
    }

    fn oldest_allowed(self) -> Time {
        let Some(days) = self.days else {
            return Time(i64::MIN);
        };
        let days = i64::try_from(days.get()).unwrap_or(i64::MAX);
        Time(Time::now().0.saturating_sub(days.saturating_mul(DAY)))
    }
}
