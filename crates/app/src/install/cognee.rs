//! Carries over the settings in `~/.cognee/.env`, so that a switch loses no privacy choice.

use crate::home::Home;
use crate::settings;
use anyhow::{Context, Result};
use foreword_agent::install::{split_bom, write_settings};
use foreword_base::files::Access;
use std::path::PathBuf;
use std::{fs, io};

/// The settings in cognee's file that mean the same here, and that the user's own file lacks.
pub struct CogneeSettings {
    /// The file that they come from.
    pub file: PathBuf,
    /// One for each variable whose value cannot be used.
    pub warnings: Vec<String>,
    values: toml::Table,
    /// The text of the user's `config.toml`.
    config: String,
}

impl CogneeSettings {
    /// There are none if cognee's file is missing or cannot be read.
    pub fn find(home: &Home) -> Result<Self> {
        let mut found = Self {
            file: cognee_file().unwrap_or_default(),
            warnings: Vec::new(),
            values: toml::Table::new(),
            config: read_config(home)?,
        };
        found.read_variables();
        if found.values.is_empty() {
            return Ok(found);
        }

        let (_, config) = split_bom(&found.config);
        let chosen: toml::Table = config
            .parse()
            .with_context(|| format!("cannot parse {}", home.config.display()))?;
        found.values.retain(|key, _| !chosen.contains_key(key));
        Ok(found)
    }

    pub fn keys(&self) -> Vec<&str> {
        self.values.keys().map(String::as_str).collect()
    }

    /// Adds them to the user's `config.toml`.
    pub fn import(&self, home: &Home) -> Result<()> {
        // They go at the top, since below a table's header they would belong to that table.
        let (bom, config) = split_bom(&self.config);
        let text = format!("{bom}{}{config}", self.values);
        write_settings(&home.config, &text, Access::Owner)
            .with_context(|| format!("cannot write {}", home.config.display()))
    }

    fn read_variables(&mut self) {
        let bytes = fs::read(&self.file).unwrap_or_default();
        let text = foreword_grammars::text_of(&bytes);
        for (name, value) in text.lines().filter_map(assignment) {
            match settings::from_cognee(name, value) {
                Some(Ok((key, value))) => {
                    self.values.insert(key.to_owned(), value);
                }
                Some(Err(wanted)) => {
                    let file = self.file.display();
                    self.warnings
                        .push(format!("{name} in {file} is not {wanted}"));
                }
                None => {}
            }
        }
    }
}

fn cognee_file() -> Option<PathBuf> {
    if let Some(file) = std::env::var_os("COGNEE_ENV_FILE") {
        return Some(file.into());
    }
    Some(std::env::home_dir()?.join(".cognee").join(".env"))
}

fn read_config(home: &Home) -> Result<String> {
    match fs::read_to_string(&home.config) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| format!("cannot read {}", home.config.display())),
    }
}

/// The name and value in a line such as `export NAME='value'`, unless the value is empty.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    let value = bare_value(value.trim());
    if value.is_empty() {
        return None;
    }
    Some((name.trim(), value))
}

/// A value without its quotes, and without the comment after it.
fn bare_value(text: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(opened) = text.strip_prefix(quote)
            && let Some((value, _)) = opened.rsplit_once(quote)
        {
            return value;
        }
    }
    text.split(" #").next().unwrap_or_default().trim()
}
