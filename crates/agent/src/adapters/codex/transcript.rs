//! Reads Codex's transcripts, which it calls rollouts. Most content stands in them twice: as the
//! model saw it, and as the user did. A *paginated* one has the second form as whole items.

use crate::adapters::shared::prompt::typed_text;
use crate::adapters::shared::tool::{APPLY_PATCH, after_call, after_failure, text_in, text_of};
use crate::event::EventKind;
use crate::json;
use crate::transcript::{Origin, RecordReader, RecordedEvent, TranscriptFormat};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// What hooks call the shell. Codex has no tool for reading, and reads files through this one.
pub const SHELL_TOOL: &str = "Bash";
const SHELL_FUNCTIONS: [&str; 3] = ["exec_command", "shell", "shell_command"];
/// A shorter id is a mere number, which other sessions have too.
const MIN_UNIQUE_ID_BYTES: usize = 20;
const IGNORED_TYPES: [&str; 2] = ["compacted", "world_state"];

pub struct Format;

#[derive(Default)]
struct Reader {
    /// From the first `session_meta`. A fork has its parent's as a second.
    meta: Option<Value>,
    folder: PathBuf,
    /// The id of the present turn, and how many prompts it has had.
    turn: String,
    prompts: usize,
    /// The name and input of each call that waits for its output, by id.
    calls: HashMap<String, (String, Value)>,
    /// The last message of the turn so far.
    answer: Option<RecordedEvent>,
}

impl TranscriptFormat for Format {
    fn folders(&self, settings: &Path) -> Vec<PathBuf> {
        vec![
            settings.join("sessions"),
            settings.join("archived_sessions"),
        ]
    }

    fn origin(&self, record: &Value) -> Option<Origin> {
        if record["type"] != "session_meta" {
            return None;
        }
        let meta = &record["payload"];
        let session = meta["session_id"]
            .as_str()
            .or(parent_of(meta))
            .or(meta["id"].as_str())?;
        Some(Origin {
            session: session.to_owned(),
            folder: meta["cwd"].as_str()?.into(),
        })
    }

    fn reader(&self) -> Box<dyn RecordReader> {
        Box::<Reader>::default()
    }
}

impl RecordReader for Reader {
    fn read(&mut self, record: Value, events: &mut Vec<RecordedEvent>) -> bool {
        let payload = &record["payload"];
        let own_start = self.meta()["subagent_history_start_ordinal"].as_u64();
        if record["ordinal"]
            .as_u64()
            .zip(own_start)
            .is_some_and(|(ordinal, start)| ordinal < start)
        {
            return true;
        }
        match text_in(&record, "type") {
            "session_meta" | "turn_context" => {
                self.meta.get_or_insert_with(|| payload.clone());
                if let Some(folder) = payload["cwd"].as_str() {
                    self.folder = folder.into();
                }
            }
            "event_msg" => self.read_event(&record, events),
            "response_item" => events.extend(self.read_response_item(&record)),
            other => return IGNORED_TYPES.contains(&other),
        }
        true
    }

    fn finish(&mut self, events: &mut Vec<RecordedEvent>) {
        events.extend(self.answer.take());
    }
}

impl Reader {
    fn meta(&self) -> &Value {
        self.meta.as_ref().unwrap_or(&Value::Null)
    }

    fn read_event(&mut self, record: &Value, events: &mut Vec<RecordedEvent>) {
        let payload = &record["payload"];
        let item = &payload["item"];
        match (text_in(payload, "type"), text_in(item, "type")) {
            ("task_started", _) => {
                events.extend(self.answer.take());
                self.turn = text_in(payload, "turn_id").to_owned();
                self.prompts = 0;
            }
            ("user_message", _) => self.add_prompt(record, text_in(payload, "message"), events),
            (_, "UserMessage") => self.add_prompt(record, &text_of(&item["content"]), events),
            ("agent_message", _) => self.set_answer(record, text_in(payload, "message"), payload),
            (_, "AgentMessage") => self.set_answer(record, &text_of(&item["content"]), item),
            ("task_complete", _) => {
                if self.answer.is_none() {
                    self.set_answer(record, text_in(payload, "last_agent_message"), payload);
                }
                events.extend(self.answer.take());
            }
            ("turn_aborted", _) => self.answer = None,
            ("item_completed", _) => events.extend(self.finished_item(record, item)),
            _ => {}
        }
    }

    fn add_prompt(&mut self, record: &Value, text: &str, events: &mut Vec<RecordedEvent>) {
        events.extend(self.answer.take());
        self.prompts += 1;
        if let Some(text) = typed_text(text)
            && parent_of(self.meta()).is_none()
        {
            events.push(self.speech(record, "prompt", EventKind::Prompt(Some(text))));
        }
    }

    fn set_answer(&mut self, record: &Value, text: &str, message: &Value) {
        if text.is_empty() || message["phase"] == "commentary" || parent_of(self.meta()).is_some() {
            return;
        }
        let kind = EventKind::Stop {
            answer: text.to_owned(),
            was_sent_back: false,
        };
        self.answer = Some(self.speech(record, "answer", kind));
    }

    /// A fork gives its copy of a turn another time, but the same id.
    fn speech(&self, record: &Value, name: &str, kind: EventKind) -> RecordedEvent {
        let turn = if self.turn.len() < MIN_UNIQUE_ID_BYTES {
            format!(
                "{} {}",
                text_in(self.meta(), "id"),
                text_in(record, "timestamp")
            )
        } else {
            self.turn.clone()
        };
        self.event(record, format!("{turn} {name} {}", self.prompts), kind)
    }

    fn read_response_item(&mut self, record: &Value) -> Option<RecordedEvent> {
        let item = &record["payload"];
        let id = text_in(item, "call_id");
        let name = text_in(item, "name");
        let is_paginated = self.meta()["history_mode"] == "paginated";
        let call = match text_in(item, "type") {
            "function_call" => {
                let input: Value = json::parse(text_in(item, "arguments").as_bytes()).ok()?;
                match name {
                    _ if is_paginated && name != "update_plan" => return None,
                    _ if SHELL_FUNCTIONS.contains(&name) => {
                        let command = input.get("cmd").unwrap_or(&input["command"]);
                        shell_call(command, &input["workdir"])
                    }
                    _ => (name.to_owned(), input),
                }
            }
            "custom_tool_call" if name == APPLY_PATCH && !is_paginated => {
                (name.to_owned(), json!({"command": item["input"]}))
            }
            "function_call_output" | "custom_tool_call_output" => {
                let (name, input) = self.calls.remove(id)?;
                let kind = after_call(&name, &input, &response_of(&item["output"]), &self.folder);
                return Some(self.call_event(record, id, kind));
            }
            _ => return None,
        };
        self.calls.insert(id.to_owned(), call);
        self.answer = None;
        None
    }

    fn finished_item(&mut self, record: &Value, item: &Value) -> Option<RecordedEvent> {
        let (name, input, response) = match text_in(item, "type") {
            "CommandExecution" => {
                let folder = text_in(item, "cwd").trim_start_matches("file://");
                let (name, input) = shell_call(&item["command"], &folder.into());
                (
                    name,
                    input,
                    response_with(&item["aggregated_output"], &item["exit_code"]),
                )
            }
            "FileChange" => (
                APPLY_PATCH.to_owned(),
                json!({"command": patch_of(&item["changes"])}),
                Value::Null,
            ),
            "McpToolCall" => {
                let name = format!(
                    "mcp__{}__{}",
                    text_in(item, "server"),
                    text_in(item, "tool")
                );
                (name, item["arguments"].clone(), item["result"].clone())
            }
            _ => return None,
        };
        let kind = match text_in(item, "status") {
            "declined" => return None,
            "failed" => after_failure(&name, &input, &response, &self.folder),
            _ => after_call(&name, &input, &response, &self.folder),
        };
        self.answer = None;
        Some(self.call_event(record, text_in(item, "id"), kind))
    }

    fn call_event(&self, record: &Value, id: &str, kind: EventKind) -> RecordedEvent {
        let scope = if id.len() < MIN_UNIQUE_ID_BYTES {
            format!("{} {}", text_in(self.meta(), "id"), self.turn)
        } else {
            String::new()
        };
        self.event(record, format!("{scope} {id}"), kind)
    }

    fn event(&self, record: &Value, key: String, kind: EventKind) -> RecordedEvent {
        RecordedEvent {
            key,
            time: text_in(record, "timestamp").to_owned(),
            branch: self.meta()["git"]["branch"].as_str().map(str::to_owned),
            kind,
            edited_text: None,
        }
    }
}

/// The thread that started this one, if it is a subagent's.
fn parent_of(meta: &Value) -> Option<&str> {
    let spawn = &meta["source"]["subagent"]["thread_spawn"];
    spawn["parent_thread_id"]
        .as_str()
        .or(meta["parent_thread_id"].as_str())
}

/// The call as a hook gets it, which is without the shell around the script.
fn shell_call(command: &Value, folder: &Value) -> (String, Value) {
    let line = match command.as_array().map(Vec::as_slice) {
        Some([_shell, option, script]) if option == "-lc" || option == "-c" => script,
        _ => command,
    };
    (
        SHELL_TOOL.to_owned(),
        json!({"command": line, "workdir": folder}),
    )
}

/// Older releases give a command's output as JSON inside the text.
fn response_of(output: &Value) -> Value {
    let text = text_of(output);
    match json::parse::<Value>(text.as_bytes()) {
        Ok(inner) if inner["metadata"].is_object() => {
            response_with(&inner["output"], &inner["metadata"]["exit_code"])
        }
        _ => text.into(),
    }
}

fn response_with(output: &Value, exit_code: &Value) -> Value {
    if exit_code.is_null() {
        return text_of(output).into();
    }
    json!({"stdout": output, "exit_code": exit_code})
}

/// The changes of an item, in the form of the patch that made them.
fn patch_of(changes: &Value) -> String {
    let mut patch = String::new();
    for (path, change) in changes.as_object().into_iter().flatten() {
        patch += &format!("*** Update File: {path}\n");
        for line in text_in(change, "unified_diff").lines() {
            if !line.starts_with("--- ") && !line.starts_with("+++ ") {
                patch.extend([line, "\n"]);
            }
        }
    }
    patch
}
