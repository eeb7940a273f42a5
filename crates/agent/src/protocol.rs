//! The JSON that agents send to a hook, and the JSON that they take back.
//!
//! Claude Code and Codex share these field names. Unknown fields and events are ignored.

use crate::ToolUse;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const MAX_EVENT_BYTES: u64 = 64 << 20;
/// Agents move a longer text to a file.
const MAX_CONTEXT_BYTES: usize = 9800;

/// One event from an agent.
#[derive(Deserialize)]
pub struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    source: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    #[serde(default)]
    error: Value,
    is_interrupt: Option<bool>,
    prompt: Option<String>,
    last_assistant_message: Option<String>,
}

/// What an event means to foreword.
#[derive(Debug, PartialEq)]
pub enum Happening<'a> {
    /// The agent is about to read a file, or these lines of it.
    Read {
        path: PathBuf,
        lines: Option<RangeInclusive<u32>>,
    },
    /// The agent is about to run this command.
    Shell(&'a str),
    Start(Start),
    SubagentStart,
    /// A turn begins. The text is missing if a machine wrote it.
    Prompt(Option<&'a str>),
    Tool(Box<ToolUse>),
    /// A turn ends, with this answer.
    Stop(&'a str),
    /// The context is about to be compacted.
    Compacting,
    Compacted,
    End,
    Other,
}

/// What the context holds when a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Empty,
    /// It was emptied, and the session may have kept its id.
    Cleared,
    Resumed,
    Compacted,
}

/// What a hook has to say.
#[derive(Debug, Default)]
pub struct Reply {
    /// For the model.
    pub context: Vec<String>,
    /// For the user.
    pub messages: Vec<String>,
    /// Refuses the tool call, and gives the context as the reason.
    pub denies: bool,
}

/// One context window: a session's main thread, or one of its subagents.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(crate) session: &'a str,
    pub(crate) subagent: &'a str,
}

/// No message quotes the input, which may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum BadEvent {
    #[error("cannot read the event from stdin")]
    Io(#[from] io::Error),
    #[error("the event is larger than {} MiB", MAX_EVENT_BYTES >> 20)]
    TooLarge,
    #[error("stdin is not a hook event in JSON (line {line}, column {column})")]
    Malformed { line: usize, column: usize },
}

impl Event {
    pub fn read(input: impl Read) -> Result<Self, BadEvent> {
        let mut bytes = Vec::with_capacity(4096);
        if input.take(MAX_EVENT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_EVENT_BYTES {
            return Err(BadEvent::TooLarge);
        }
        // Windows PowerShell puts a byte order mark before what it pipes.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(bytes).map_err(|error| BadEvent::Malformed {
            line: error.line(),
            column: error.column(),
        })
    }

    pub fn happening(&self) -> Happening<'_> {
        let command = self.tool_input["command"].as_str();
        match (
            self.hook_event_name.as_str(),
            self.tool_name.as_deref(),
            self.source.as_deref(),
        ) {
            ("PreToolUse", Some("Read"), _) => self.file_read().unwrap_or(Happening::Other),
            ("PreToolUse", Some("Bash"), _) => command.map_or(Happening::Other, Happening::Shell),
            ("PostToolUse" | "PostToolUseFailure", Some(name), _) => self.tool_use(name),
            ("SessionStart", _, Some("compact")) => Happening::Start(Start::Compacted),
            ("SessionStart", _, Some("clear")) => Happening::Start(Start::Cleared),
            ("SessionStart", _, Some("resume" | "fork")) => Happening::Start(Start::Resumed),
            ("SessionStart", ..) => Happening::Start(Start::Empty),
            ("SubagentStart", ..) => Happening::SubagentStart,
            ("UserPromptSubmit", _, None | Some("user" | "sdk")) => {
                Happening::Prompt(self.prompt.as_deref())
            }
            ("UserPromptSubmit", ..) => Happening::Prompt(None),
            ("Stop", ..) => {
                Happening::Stop(self.last_assistant_message.as_deref().unwrap_or_default())
            }
            ("PreCompact", ..) => Happening::Compacting,
            ("PostCompact", ..) => Happening::Compacted,
            ("SessionEnd", ..) => Happening::End,
            _ => Happening::Other,
        }
    }

    pub fn name(&self) -> &str {
        &self.hook_event_name
    }

    /// Where the agent is working.
    pub fn folder(&self) -> &Path {
        self.cwd.as_deref().unwrap_or(Path::new("."))
    }

    fn tool_use(&self, name: &str) -> Happening<'_> {
        if self.is_interrupt == Some(true) || self.tool_response["interrupted"] == true {
            return Happening::Other;
        }
        let failed = self.hook_event_name == "PostToolUseFailure";
        let response = if failed {
            &self.error
        } else {
            &self.tool_response
        };
        let mut tool = ToolUse::new(name, &self.tool_input, response, self.folder());
        tool.failed = if failed { Some(true) } else { tool.failed };
        // A command that was only started has not passed.
        if self.tool_input["run_in_background"] == true {
            tool.command.clear();
        }
        Happening::Tool(Box::new(tool))
    }

    fn file_read(&self) -> Option<Happening<'_>> {
        let path = self
            .cwd
            .clone()
            .unwrap_or_default()
            .join(self.tool_input["file_path"].as_str()?);
        // Models sometimes quote a number, and the agent accepts that.
        let number = |name: &str| {
            let value = &self.tool_input[name];
            value
                .as_f64()
                .or_else(|| value.as_str()?.parse().ok())
                .map(|number| number as u32)
        };
        let (offset, limit) = (number("offset"), number("limit").filter(|&limit| limit > 0));
        let first = offset.unwrap_or(1).max(1);
        let last = limit.map_or(u32::MAX, |limit| first.saturating_add(limit - 1));
        Some(Happening::Read {
            path,
            lines: offset.or(limit).map(|_| first..=last),
        })
    }

    /// Whose event it is, if it says.
    pub fn reader(&self) -> Option<Reader<'_>> {
        let session = self.session_id.as_deref().filter(|id| !id.is_empty())?;
        Some(Reader {
            session,
            subagent: self.agent_id.as_deref().unwrap_or_default(),
        })
    }

    /// The JSON that says `reply` and nothing else. Codex refuses any other key.
    pub fn answer(&self, reply: &Reply) -> Option<String> {
        let (mut answer, name) = (json!({}), &self.hook_event_name);
        let context = reply.context.join("\n");
        let context = foreword_base::text::whole_lines(&context, MAX_CONTEXT_BYTES);
        if reply.denies {
            answer["hookSpecificOutput"] = json!({"hookEventName": name, "permissionDecision": "deny", "permissionDecisionReason": context});
        } else if !context.is_empty() {
            answer["hookSpecificOutput"] =
                json!({"hookEventName": name, "additionalContext": context});
        }
        if !reply.messages.is_empty() {
            answer["systemMessage"] = reply.messages.join("\n").into();
        }
        (answer != json!({})).then(|| answer.to_string())
    }
}

impl Reply {
    /// How many more bytes of context an agent takes.
    pub fn room(&self) -> usize {
        MAX_CONTEXT_BYTES.saturating_sub(self.context.iter().map(|it| it.len() + 1).sum())
    }
}

impl<'a> Reader<'a> {
    pub fn session(self) -> &'a str {
        self.session
    }

    /// Tells it from every other reader.
    pub fn key(self) -> String {
        format!("{}\0{}", self.session, self.subagent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(input: Value) -> Option<RangeInclusive<u32>> {
        let event =
            json!({"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": input});
        match Event::read(event.to_string().as_bytes())
            .unwrap()
            .happening()
        {
            Happening::Read { lines, .. } => lines,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn offset_and_limit_become_lines_whatever_their_form() {
        assert_eq!(lines_of(json!({"file_path": "a"})), None);
        assert_eq!(
            lines_of(json!({"file_path": "a", "offset": 40, "limit": 30})),
            Some(40..=69)
        );
        assert_eq!(
            lines_of(json!({"file_path": "a", "offset": "7"})),
            Some(7..=u32::MAX)
        );
        assert_eq!(
            lines_of(json!({"file_path": "a", "offset": -3, "limit": 2})),
            Some(1..=2)
        );
        assert_eq!(
            lines_of(json!({"file_path": "a", "offset": null, "limit": 0})),
            None
        );
    }

    #[test]
    fn an_error_does_not_quote_the_input() {
        let error = Event::read(&br#""hunter2""#[..]).err().unwrap();
        assert!(!error.to_string().contains("hunter2"));
    }
}
