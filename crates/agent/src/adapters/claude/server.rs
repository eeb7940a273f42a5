//! foreword's entry among Claude Code's MCP servers.

use crate::config::merge::{Addition, JsonEntry, Removal};
use crate::config::program::is_foreword;
use serde_json::{Value, json};
use std::path::Path;

const SERVERS: &str = "mcpServers";
const NAME: &str = "foreword";

pub struct McpServer {
    entry: Value,
}

impl McpServer {
    pub fn new(program: &Path) -> Self {
        let command = program.to_string_lossy();
        Self {
            entry: json!({"type": "stdio", "command": command, "args": ["mcp"]}),
        }
    }
}

impl JsonEntry for McpServer {
    fn add(&self, file: &mut Addition) -> Result<(), String> {
        let Some(old) = file.before[SERVERS].get(NAME) else {
            return file.insert(&[SERVERS], NAME, &self.entry);
        };
        if is_own(old) && *old != self.entry {
            let command = &self.entry["command"];
            file.json.replace(&[SERVERS, NAME], "command", command);
        }
        Ok(())
    }

    fn remove(&self, file: &mut Removal) {
        if is_own(&file.value()[SERVERS][NAME]) {
            file.remove(&[SERVERS, NAME]);
        }
    }
}

/// Whether the entry is just as `install` writes it. One that the user has added to is theirs.
fn is_own(entry: &Value) -> bool {
    let Some(program) = entry["command"].as_str() else {
        return false;
    };
    is_foreword(program) && *entry == McpServer::new(Path::new(program)).entry
}
