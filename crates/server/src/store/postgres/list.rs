//! Lists the last entries of a partition or of a session.

use super::rows::positioned;
use crate::failure::Result;
use foreword_memory::{Entry, Filter, Kind};
use postgres::Client;
use postgres::types::ToSql;
use std::collections::HashSet;

const MIN_PAGE_ROWS: usize = 20;
const MAX_PAGE_ROWS: usize = 200;

/// Which entries are listed, and in which order.
pub enum Listing {
    /// All of the partition with this id, by their time and without repeats.
    Newest { partition_id: i32 },
    /// Those with this `thread`, by their arrival.
    Thread(Option<String>),
}

/// A page holds only the rows that come before this one.
#[derive(Clone, Copy)]
struct Cursor {
    position: i32,
    time: i64,
}

/// The last `limit` entries that pass the filter, the last first.
///
/// SQL checks the filter's kinds, tags and pin. The rest of it is checked here, so several pages
/// may be needed.
pub fn last_entries(
    client: &mut Client,
    listing: &Listing,
    filter: &Filter,
    limit: usize,
) -> Result<Vec<Entry>> {
    let sql = listing.sql();
    let kinds: Vec<_> = filter.kinds.iter().map(Kind::to_string).collect();
    let drops_repeats = matches!(listing, Listing::Newest { .. });

    let mut entries = Vec::new();
    let mut seen = HashSet::new();
    let mut page_rows = limit.clamp(MIN_PAGE_ROWS, MAX_PAGE_ROWS);
    let mut cursor = Cursor {
        position: i32::MAX,
        time: i64::MAX,
    };
    while entries.len() < limit {
        let rows = client.query(
            &sql,
            &[
                listing.parameter(),
                &cursor.position,
                &filter.pinned,
                &kinds,
                &filter.tags,
                &(page_rows as i64),
                &cursor.time,
            ],
        )?;

        for (_, entry) in positioned(&rows)? {
            if !filter.admits(&entry) {
                continue;
            }
            let is_repeat =
                drops_repeats && !entry.is_of_transcript() && !seen.insert(entry.fingerprint());
            if !is_repeat {
                entries.push(entry);
            }
        }

        // A page that is not full is the last one.
        let Some(last_row) = rows.get(page_rows - 1) else {
            break;
        };
        cursor = Cursor {
            position: last_row.get(0),
            time: last_row.get(2),
        };
        page_rows = MAX_PAGE_ROWS;
    }

    entries.truncate(limit);
    Ok(entries)
}

impl Listing {
    /// The value of `$1`.
    fn parameter(&self) -> &(dyn ToSql + Sync) {
        match self {
            Self::Newest { partition_id } => partition_id,
            Self::Thread(thread) => thread,
        }
    }

    fn sql(&self) -> String {
        let rows = match self {
            Self::Newest { .. } => "shelf = $1 AND (time, place) < ($7, $2)",
            // The cursor's time is not needed, but every parameter must be given a type.
            Self::Thread(_) => "thread = $1 AND place < $2 AND $7::bigint IS NOT NULL",
        };
        let order = match self {
            Self::Newest { .. } => "time DESC, place DESC",
            Self::Thread(_) => "place DESC",
        };
        format!(
            "SELECT place, entry, time FROM foreword.memories WHERE {rows} \
             AND (pinned OR NOT $3) \
             AND (kind = ANY($4) OR cardinality($4) = 0 AND kind <> 'term') \
             AND (cardinality($5::text[]) = 0 OR entry::jsonb -> 'tags' ?& $5) \
             ORDER BY {order} LIMIT $6"
        )
    }
}
