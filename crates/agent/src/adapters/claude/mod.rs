//! The adapter for Claude Code.

mod server;
mod status_line;
mod transcript;

pub use status_line::StatusLineRequest;

use super::shared::hooks::{self, Hooks};
use super::shared::{event, reply};
use crate::adapter::{Adapter, HookSetup, Variables};
use crate::agent::Agent;
use crate::config::auto_memory::AutoMemorySetting;
use crate::config::file::read_json;
use crate::config::managed::{HookScope, Location, ManagedFile, Purpose};
use crate::config::merge::{JsonEntries, JsonEntry};
use crate::config::skills::skill_files;
use crate::event::{BadEvent, Event};
use crate::reply::Reply;
use crate::transcript::TranscriptFormat;
use serde_json::{Value, json};
use server::McpServer;
use status_line::StatusLine;
use std::path::{Path, PathBuf};

/// Moves the user's settings folder, and `.claude.json` into it.
const FOLDER_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
const DISABLE_HOOKS: &str = "disableAllHooks";

const EVENTS: &[&str] = &[
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "PreCompact",
    "SessionEnd",
];

static AUTO_MEMORY: AutoMemorySetting = AutoMemorySetting {
    owner: "Claude",
    file: ".claude/settings.local.json",
    key: "autoMemoryEnabled",
    records_folder: "auto-memory",
};

pub struct Claude;

impl Adapter for Claude {
    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn variables(&self) -> Variables {
        Variables {
            session: "CLAUDE_CODE_SESSION_ID",
            markers: &["CLAUDECODE"],
            project_folder: Some("CLAUDE_PROJECT_DIR"),
        }
    }

    fn parse_event(&self, input: &[u8]) -> Result<Event, BadEvent> {
        event::parse(input)
    }

    fn render_reply(&self, event: &Event, reply: &Reply) -> Option<String> {
        reply::render(event, reply)
    }

    fn sample_read(&self, file: &Path) -> String {
        event::sample("Read", json!({"file_path": file.to_string_lossy()}))
    }

    fn settings_folder(&self, location: &Location) -> PathBuf {
        let moved = location.moved_by(FOLDER_VARIABLE);
        moved.unwrap_or_else(|| location.base().join(".claude"))
    }

    fn managed_files(&self, location: &Location, program: &Path) -> Vec<ManagedFile> {
        let mut files = vec![
            hooks_file(location, program),
            server_file(location, program),
        ];
        files.extend(skill_files(&self.settings_folder(location).join("skills")));
        files
    }

    fn install_notes(&self, location: &Location) -> Vec<&'static str> {
        if !has_plugin(&read_json(&settings_path(location))) {
            return Vec::new();
        }
        vec![
            "The foreword plugin is enabled too. Its hooks give way to these; \
             disable it to list the tools and skills once.",
        ]
    }

    fn hook_program(&self, location: &Location, event_name: &str) -> Option<String> {
        hooks::program_for(&read_json(&settings_path(location)), event_name)
    }

    fn hook_setup(&self, location: &Location) -> HookSetup {
        let settings = read_json(&settings_path(location));
        let are_hooks_off = settings[DISABLE_HOOKS] == true;
        HookSetup {
            program: hooks::program_for(&settings, event::READ_EVENT),
            has_plugin: has_plugin(&settings),
            disabled_by: are_hooks_off.then_some(DISABLE_HOOKS),
        }
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&transcript::Format)
    }

    fn auto_memory(&self) -> Option<&'static AutoMemorySetting> {
        Some(&AUTO_MEMORY)
    }
}

fn settings_path(location: &Location) -> PathBuf {
    Claude.settings_folder(location).join("settings.json")
}

fn hooks_for(scope: HookScope, program: &Path) -> Hooks {
    Hooks {
        events: EVENTS,
        read_matcher: "Read|Bash|PowerShell",
        command: hooks::command(Agent::Claude, scope, program),
    }
}

fn hooks_file(location: &Location, program: &Path) -> ManagedFile {
    let scope = location.scope();
    let mut entries: Vec<Box<dyn JsonEntry>> = vec![Box::new(hooks_for(scope, program))];
    // A project's status line would take the place of each user's own.
    if scope == HookScope::User {
        entries.push(Box::new(StatusLine::new(program)));
    }
    ManagedFile {
        path: settings_path(location),
        purpose: Purpose::Hooks,
        is_private: false,
        entries: Box::new(JsonEntries(entries)),
    }
}

fn server_file(location: &Location, program: &Path) -> ManagedFile {
    let path = match location {
        Location::User { home } => {
            let moved = location.moved_by(FOLDER_VARIABLE);
            moved.as_ref().unwrap_or(home).join(".claude.json")
        }
        Location::Project { root } => root.join(".mcp.json"),
    };
    ManagedFile {
        path,
        purpose: Purpose::McpServer,
        // Claude Code keeps the user's account in `.claude.json` too.
        is_private: location.scope() == HookScope::User,
        entries: Box::new(JsonEntries(vec![Box::new(McpServer::new(program))])),
    }
}

/// Whether foreword's plugin is enabled, from whichever marketplace.
fn has_plugin(settings: &Value) -> bool {
    let mut plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
    plugins.any(|(name, is_enabled)| name.starts_with("foreword@") && *is_enabled == true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_has_the_hooks_that_install_writes() {
        let mut expected = json!({});
        for &event in EVENTS {
            let mut hooks = hooks_for(HookScope::Plugin, Path::new(""));
            // Without the binary, the plugin says at the start of a session how to get it.
            if event == "SessionStart" {
                let advice = "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/missing.sh\"";
                hooks.command = hooks.command.replace("cat >/dev/null", advice);
            }
            expected["hooks"][event] = json!([hooks.group(event)]);
        }

        let file = include_str!("../../../plugin/hooks/hooks.json");
        assert_eq!(serde_json::from_str::<Value>(file).unwrap(), expected);
    }

    #[test]
    fn the_plugin_has_the_version_of_the_binary() {
        let file = include_str!("../../../plugin/.claude-plugin/plugin.json");
        let manifest: Value = serde_json::from_str(file).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }
}
