//! Import and export, as JSON Lines.

use crate::derive::expire_temporary_notes;
use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::redact::Redactor;
use crate::store::Store;
use crate::time::{BadTime, Time};
use crate::writer::Writer;
use crate::{ids, journal};
use foreword_base::files::sync_folder;
use foreword_base::hash::hash;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_ID_BYTES: usize = 200;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// How many lines an import had.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ImportCounts {
    pub imported: usize,
    /// Lines whose id and text were stored already.
    pub known: usize,
}

/// What has an id already.
struct IdHolder {
    text_hash: u64,
    /// The line of the import that gave the id, or `None` for a stored entry.
    line: Option<usize>,
}

impl Store {
    /// Every entry, in an order that keeps each session's. Fixes that are only derived are left
    /// out, since they follow from the calls again.
    pub fn export(&self) -> Result<Vec<Entry>> {
        let mut journals = Vec::new();
        for file in self.journals()? {
            let mut entries = self.entries(&file.name)?;
            expire_temporary_notes(&mut entries);
            entries.retain(|entry| !entry.kind.is_marker());
            journals.push(entries);
        }
        journals.sort_by_key(|entries| entries.first().map(|entry| entry.time));
        Ok(journals.concat())
    }
}

impl Writer<'_> {
    /// Stores what [`parse_import`] gave in a new journal: all of it, or on an error none. Promote
    /// afterwards.
    pub fn import(&mut self, lines: Vec<(usize, Entry)>) -> Result<ImportCounts> {
        let mut holders = self.id_holders()?;
        let mut entries = Vec::new();
        let mut known = 0;
        for (line, entry) in lines {
            let text_hash = hash(&entry.text);
            match holders.insert(
                hash(&entry.id),
                IdHolder {
                    text_hash,
                    line: Some(line),
                },
            ) {
                None => entries.push(entry),
                Some(holder) if holder.text_hash == text_hash => known += 1,
                Some(holder) => {
                    return Err(Error::Import {
                        line,
                        problem: holder.conflict(&entry.id),
                    });
                }
            }
        }

        let path = self
            .store
            .journal_path(&journal::name_for_import(ids::random()));
        journal::write(&path, &entries, &[])?;
        sync_folder(&self.store.journal_folder());
        Ok(ImportCounts {
            imported: entries.len(),
            known,
        })
    }

    /// The stored entries, by the hash of their id.
    fn id_holders(&self) -> Result<FxHashMap<u64, IdHolder>> {
        let mut holders = FxHashMap::default();
        for file in self.store.journals()? {
            for entry in self.store.entries(&file.name)? {
                holders.insert(
                    hash(&entry.id),
                    IdHolder {
                        text_hash: hash(&entry.text),
                        line: None,
                    },
                );
            }
        }
        Ok(holders)
    }
}

impl IdHolder {
    fn conflict(&self, id: &str) -> String {
        match self.line {
            Some(line) => format!("line {line} has the id {id:?} too"),
            None => format!(
                "a memory with other text has the id {id:?}; forget that first, or drop the id"
            ),
        }
    }
}

/// Reads and redacts all lines, each after its number, or names the first that is bad.
pub fn parse_import(text: &str, redactor: &Redactor) -> Result<Vec<(usize, Entry)>> {
    let file_hash = hash(text);
    let now = Time::now();
    let mut entries = Vec::new();
    for (line, json) in (1..).zip(text.lines()) {
        if json.trim().is_empty() {
            continue;
        }
        let mut entry = parse_line(json, now).map_err(|problem| Error::Import { line, problem })?;
        // The same file gives the same ids, so that importing it twice doubles nothing.
        if entry.id.is_empty() {
            entry.id = ids::entry_id_for(&format!("{file_hash} {line}"));
        }
        for text in entry.texts_mut().filter(|text| !text.is_empty()) {
            *text = redactor.redact(text);
        }
        for tag in &mut entry.tags {
            *tag = tag.trim().to_owned();
        }
        entries.push((line, entry));
    }
    Ok(entries)
}

/// A line without a time gets `now`. Unlike serde's, the error quotes no value.
fn parse_line(line: &str, now: Time) -> Result<Entry, String> {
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
    Ok(entry)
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
    if entry.text.trim().is_empty() {
        return Err("`text` is missing or empty".into());
    }
    if entry.text.len() > MAX_TEXT_BYTES {
        return Err("`text` is longer than 1 MiB".into());
    }
    if entry.kind.is_marker() {
        return Err("`kind` is not one of a memory".into());
    }
    if entry.id.len() > MAX_ID_BYTES || entry.id.contains(char::is_control) {
        return Err(format!(
            "`id` is longer than {MAX_ID_BYTES} bytes or holds a control character"
        ));
    }
    Ok(())
}
