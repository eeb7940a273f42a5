//! Claude Code's status line: its entry in the settings, and what it sends to the command. No other
//! agent runs a status line.

use crate::agent::Agent;
use crate::config::merge::{Addition, JsonEntry, Removal};
use crate::config::program::{is_foreword, shell_word};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const KEY: &str = "statusLine";

/// What a status line is asked about.
pub struct StatusLineRequest {
    pub agent: Agent,
    pub folder: PathBuf,
    pub session: Option<String>,
}

/// The entry that runs `foreword statusline`. There is one slot, so a user's own line stays.
pub struct StatusLine {
    command: String,
}

impl StatusLineRequest {
    /// Any field may be missing, and `input` may be null.
    pub fn parse(input: &Value) -> Self {
        let workspace = input["workspace"]["current_dir"].as_str();
        let folder = workspace.or(input["cwd"].as_str()).unwrap_or(".");
        Self {
            agent: Agent::Claude,
            folder: folder.into(),
            session: input["session_id"].as_str().map(str::to_owned),
        }
    }
}

impl StatusLine {
    pub fn new(program: &Path) -> Self {
        Self {
            command: format!("{} statusline", shell_word(program)),
        }
    }

    fn entry(&self) -> Value {
        json!({"type": "command", "command": self.command})
    }
}

impl JsonEntry for StatusLine {
    fn add(&self, file: &mut Addition) -> Result<(), String> {
        let Some(old) = file.before.get(KEY) else {
            return file.insert(&[], KEY, &self.entry());
        };
        if is_own(old) && old["command"] != self.command {
            let command = self.command.as_str().into();
            file.json.replace(&[KEY], "command", &command);
        }
        Ok(())
    }

    fn remove(&self, file: &mut Removal) {
        if is_own(&file.value()[KEY]) {
            file.remove(&[KEY]);
        }
    }
}

/// Whether the entry's command is just as `install` writes it.
fn is_own(entry: &Value) -> bool {
    let command = entry["command"].as_str().unwrap_or_default();
    let parts = foreword_shell::simple_commands(command);
    let Some(program) = parts.first().and_then(|part| part.words.first()) else {
        return false;
    };
    is_foreword(program) && command == StatusLine::new(Path::new(program)).command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_line_is_known_again_unless_the_user_changed_it() {
        let awkward = StatusLine::new(Path::new("/opt/it's $a b=c/foreword"));
        assert!(is_own(&awkward.entry()));
        assert!(!is_own(&json!({"command": "foreword statusline; date"})));
    }
}
