//! foreword's hooks in a settings file, and how they are known again.
//!
//! Under `hooks`, each event has a list of groups, and each group a list of handlers:
//! `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "…"}]}]}}`.

use super::event::READ_EVENT;
use crate::agent::Agent;
use crate::config::managed::HookScope;
use crate::config::merge::{Addition, JsonEntry, Removal};
use crate::config::program::{PROGRAM_NAME, is_foreword, shell_word};
use foreword_shell::{SimpleCommand, program_name};
use serde_json::{Value, json};
use std::path::Path;

/// The hook gives up by itself after one second.
const TIMEOUT_SECONDS: u32 = 3;

/// One handler for each event. Codex asks the user again when an entry changes, so what is written
/// must stay the same from release to release.
pub struct Hooks {
    pub events: &'static [&'static str],
    /// Selects the tools that may read a file, for [`READ_EVENT`].
    pub read_matcher: &'static str,
    pub command: String,
}

/// A handler in the settings that runs foreword's hook. The user may have written or changed it.
struct Handler<'a> {
    /// The index of its group in the event's list.
    group: usize,
    /// Its index in the group.
    index: usize,
    is_alone_in_group: bool,
    command: &'a str,
    program: String,
}

/// The shell command of a hook.
pub fn command(agent: Agent, scope: HookScope, program: &Path) -> String {
    match scope {
        HookScope::User => format!("{} hook --agent {agent}", shell_word(program)),
        // For one who lacks the binary, this reads the event and does nothing.
        HookScope::Project | HookScope::Plugin => format!(
            "if command -v foreword >/dev/null; \
             then foreword hook --agent {agent} --scope {scope}; \
             else cat >/dev/null; fi"
        ),
    }
}

/// The program of the first handler for `event` that runs foreword's hook.
pub fn program_for(settings: &Value, event: &str) -> Option<String> {
    let first = handlers(settings, event).into_iter().next()?;
    Some(first.program)
}

impl Hooks {
    /// The group that is added for an event.
    pub fn group(&self, event: &str) -> Value {
        let handler = json!({
            "type": "command",
            "command": self.command,
            "timeout": TIMEOUT_SECONDS,
        });
        let mut group = json!({"hooks": [handler]});
        if event == READ_EVENT {
            group["matcher"] = self.read_matcher.into();
        }
        group
    }
}

impl JsonEntry for Hooks {
    fn add(&self, file: &mut Addition) -> Result<(), String> {
        for event in self.events {
            let handlers = handlers(file.before, event);
            if handlers.is_empty() {
                file.append(&["hooks", event], &self.group(event))?;
                continue;
            }

            // Only the command is renewed, so a timeout that the user has changed stays.
            if let Some(own) = handlers.iter().find(|handler| handler.is_own())
                && own.command != self.command
            {
                let group = own.group.to_string();
                let index = own.index.to_string();
                let path = ["hooks", event, &group, "hooks", &index];
                let command = self.command.as_str().into();
                file.json.replace(&path, "command", &command);
            }
        }
        Ok(())
    }

    /// This looks at all events of the file, since another release may have added others.
    fn remove(&self, file: &mut Removal) {
        let settings = file.value();
        let Some(events) = settings["hooks"].as_object() else {
            return;
        };
        for event in events.keys() {
            while remove_last_own(file, event) {}
        }
    }
}

/// Removes the last of foreword's own handlers for an event, and says whether there was one.
fn remove_last_own(file: &mut Removal, event: &str) -> bool {
    let settings = file.value();
    let Some(own) = handlers(&settings, event)
        .into_iter()
        .rfind(Handler::is_own)
    else {
        return false;
    };

    let group = own.group.to_string();
    if own.is_alone_in_group {
        file.remove(&["hooks", event, &group]);
    } else {
        file.remove(&["hooks", event, &group, "hooks", &own.index.to_string()]);
    }
    true
}

fn handlers<'a>(settings: &'a Value, event: &str) -> Vec<Handler<'a>> {
    let mut found = Vec::new();
    for (group, entry) in items(&settings["hooks"][event]).iter().enumerate() {
        for (index, handler) in items(&entry["hooks"]).iter().enumerate() {
            let Some(command) = handler["command"].as_str() else {
                continue;
            };
            let Some(program) = foreword_shell::simple_commands(command)
                .iter()
                .find_map(hook_program)
            else {
                continue;
            };
            found.push(Handler {
                group,
                index,
                is_alone_in_group: entry["hooks"][1].is_null(),
                command,
                program,
            });
        }
    }
    found
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The program, if the command runs foreword's hook, be it through `nice` or a wrapper.
fn hook_program(command: &SimpleCommand) -> Option<String> {
    // A copy of the plugin's hook does not count, since it would give way to itself.
    if command.words.last()? == "plugin" {
        return None;
    }
    command.words.windows(2).find_map(|pair| match pair {
        [program, next] if next == "hook" && program_name(program).contains(PROGRAM_NAME) => {
            Some(program.clone())
        }
        _ => None,
    })
}

impl Handler<'_> {
    /// Whether the command is just as `install` writes it. Any other is the user's.
    fn is_own(&self) -> bool {
        if !is_foreword(&self.program) {
            return false;
        }
        let program = Path::new(&self.program);
        Agent::ALL.into_iter().any(|agent| {
            self.command == command(agent, HookScope::User, program)
                || self.command == command(agent, HookScope::Project, program)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_with_an_awkward_path_is_known_again() {
        let program = Path::new("/opt/it's $a b=c/foreword");
        let hooks = Hooks {
            events: &["Stop"],
            read_matcher: "Bash",
            command: command(Agent::Codex, HookScope::User, program),
        };
        let settings = json!({"hooks": {"Stop": [hooks.group("Stop")]}});
        assert_eq!(program_for(&settings, "Stop").as_deref(), program.to_str());
        assert!(handlers(&settings, "Stop")[0].is_own());
    }
}
