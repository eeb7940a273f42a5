//! Raw captures expire by age and size. Notes, imports and summaries of fixes stay.

use super::{Writer, fixes};
use crate::time::DAY;
use crate::{Dataset, Entry, Kind, Result, Time, disk, journal};
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// 0 keeps captures of any age.
    pub days: u64,
    /// For all session journals of a dataset. 0 is no limit.
    pub bytes: u64,
}

const CHECK_EVERY: Duration = Duration::from_secs(86_400);

impl Writer<'_> {
    /// Says how many entries went. Ages are checked once a day, unless `now` is set.
    pub fn expire(&mut self, retention: Retention, now: bool) -> Result<usize> {
        let mut sessions = self.store.journals()?;
        sessions.retain(|it| journal::is_session(&it.name));
        // An outage, however long, must lose nothing.
        if matches!(self.store.dataset, Dataset::Team { .. }) {
            let waiting = self.store.unshipped()?;
            sessions.retain(|it| !waiting.contains(&it.name));
        }
        let total: u64 = sessions.iter().map(|it| it.length).sum();
        let is_large = retention.bytes > 0 && total > retention.bytes;
        let stamp = self.store.folder().join("expired");
        let since = stamp
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|it| it.elapsed().ok());
        if !now && !is_large && since.is_some_and(|since| since < CHECK_EVERY) {
            return Ok(0);
        }
        let mut captures = Vec::new();
        for (place, journal) in sessions.iter().enumerate() {
            let entries = self.store.read(&journal.name)?.entries;
            let size =
                |entry: &Entry| serde_json::to_vec(entry).map_or(0, |it| it.len() as u64 + 10);
            captures.extend(
                entries
                    .iter()
                    .filter(|it| is_raw(it))
                    .map(|it| (it.time, size(it), place)),
            );
        }
        captures.sort();
        let days = i64::try_from(retention.days).unwrap_or(i64::MAX);
        let mut cutoff = Time(if days == 0 {
            i64::MIN
        } else {
            Time::now().0.saturating_sub(days.saturating_mul(DAY))
        });
        // Going well under the limit keeps the next rebuild far off.
        let mut excess = if is_large {
            total - retention.bytes / 4 * 3
        } else {
            0
        };
        for &(time, size, _) in &captures {
            if excess == 0 {
                break;
            }
            (excess, cutoff) = (excess.saturating_sub(size), cutoff.max(Time(time.0 + 1)));
        }
        let old = &captures[..captures.partition_point(|it| it.0 < cutoff)];
        let places: std::collections::BTreeSet<_> = old.iter().map(|it| it.2).collect();
        if !places.is_empty() {
            self.discard_derived()?;
        }
        for name in places.into_iter().map(|place| &sessions[place].name) {
            let is_old = |entry: &Entry| entry.time < cutoff;
            let entries = self.store.read(name)?.entries;
            let mut kept = fixes::find(&entries);
            kept.extend(entries.iter().filter(|it| it.kind == Kind::Fix).cloned());
            kept.retain(is_old);
            self.append(journal::NOTES, &kept)?;
            self.rewrite(name, |content| {
                let mut found = fixes::find(&content.entries);
                found.retain(|fix| {
                    !is_old(fix)
                        && content
                            .entries
                            .iter()
                            .any(|it| is_old(it) && fix.from.contains(&it.id))
                });
                content.entries.retain(|it| !is_old(it));
                content.entries.extend(found);
            })?;
        }
        disk::write(&stamp, Time::now().to_string().as_bytes())?;
        Ok(old.len())
    }
}

fn is_raw(entry: &Entry) -> bool {
    entry.kind != Kind::Fix
}
