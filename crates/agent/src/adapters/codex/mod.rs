//! The adapter for Codex.

mod server;
mod transcript;

use super::shared::hooks::{self, Hooks};
use super::shared::{event, reply};
use crate::adapter::{Adapter, HookSetup, Variables};
use crate::agent::Agent;
use crate::config::auto_memory::AutoMemorySetting;
use crate::config::file::read_json;
use crate::config::managed::{Location, ManagedFile, Purpose};
use crate::config::merge::JsonEntries;
use crate::config::program::shell_word;
use crate::config::skills::skill_files;
use crate::event::{BadEvent, Event};
use crate::reply::Reply;
use crate::transcript::TranscriptFormat;
use serde_json::json;
use server::ServerTable;
use std::path::{Path, PathBuf};
use transcript::SHELL_TOOL;

/// Moves the user's settings folder, but not the skills.
const FOLDER_VARIABLE: &str = "CODEX_HOME";

/// Codex has no event for a failed tool call, which is a `PostToolUse` too.
const EVENTS: &[&str] = &[
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Stop",
    "PreCompact",
    "SessionEnd",
];

pub struct Codex;

impl Adapter for Codex {
    fn title(&self) -> &'static str {
        "Codex"
    }

    fn variables(&self) -> Variables {
        Variables {
            session: "CODEX_THREAD_ID",
            markers: &[],
            project_folder: None,
        }
    }

    fn parse_event(&self, input: &[u8]) -> Result<Event, BadEvent> {
        event::parse(input)
    }

    fn render_reply(&self, event: &Event, reply: &Reply) -> Option<String> {
        reply::render(event, reply)
    }

    fn sample_read(&self, file: &Path) -> String {
        let command = format!("cat {}", shell_word(file));
        event::sample(SHELL_TOOL, json!({"command": command}))
    }

    fn settings_folder(&self, location: &Location) -> PathBuf {
        let moved = location.moved_by(FOLDER_VARIABLE);
        moved.unwrap_or_else(|| location.base().join(".codex"))
    }

    fn managed_files(&self, location: &Location, program: &Path) -> Vec<ManagedFile> {
        let hooks = Hooks {
            events: EVENTS,
            read_matcher: SHELL_TOOL,
            command: hooks::command(Agent::Codex, location.scope(), program),
        };
        let hooks_file = ManagedFile {
            path: hooks_path(location),
            purpose: Purpose::Hooks,
            is_private: false,
            entries: Box::new(JsonEntries(vec![Box::new(hooks)])),
        };
        let server_file = ManagedFile {
            path: self.settings_folder(location).join("config.toml"),
            purpose: Purpose::McpServer,
            is_private: false,
            entries: Box::new(ServerTable::new(program)),
        };

        let mut files = vec![hooks_file, server_file];
        files.extend(skill_files(&location.base().join(".agents").join("skills")));
        files
    }

    fn install_notes(&self, _: &Location) -> Vec<&'static str> {
        vec!["Codex runs new hooks only after you accept them in /hooks."]
    }

    fn hook_program(&self, location: &Location, event_name: &str) -> Option<String> {
        hooks::program_for(&read_json(&hooks_path(location)), event_name)
    }

    fn hook_setup(&self, location: &Location) -> HookSetup {
        HookSetup {
            program: self.hook_program(location, event::READ_EVENT),
            has_plugin: false,
            disabled_by: None,
        }
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&transcript::Format)
    }

    fn auto_memory(&self) -> Option<&'static AutoMemorySetting> {
        None
    }
}

fn hooks_path(location: &Location) -> PathBuf {
    Codex.settings_folder(location).join("hooks.json")
}
