//! Turns one line of an import into an entry.

use crate::entry::Entry;
use crate::notes::is_blank;
use crate::redact::Redactor;
use crate::time::{BadTime, Time};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_ID_BYTES: usize = 200;
const BYTE_ORDER_MARK: char = '\u{feff}';
/// The fields that each line of an export has.
const EXPORTED_FIELDS: [&str; 4] = ["id", "kind", "time", "text"];

/// The entry, masked. A line without a time gets `now`. Unlike serde's, the error quotes no value.
///
/// `None` for an exported entry without text. Version 0.1.0 could store such entries, and one of
/// them must not make a whole export useless.
pub fn parse_line(line: &str, now: Time, redactor: &Redactor) -> Result<Option<Entry>, String> {
    let mut fields: Map<String, Value> =
        serde_json::from_str(line.trim_start_matches(BYTE_ORDER_MARK)).map_err(|error| {
            format!(
                "it is not one JSON object (column {})",
                error.column().max(1)
            )
        })?;
    accept_loose_forms(&mut fields);

    let mut entry = Entry::deserialize(&fields).map_err(|_| describe_bad_field(&fields))?;
    check_entry(&entry)?;
    if !fields.contains_key("time") {
        entry.time = now;
    }
    for text in entry.texts_mut().filter(|text| !text.is_empty()) {
        *text = redactor.redact(text);
    }
    for tag in &mut entry.tags {
        *tag = tag.trim().to_owned();
    }
    entry.tags.retain(|tag| !is_blank(tag));

    // Masking takes out colour codes, which may have been all of the text.
    if !is_blank(&entry.text) {
        return Ok(Some(entry));
    }
    if EXPORTED_FIELDS
        .iter()
        .all(|name| fields.contains_key(*name))
    {
        return Ok(None);
    }
    Err("`text` is missing or empty".into())
}

/// Takes `null` for a missing field, a number for an id, and one tag for a list of them.
fn accept_loose_forms(fields: &mut Map<String, Value>) {
    fields.retain(|_, value| !value.is_null());
    for (name, value) in fields {
        match (name.as_str(), &*value) {
            ("id" | "session", Value::Number(number)) => *value = number.to_string().into(),
            ("tags", Value::String(tag)) => *value = vec![tag.clone()].into(),
            _ => {}
        }
    }
}

/// Finds the field that serde refused by trying each alone.
fn describe_bad_field(fields: &Map<String, Value>) -> String {
    let bad = fields
        .iter()
        .find(|&(name, value)| Entry::deserialize(json!({ name: value })).is_err());
    let name = bad.map_or("", |(name, _)| name);
    match name {
        "time" | "expires" | "superseded" => format!("`{name}` is {BadTime}"),
        "tags" => "`tags` is not a list of strings".to_owned(),
        _ => format!("`{name}` has the wrong type or an unknown value"),
    }
}

fn check_entry(entry: &Entry) -> Result<(), String> {
    if entry.text.len() > MAX_TEXT_BYTES {
        return Err("`text` is longer than 1 MiB".into());
    }
    if entry.kind.is_marker() || entry.kind.is_summary() {
        return Err("`kind` is not one of a memory".into());
    }
    if entry.id.len() > MAX_ID_BYTES || entry.id.contains(char::is_control) {
        return Err(format!(
            "`id` is longer than {MAX_ID_BYTES} bytes or holds a control character"
        ));
    }
    Ok(())
}
