//! Reads Claude Code's transcripts: a file for each session, and one for each of its subagents.

use crate::adapters::shared::prompt::typed_text;
use crate::adapters::shared::tool::{after_call, after_failure, text_in, text_of};
use crate::event::EventKind;
use crate::transcript::{Origin, RecordReader, RecordedEvent, TranscriptFormat};
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The types of record that hold nothing to remember.
#[rustfmt::skip]
const IGNORED_TYPES: &[&str] = &[
    "agent-name", "ai-title", "custom-title", "file-history-snapshot", "last-prompt", "mode",
    "permission-mode", "pr-link", "progress", "queue-operation", "summary", "system",
    "worktree-state",
];
const INTERRUPTION: &str = "[Request interrupted";

pub struct Format;

#[derive(Default)]
struct Reader {
    /// The blocks of the tool calls that wait for their results, by id.
    calls: HashMap<String, Value>,
    /// The last text of the turn so far. It is the answer unless a tool call follows.
    answer: Option<RecordedEvent>,
}

impl TranscriptFormat for Format {
    fn folders(&self, settings: &Path) -> Vec<PathBuf> {
        vec![settings.join("projects")]
    }

    fn origin(&self, record: &Value) -> Option<Origin> {
        Some(Origin {
            session: record["sessionId"].as_str()?.to_owned(),
            folder: record["cwd"].as_str()?.into(),
        })
    }

    fn reader(&self) -> Box<dyn RecordReader> {
        Box::<Reader>::default()
    }
}

impl RecordReader for Reader {
    fn read(&mut self, record: Value, events: &mut Vec<RecordedEvent>) -> bool {
        match text_in(&record, "type") {
            "assistant" => self.read_assistant(&record),
            "user" => self.read_user(&record, events),
            "attachment" => {
                let attachment = &record["attachment"];
                if attachment["type"] == "queued_command" && !is_of_subagent(&record) {
                    self.add_prompt(&record, &text_of(&attachment["prompt"]), events);
                }
            }
            other => return IGNORED_TYPES.contains(&other),
        }
        true
    }

    fn finish(&mut self, events: &mut Vec<RecordedEvent>) {
        events.extend(self.answer.take());
    }
}

impl Reader {
    fn read_assistant(&mut self, record: &Value) {
        let message = &record["message"];
        if record["isApiErrorMessage"] == true || message["model"] == "<synthetic>" {
            return;
        }
        let answer = text_of(&message["content"]);
        if !answer.trim().is_empty() && !is_of_subagent(record) {
            let kind = EventKind::Stop {
                answer,
                was_sent_back: false,
            };
            self.answer = Some(event(record, key_of(record), kind));
        }
        for block in blocks_of(record).filter(|block| block["type"] == "tool_use") {
            self.calls
                .insert(text_in(block, "id").to_owned(), block.clone());
            self.answer = None;
        }
    }

    fn read_user(&mut self, record: &Value, events: &mut Vec<RecordedEvent>) {
        let mut results = blocks_of(record)
            .filter(|block| block["type"] == "tool_result")
            .peekable();
        if results.peek().is_some() {
            events.extend(results.filter_map(|result| self.finished_call(record, result)));
            return;
        }
        let is_added = record["isMeta"] == true || record["isCompactSummary"] == true;
        if !is_added && !is_of_subagent(record) {
            self.add_prompt(record, &text_of(&record["message"]["content"]), events);
        }
    }

    fn add_prompt(&mut self, record: &Value, text: &str, events: &mut Vec<RecordedEvent>) {
        if text.starts_with(INTERRUPTION) {
            self.answer = None;
        }
        events.extend(self.answer.take());
        let prompt = typed_text(text).or_else(|| slash_command(text));
        if prompt.is_some() {
            events.push(event(record, key_of(record), EventKind::Prompt(prompt)));
        }
    }

    fn finished_call(&mut self, record: &Value, result: &Value) -> Option<RecordedEvent> {
        let id = text_in(result, "tool_use_id");
        let call = self.calls.remove(id)?;
        let name = text_in(&call, "name");
        let input = &call["input"];
        let folder = Path::new(text_in(record, "cwd"));
        let response = &record["toolUseResult"];
        let text = text_of(&result["content"]);
        if response["interrupted"] == true || text.contains(INTERRUPTION) {
            return None;
        }

        let kind = if result["is_error"] == true {
            after_failure(name, input, &text.into(), folder)
        } else if response.is_object() {
            after_call(name, input, response, folder)
        } else {
            // A subagent's file has only the text, and a command that failed is an error there too.
            after_call(name, input, &serde_json::json!({"stdout": text}), folder)
        };
        Some(RecordedEvent {
            edited_text: edited_text(name, input, response),
            ..event(record, format!("{} {id}", key_of(record)), kind)
        })
    }
}

fn event(record: &Value, key: String, kind: EventKind) -> RecordedEvent {
    let branch = record["gitBranch"].as_str();
    RecordedEvent {
        key,
        time: text_in(record, "timestamp").to_owned(),
        branch: branch
            .filter(|name| !matches!(*name, "" | "HEAD"))
            .map(str::to_owned),
        kind,
        edited_text: None,
    }
}

fn key_of(record: &Value) -> String {
    format!(
        "{} {}",
        text_in(record, "uuid"),
        text_in(record, "timestamp")
    )
}

fn is_of_subagent(record: &Value) -> bool {
    record["isSidechain"] == true
}

fn blocks_of(record: &Value) -> impl Iterator<Item = &Value> {
    record["message"]["content"]
        .as_array()
        .into_iter()
        .flatten()
}

/// The call of a skill, as it was typed. A built-in command, such as `/clear`, asks for no work.
fn slash_command(text: &str) -> Option<String> {
    let element = |name: &str| {
        let (_, rest) = text.split_once(&format!("<{name}>"))?;
        Some(rest.split_once(&format!("</{name}>"))?.0.trim())
    };
    // A built-in command has its name first.
    if !text.starts_with("<command-message>") {
        return None;
    }
    let name = element("command-name")?;
    let arguments = element("command-args").unwrap_or_default();
    Some(format!("{name} {arguments}").trim_end().to_owned())
}

fn edited_text(name: &str, input: &Value, response: &Value) -> Option<String> {
    if name == "Write" {
        return input["content"].as_str().map(str::to_owned);
    }
    let before = response["originalFile"].as_str()?;
    let old = response["oldString"].as_str()?;
    let new = response["newString"].as_str()?;
    if response["replaceAll"] == true {
        return Some(before.replace(old, new));
    }
    Some(before.replacen(old, new, 1))
}
