//! foreword's table among the MCP servers in Codex's `config.toml`.
//!
//! The file is edited as text, so that all else in it stays byte for byte. It is parsed before and
//! after, to check that the edit did what it should.

use crate::config::json::line_end;
use crate::config::managed::{EmptyContainers, Entries};
use crate::config::program::is_foreword;
use std::ops::Range;
use std::path::Path;

/// The table's first line. A table without this comment is the user's.
const HEADER: &str = "[mcp_servers.foreword] # added by `foreword install`";
const COMMAND_KEY: &str = "command = ";
const NOT_TABLES: &str = "its `mcp_servers` is not laid out as tables; edit it by hand";

/// Codex passes a server only the environment variables that are named.
const PASSED_VARIABLES: &[&str] = &[
    "FOREWORD_HOME",
    "FOREWORD_BASE_URL",
    "FOREWORD_API_KEY",
    "FOREWORD_ALLOW_HTTP",
    "FOREWORD_BACKEND",
    "FOREWORD_CODEX_BACKEND",
    "FOREWORD_EMBEDDING_MODEL",
    "SSL_CERT_FILE",
    "FOREWORD_DATASET",
    "FOREWORD_SESSION_ID",
    "COGNEE_SESSION_ID",
    "FOREWORD_CAPTURE_REDACT_PATTERNS",
    "COGNEE_CAPTURE_REDACT_PATTERNS",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
];

pub struct ServerTable {
    /// The whole table, with `\n` after each line.
    text: String,
}

impl ServerTable {
    pub fn new(program: &Path) -> Self {
        let program = toml::Value::from(&*program.to_string_lossy());
        let variables = toml::Value::from(PASSED_VARIABLES.to_vec());
        let text = format!(
            "{HEADER}\n\
             {COMMAND_KEY}{program}\n\
             args = [\"mcp\"]\n\
             env_vars = {variables}\n"
        );
        Self { text }
    }

    /// The file with the table at its end, after an empty line.
    fn appended_to(&self, file: &str) -> String {
        let line_end = line_end(file);
        let gap = if file.is_empty() { "" } else { line_end };
        format!("{file}{gap}{}", self.text.replace('\n', line_end))
    }

    /// The file with only the command of `table` renewed, so that what the user has added stays.
    fn renewed_in(&self, file: &str, table: Range<usize>) -> String {
        let old = &file[table.clone()];
        let new = old.replacen(command_line(old), command_line(&self.text), 1);
        format!("{}{new}{}", &file[..table.start], &file[table.end..])
    }
}

impl Entries for ServerTable {
    fn add_to(&self, text: Option<&str>, _: &mut EmptyContainers) -> Result<String, String> {
        let text = text.unwrap_or_default();
        let server = server_in(text)?;
        if server.as_ref().is_some_and(is_wrapped) {
            return Ok(text.to_owned());
        }

        let changed = match own_table(text) {
            Some(table) => self.renewed_in(text, table),
            None if server.is_none() => self.appended_to(text),
            None => return Ok(text.to_owned()),
        };
        match server_in(&changed) {
            Ok(Some(_)) => Ok(changed),
            _ => Err(NOT_TABLES.into()),
        }
    }

    fn remove_from(&self, text: &str, _: &EmptyContainers) -> Result<Option<String>, String> {
        if server_in(text)?.as_ref().is_some_and(is_wrapped) {
            return Ok(Some(text.to_owned()));
        }
        let Some(table) = own_table(text) else {
            return Ok(Some(text.to_owned()));
        };

        let changed = without_table(text, table);
        match server_in(&changed) {
            Ok(None) if changed.is_empty() => Ok(None),
            Ok(None) => Ok(Some(changed)),
            _ => Err(NOT_TABLES.into()),
        }
    }
}

/// The value of `mcp_servers.foreword`. The error says why the file is not TOML.
fn server_in(file: &str) -> Result<Option<toml::Value>, String> {
    let parsed = file.parse::<toml::Table>();
    let settings = parsed.map_err(|error| error.message().to_owned())?;
    let servers = settings.get("mcp_servers");
    Ok(servers.and_then(|servers| servers.get("foreword")).cloned())
}

/// Whether the user has made the server run something other than `foreword mcp`.
fn is_wrapped(server: &toml::Value) -> bool {
    let program = server.get("command").and_then(toml::Value::as_str);
    !program.is_some_and(is_foreword) || server.get("args") != Some(&vec!["mcp"].into())
}

/// Where foreword's table and its subtables are, short of the comments on what follows.
fn own_table(file: &str) -> Option<Range<usize>> {
    let start = file.find(HEADER)?;
    let mut end = start;
    let mut offset = start;
    for line in file[start..].split_inclusive('\n') {
        let content = line.trim();
        let is_own_header = line.starts_with(HEADER) || line.starts_with("[mcp_servers.foreword.");
        if content.starts_with('[') && !is_own_header {
            break;
        }
        offset += line.len();
        if !content.is_empty() && !content.starts_with('#') {
            end = offset;
        }
    }
    Some(start..end)
}

fn command_line(table: &str) -> &str {
    let line = table.lines().find(|line| line.starts_with(COMMAND_KEY));
    line.unwrap_or(COMMAND_KEY)
}

fn without_table(file: &str, table: Range<usize>) -> String {
    let mut before = &file[..table.start];
    let after = &file[table.end..];
    // The line end that was added with the table goes too, unless that would join two lines.
    if let Some(shorter) = before.strip_suffix(line_end(file))
        && (after.is_empty() || shorter.ends_with('\n'))
    {
        before = shorter;
    }
    format!("{before}{after}")
}
