//! Import and export, as JSON Lines.

use crate::entry::{id_from, random};
use crate::{Entry, Error, Redactor, Result, Store, Time, Writer, journal};
use foreword_base::hash::hash;
use rustc_hash::FxHashMap;
use serde_json::Value;

const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_ID_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Imported {
    pub imported: usize,
    /// Lines whose id and text were stored already.
    pub known: usize,
}

impl Store {
    /// Every entry, in an order that keeps each session's. Fixes follow from the calls again.
    pub fn export(&self) -> Result<Vec<Entry>> {
        let mut journals = Vec::new();
        for listed in self.journals()? {
            let mut entries = self.read(&listed.name)?.entries;
            crate::promote::end_temporary(&mut entries);
            entries.retain(|entry| !entry.kind.is_marker());
            journals.push(entries);
        }
        journals.sort_by_key(|entries| entries.first().map(|entry| entry.time));
        Ok(journals.concat())
    }
}

/// Reads and redacts all lines, each with its number, or names the first that is bad.
pub fn parse_import(text: &str, redactor: &Redactor) -> Result<Vec<(usize, Entry)>> {
    let (seed, now, mut entries) = (hash(text), Time::now(), Vec::new());
    for (line, text) in (1..)
        .zip(text.lines())
        .filter(|(_, text)| !text.trim().is_empty())
    {
        let mut entry = parse_line(text, now).map_err(|problem| Error::Import { line, problem })?;
        // The same file gives the same ids, so that importing it twice doubles nothing.
        if entry.id.is_empty() {
            entry.id = id_from(hash(&format!("{seed} {line}")));
        }
        entry
            .texts_mut()
            .filter(|it| !it.is_empty())
            .for_each(|it| *it = redactor.redact(it));
        entry
            .tags
            .iter_mut()
            .for_each(|tag| *tag = tag.trim().to_owned());
        entries.push((line, entry));
    }
    Ok(entries)
}

fn parse_line(line: &str, now: Time) -> Result<Entry, String> {
    let mut fields: serde_json::Map<String, Value> =
        serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|error| {
            format!(
                "it is not one JSON object (column {})",
                error.column().max(1)
            )
        })?;
    fields.retain(|_, value| !value.is_null());
    for (name, value) in &mut fields {
        match (name.as_str(), &*value) {
            ("id" | "session", Value::Number(number)) => *value = number.to_string().into(),
            ("tags", Value::String(tag)) => *value = vec![tag.clone()].into(),
            _ => {}
        }
    }
    let has_time = fields.contains_key("time");
    let fields = Value::Object(fields);
    // serde's own message would quote the value.
    let parse = <Entry as serde::Deserialize>::deserialize;
    let entry = parse(&fields).map_err(|_| {
        let mut fields = fields.as_object().into_iter().flatten();
        let is_bad = |(name, value): &(&String, &Value)| {
            serde_json::from_value::<Entry>(serde_json::json!({*name: value})).is_err()
        };
        match fields.find(is_bad).map_or("", |(name, _)| name) {
            name @ ("time" | "expires" | "superseded") => format!("`{name}` is {}", crate::BadTime),
            "tags" => "`tags` is not a list of strings".to_owned(),
            name => format!("`{name}` has the wrong type or an unknown value"),
        }
    })?;
    match entry {
        _ if entry.text.trim().is_empty() => Err("`text` is missing or empty".into()),
        _ if entry.text.len() > MAX_TEXT_BYTES => Err("`text` is longer than 1 MiB".into()),
        _ if entry.kind.is_marker() => Err("`kind` is not one of a memory".into()),
        _ if entry.id.len() > MAX_ID_BYTES || entry.id.contains(char::is_control) => Err(format!(
            "`id` is longer than {MAX_ID_BYTES} bytes or holds a control character"
        )),
        entry => Ok(Entry {
            time: if has_time { entry.time } else { now },
            ..entry
        }),
    }
}

impl Writer<'_> {
    /// Stores all of the lines in a new journal, or none. Promote afterwards.
    pub fn import(&mut self, lines: Vec<(usize, Entry)>) -> Result<Imported> {
        let mut stored = FxHashMap::default();
        for listed in self.store.journals()? {
            let entries = self.store.read(&listed.name)?.entries;
            stored.extend(
                entries
                    .iter()
                    .map(|it| (hash(&it.id), (hash(&it.text), None))),
            );
        }
        let (total, mut entries) = (lines.len(), Vec::new());
        for (line, entry) in lines {
            let problem = match stored.insert(hash(&entry.id), (hash(&entry.text), Some(line))) {
                None => {
                    entries.push(entry);
                    continue;
                }
                Some((text, _)) if text == hash(&entry.text) => continue,
                Some((_, Some(first))) => format!("line {first} has the id {:?} too", entry.id),
                Some(_) => format!(
                    "a memory with other text has the id {:?}; forget that first, or drop the id",
                    entry.id
                ),
            };
            return Err(Error::Import { line, problem });
        }
        journal::write(
            &self.store.journal(&journal::of_import(random())),
            &entries,
            &[],
        )?;
        foreword_base::files::sync_folder(&self.store.journal_folder());
        Ok(Imported {
            imported: entries.len(),
            known: total - entries.len(),
        })
    }
}
