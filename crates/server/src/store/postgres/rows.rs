//! Converts between the code's values and PostgreSQL's, which has no unsigned numbers and keeps
//! our records as JSON text.

use crate::failure::{Failure, Result};
use foreword_memory::Entry;
use postgres::Row;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// An entry's position in its partition, and the entry.
pub type Positioned = (u32, Entry);

/// Reads rows that start with the columns `place` and `entry`.
pub fn positioned(rows: &[Row]) -> Result<Vec<Positioned>> {
    let read = |row: &Row| {
        let position: i32 = row.get(0);
        Ok((position.cast_unsigned(), from_json(row.get(1))?))
    };
    rows.iter().map(read).collect()
}

/// Where the next page starts. None for an empty page.
pub fn position_after(page: &[Positioned]) -> Option<i32> {
    let (last, _) = page.last()?;
    Some(last.cast_signed() + 1)
}

pub fn without_positions(entries: Vec<Positioned>) -> Vec<Entry> {
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// The error leaves out serde's message, which may quote the row.
pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|_| Failure::Internal("a row of the database is damaged".into()))
}

pub fn to_json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record is plain data")
}

pub fn signed_positions(positions: &[u32]) -> Vec<i32> {
    positions.iter().copied().map(u32::cast_signed).collect()
}

pub fn signed_keys(keys: &[u64]) -> Vec<i64> {
    keys.iter().copied().map(u64::cast_signed).collect()
}
