//! What `foreword settings` shows.

use super::layers::Chosen;
use super::table::Settings;
use serde::{Serialize, Serializer};
use serde_json::json;
use std::fmt;

/// Each setting's value and origin. Secrets are hidden.
pub struct SettingsReport<'a>(&'a [Chosen]);

impl Settings {
    pub fn report(&self) -> SettingsReport<'_> {
        SettingsReport(&self.chosen)
    }
}

impl fmt::Display for SettingsReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Chosen { key, value, origin } in self.0 {
            writeln!(f, "{key} = {value}  # {origin}")?;
        }
        Ok(())
    }
}

impl Serialize for SettingsReport<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |chosen: &Chosen| {
            let origin = chosen.origin.to_string();
            json!({"name": chosen.key, "value": chosen.value, "origin": origin})
        };
        let rows: Vec<_> = self.0.iter().map(row).collect();
        json!({"settings": rows}).serialize(serializer)
    }
}
