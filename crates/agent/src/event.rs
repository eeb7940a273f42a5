//! A hook event, in one form for all agents. Each adapter translates its agent's events to this.

use crate::code_search::CodeSearch;
use crate::file_read::FileRead;
use crate::tool::ToolCall;
use std::io::{self, Read};
use std::path::PathBuf;

const MAX_EVENT_BYTES: u64 = 64 << 20;

/// One event from an agent.
#[derive(Debug)]
pub struct Event {
    /// The agent's own name for the event. Only its adapter interprets it.
    pub name: String,
    pub kind: EventKind,
    /// Where the agent is working.
    pub folder: PathBuf,
    pub session: Option<String>,
    /// None for the session's main thread.
    pub subagent: Option<String>,
    /// The files whose line maps belong in the reply. They stand apart from `kind`, because an
    /// agent may take context before a tool call or only after it.
    pub reads: Vec<FileRead>,
    /// Set after a tool call that read or searched files.
    pub look_up: Option<LookUp>,
    /// The command line that is about to run. Like `reads`, it may come only after the call.
    pub command: Option<String>,
    /// The file in which the agent records the session.
    pub transcript: Option<PathBuf>,
}

/// A finished tool call by which the agent looked at files.
#[derive(Debug, PartialEq)]
pub enum LookUp {
    /// It printed this many bytes, of the file at `path` and perhaps of others.
    Read {
        path: PathBuf,
        bytes: usize,
    },
    Search(CodeSearch),
}

/// What an event means for its session.
#[derive(Debug, PartialEq)]
pub enum EventKind {
    SessionStart(SessionStart),
    SubagentStart,
    /// A turn begins. There is no text if a machine wrote the prompt.
    Prompt(Option<String>),
    /// A tool call has finished, and was not interrupted.
    AfterTool(Box<ToolCall>),
    /// The user has refused a tool call, and typed a reason.
    Rejected {
        call: Box<ToolCall>,
        reason: String,
    },
    /// A turn ends.
    Stop {
        answer: String,
        /// Whether a hook has sent the agent back in this turn already.
        was_sent_back: bool,
    },
    BeforeCompaction,
    AfterCompaction,
    SessionEnd,
    /// It changes nothing in the session, though it may have [`Event::reads`].
    Other,
}

/// What the context holds when a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionStart {
    Empty,
    /// It was emptied, and the session may have kept its id.
    Cleared,
    Resumed,
    Compacted,
}

/// One context window: a session's main thread, or one of its subagents.
#[derive(Clone, Copy)]
pub struct ContextWindow<'a> {
    session: &'a str,
    subagent: Option<&'a str>,
}

/// Why an event cannot be read. No message quotes the input, which may hold a secret.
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
    /// Reads the bytes of one event, for [`Adapter::parse_event`](crate::Adapter::parse_event).
    pub fn read_input(input: impl Read) -> Result<Vec<u8>, BadEvent> {
        let mut bytes = Vec::with_capacity(4096);
        input.take(MAX_EVENT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_EVENT_BYTES {
            return Err(BadEvent::TooLarge);
        }

        // Windows PowerShell puts a byte order mark before what it pipes.
        let mark = "\u{feff}".as_bytes();
        if bytes.starts_with(mark) {
            bytes.drain(..mark.len());
        }
        Ok(bytes)
    }

    /// The context window that the reply goes to, if the event names its session.
    pub fn window(&self) -> Option<ContextWindow<'_>> {
        Some(ContextWindow {
            session: self.session.as_deref()?,
            subagent: self.subagent.as_deref(),
        })
    }
}

impl EventKind {
    /// Whether the context window loses what it was told before.
    pub fn resets_context(&self) -> bool {
        self.is_compaction() || *self == Self::SessionStart(SessionStart::Cleared)
    }

    pub(crate) fn is_compaction(&self) -> bool {
        matches!(
            self,
            Self::SessionStart(SessionStart::Compacted)
                | Self::BeforeCompaction
                | Self::AfterCompaction
        )
    }
}

impl<'a> ContextWindow<'a> {
    pub fn session(self) -> &'a str {
        self.session
    }

    pub fn subagent(self) -> Option<&'a str> {
        self.subagent
    }

    /// A text that no other window has. Names of state files are hashes of it.
    pub fn key(self) -> String {
        format!("{}\0{}", self.session, self.subagent.unwrap_or_default())
    }
}
