//! Adds entries to a JSON settings file with the containers that they need, and takes both out
//! again.

use super::json::Json;
use super::managed::{EmptyContainers, Entries};
use serde_json::{Value, json};

/// foreword's entries in one JSON file. They are added in this order, and removed in reverse.
pub struct JsonEntries(pub Vec<Box<dyn JsonEntry>>);

/// One thing that foreword keeps in a JSON file, such as its hooks or its MCP server.
pub trait JsonEntry {
    fn add(&self, file: &mut Addition) -> Result<(), String>;
    fn remove(&self, file: &mut Removal);
}

/// A file that entries are being added to.
pub struct Addition<'a> {
    pub json: Json,
    /// The file's value before anything was added.
    pub before: &'a Value,
    empty: &'a mut EmptyContainers,
}

/// A file that entries are being removed from.
pub struct Removal<'a> {
    json: Json,
    empty: &'a EmptyContainers,
}

impl Entries for JsonEntries {
    fn add_to(&self, text: Option<&str>, empty: &mut EmptyContainers) -> Result<String, String> {
        let json = match text {
            Some(text) => Json::parse(text)?,
            None => Json::empty(),
        };
        let before = json.value();
        let mut file = Addition {
            json,
            before: &before,
            empty,
        };
        for entry in &self.0 {
            entry.add(&mut file)?;
        }

        // The outer braces of a new file were made for foreword too.
        if text.is_none() {
            file.empty.clear();
        }
        Ok(file.json.text().to_owned())
    }

    fn remove_from(&self, text: &str, empty: &EmptyContainers) -> Result<Option<String>, String> {
        let json = Json::parse(text)?;
        let mut file = Removal { json, empty };
        for entry in self.0.iter().rev() {
            entry.remove(&mut file);
        }

        let is_emptied = file.json.is_bare() && file.json.text() != text;
        let was_empty_before = empty.contains_key(&pointer_to(&[]));
        if is_emptied && !was_empty_before {
            return Ok(None);
        }
        Ok(Some(file.json.text().to_owned()))
    }
}

impl Addition<'_> {
    /// Adds a key to the object at `path`.
    pub fn insert(&mut self, path: &[&str], key: &str, value: &Value) -> Result<(), String> {
        self.prepare(path, &json!({}))?;
        self.json.push(path, Some(key), value);
        Ok(())
    }

    /// Appends to the array at `path`.
    pub fn append(&mut self, path: &[&str], value: &Value) -> Result<(), String> {
        self.prepare(path, &json!([]))?;
        self.json.push(path, None, value);
        Ok(())
    }

    /// Makes sure that there is a container like `blank` at `path`, with objects around it.
    fn prepare(&mut self, path: &[&str], blank: &Value) -> Result<(), String> {
        if let Some((_, outer)) = path.split_last() {
            self.prepare(outer, &json!({}))?;
        }

        let pointer = pointer_to(path);
        let now = self.json.value();
        let Some(found) = now.pointer(&pointer) else {
            if let Some((key, outer)) = path.split_last() {
                self.json.push(outer, Some(key), blank);
            }
            return Ok(());
        };

        if blank.is_array() && !found.is_array() {
            return Err(format!("`{}` is not a list", path.join(".")));
        }
        if blank.is_object() && !found.is_object() {
            return Err(format!("`{}` is not an object", path.join(".")));
        }
        if found == blank && self.before.pointer(&pointer).is_some() {
            let space = self.json.space_inside(path).unwrap_or_default();
            self.empty.insert(pointer, space.to_owned());
        }
        Ok(())
    }
}

impl Removal<'_> {
    /// The file's value as it is now.
    pub fn value(&self) -> Value {
        self.json.value()
    }

    /// Removes what is at `path`, and the containers that were made to hold it.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((name, outer)) = path.split_last() else {
            return;
        };
        if let Some(space) = self.empty.get(&pointer_to(outer)) {
            self.json.remove(outer, name, space);
            return;
        }

        self.json.remove(outer, name, "");
        if self.json.space_inside(outer).is_some_and(str::is_empty) {
            self.remove(outer);
        }
    }
}

/// The JSON pointer for a path, such as `/hooks/Stop`.
fn pointer_to(path: &[&str]) -> String {
    path.iter().map(|name| format!("/{name}")).collect()
}
