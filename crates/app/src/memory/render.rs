//! How results show an entry or a session, as text and as JSON.

use foreword_base::text::printable;
use foreword_memory::{Entry, one_line};
use serde::ser::{Error, Serialize, Serializer};

pub(super) const LINE_BYTES: usize = 160;
const SESSION_BYTES: usize = 80;

/// `k3j2…  2026-03-14 note, pinned on Cart.add #tag`.
pub(super) fn heading(entry: &Entry) -> String {
    let mut details = format!("{} {}", entry.time.day(), entry.kind);
    if entry.pinned {
        details += ", pinned";
    }
    details += &entry.origin();
    for tag in &entry.tags {
        details += " #";
        details += tag;
    }

    let id = printable(&entry.id);
    format!("{id}  {}", one_line(&details, LINE_BYTES))
}

pub(super) fn session_name(id: &str) -> String {
    one_line(id, SESSION_BYTES)
}

/// Serializes by way of a JSON value, which sorts the keys of every object. That is the order in
/// which `--json` prints lists of entries.
pub(super) fn with_sorted_keys<S: Serializer>(
    value: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let value = serde_json::to_value(value).map_err(S::Error::custom)?;
    value.serialize(serializer)
}
