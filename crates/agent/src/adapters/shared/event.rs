//! Translates the JSON that the agent sends to a hook.

use super::prompt::typed_text;
use super::{look_up, tool};
use crate::event::{BadEvent, Event, EventKind, LookUp, SessionStart};
use crate::file_read::FileRead;
use crate::json;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The event whose reply carries line maps.
pub const READ_EVENT: &str = "PreToolUse";

/// The fields that foreword reads, of all events.
#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: Option<String>,
    /// Only a subagent has one.
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    /// Why a session starts, or who wrote a prompt.
    source: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    /// Takes the place of `tool_response` after a failure.
    #[serde(default)]
    error: Value,
    is_interrupt: Option<bool>,
    prompt: Option<String>,
    last_assistant_message: Option<String>,
    stop_hook_active: Option<bool>,
}

pub fn parse(input: &[u8]) -> Result<Event, BadEvent> {
    let mut payload: Payload = json::parse(input).map_err(|error| BadEvent::Malformed {
        line: error.line(),
        column: error.column(),
    })?;
    let folder = payload.cwd.take().unwrap_or_else(|| ".".into());
    Ok(Event {
        reads: payload.reads(&folder),
        look_up: payload.look_up(&folder),
        command: payload.command(&folder),
        kind: payload.take_kind(&folder),
        name: payload.hook_event_name,
        folder,
        session: payload.session_id.filter(|id| !id.is_empty()),
        subagent: payload.agent_id,
        transcript: payload.transcript_path,
    })
}

/// The JSON of a [`READ_EVENT`] with no session.
pub fn sample(tool_name: &str, tool_input: Value) -> String {
    let event = json!({
        "hook_event_name": READ_EVENT,
        "tool_name": tool_name,
        "tool_input": tool_input,
    });
    event.to_string()
}

impl Payload {
    fn reads(&self, folder: &Path) -> Vec<FileRead> {
        match &self.tool_name {
            Some(name) if self.hook_event_name == READ_EVENT => {
                tool::files_read(name, &self.tool_input, folder)
            }
            _ => Vec::new(),
        }
    }

    fn command(&self, folder: &Path) -> Option<String> {
        if self.hook_event_name != READ_EVENT {
            return None;
        }
        let shell = tool::shell_input(self.tool_name.as_deref()?, &self.tool_input, folder)?;
        Some(shell.line)
    }

    fn look_up(&self, folder: &Path) -> Option<LookUp> {
        // A search that finds nothing fails, as the agent may see it.
        let response = match self.hook_event_name.as_str() {
            "PostToolUse" => &self.tool_response,
            "PostToolUseFailure" => &self.error,
            _ => return None,
        };
        if self.is_interrupted() {
            return None;
        }
        look_up::of_call(
            self.tool_name.as_deref()?,
            &self.tool_input,
            response,
            folder,
        )
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupt == Some(true) || self.tool_response["interrupted"] == true
    }

    /// What the event means. An answer is moved out of the payload.
    fn take_kind(&mut self, folder: &Path) -> EventKind {
        match self.hook_event_name.as_str() {
            "SessionStart" => EventKind::SessionStart(self.session_start()),
            "SubagentStart" => EventKind::SubagentStart,
            "UserPromptSubmit" => match self.source.as_deref() {
                None | Some("user" | "sdk") => {
                    EventKind::Prompt(self.prompt.as_deref().and_then(typed_text))
                }
                Some(_) => EventKind::Prompt(None),
            },
            // A call that the user interrupted has neither passed nor failed.
            "PostToolUse" | "PostToolUseFailure" if self.is_interrupted() => EventKind::Other,
            "PostToolUse" => match &self.tool_name {
                Some(name) => tool::after_call(name, &self.tool_input, &self.tool_response, folder),
                None => EventKind::Other,
            },
            "PostToolUseFailure" => match &self.tool_name {
                Some(name) => tool::after_failure(name, &self.tool_input, &self.error, folder),
                None => EventKind::Other,
            },
            "Stop" => EventKind::Stop {
                answer: self.last_assistant_message.take().unwrap_or_default(),
                was_sent_back: self.stop_hook_active == Some(true),
            },
            "PreCompact" => EventKind::BeforeCompaction,
            "PostCompact" => EventKind::AfterCompaction,
            "SessionEnd" => EventKind::SessionEnd,
            _ => EventKind::Other,
        }
    }

    fn session_start(&self) -> SessionStart {
        match self.source.as_deref() {
            Some("compact") => SessionStart::Compacted,
            Some("clear") => SessionStart::Cleared,
            Some("resume" | "fork") => SessionStart::Resumed,
            _ => SessionStart::Empty,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file_read::END_OF_FILE;
    use crate::tool::ToolOutcome;

    fn parsed(event: Value) -> Event {
        parse(event.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn offset_and_limit_become_lines_whatever_their_form() {
        for (mut input, lines) in [
            (json!({}), None),
            (json!({"offset": 40, "limit": 30}), Some(40..=69)),
            (json!({"offset": "7"}), Some(7..=END_OF_FILE)),
            (json!({"offset": -3, "limit": 2}), Some(1..=2)),
            (json!({"offset": null, "limit": 0}), None),
        ] {
            input["file_path"] = "a".into();
            let event = parse(sample("Read", input).as_bytes()).unwrap();
            let path = event.reads[0].path.clone();
            assert_eq!(event.reads, [FileRead::of_lines(path, lines)]);
        }
    }

    #[test]
    fn a_prompt_that_a_machine_wrote_has_no_text() {
        let kind_of = |source: &str| {
            let name = "UserPromptSubmit";
            parsed(json!({"hook_event_name": name, "prompt": "go", "source": source})).kind
        };
        assert_eq!(kind_of("user"), EventKind::Prompt(Some("go".into())));
        assert_eq!(kind_of("poll_event"), EventKind::Prompt(None));
    }

    #[test]
    fn an_interrupted_call_is_no_failure() {
        let mut event = json!({"hook_event_name": "PostToolUseFailure", "tool_name": "Bash"});
        let EventKind::AfterTool(call) = parsed(event.clone()).kind else {
            panic!("a failure is a tool call");
        };
        assert_eq!(call.outcome, ToolOutcome::Failed);

        event["is_interrupt"] = true.into();
        assert_eq!(parsed(event).kind, EventKind::Other);
    }
}
