//! Decides what of an agent's event is stored, and masks it.
//!
//! [`capture`] is a pure function: it reads no clock, environment or disk, and writes nothing. The
//! caller gives it the id and the time, and answers its few questions about the project's files. So
//! the events of a transcript can be replayed into the entries that the hook would have stored.

mod gist;
mod policy;
mod project;
mod result;
#[cfg(test)]
mod tests;
mod tool_call;
mod touched;

pub use policy::Policy;
pub use project::ProjectFiles;

use result::CallResult;

use foreword_agent::{EventKind, OwnCall, ToolCall, ToolKind};
use foreword_grammars::content_hash;
use foreword_memory::{Entry, Kind, Time, head_and_tail, without_injected};

/// The most that is kept of a prompt or an answer.
const SPEECH_BYTES: usize = 6000;

/// What to store for one event. Without a `policy`, capture is off, and only markers are made.
pub fn capture(
    event: &EventKind,
    policy: Option<&Policy>,
    stamp: Stamp,
    files: &impl ProjectFiles,
) -> Capture {
    match event {
        EventKind::Prompt(Some(text)) => capture_prompt(text, policy, stamp, files),
        EventKind::AfterTool(call) => capture_tool_call(call, policy, stamp, files),
        EventKind::Rejected { call, reason } => {
            capture_rejection(call, reason, policy, stamp, files)
        }
        EventKind::Stop { answer, .. } => Capture::of(speech(Kind::Answer, answer, policy, stamp)),
        EventKind::BeforeCompaction => Capture::of(Some(stamp.marker(Kind::Compaction))),
        EventKind::SessionEnd => Capture::of(Some(stamp.marker(Kind::End))),
        EventKind::Prompt(None)
        | EventKind::SessionStart(_)
        | EventKind::SubagentStart
        | EventKind::AfterCompaction
        | EventKind::Other => Capture::default(),
    }
}

/// What an entry gets from outside its event.
pub struct Stamp {
    pub id: String,
    pub time: Time,
    pub session: String,
    /// The project's id in a dataset that several projects share, and otherwise empty.
    pub project: String,
}

/// The result of [`capture`].
#[derive(Debug, Default, PartialEq)]
pub struct Capture {
    /// It goes to the session's journal, if the session's state [admits](SessionState::admits) it.
    pub entry: Option<Entry>,
    /// Set if the event uses foreword itself, which is never stored. After a `forget` the session
    /// must be muted, since the rest of the turn would say again what was forgotten.
    pub own_call: Option<OwnCall>,
    /// Set if a command failed, also one that is not stored.
    pub failure: Option<FailedCommand>,
}

/// What a known fix is looked up by. Both texts are masked.
#[derive(Debug, PartialEq)]
pub struct FailedCommand {
    pub command: String,
    /// The lines of the output that say what went wrong.
    pub error: String,
}

/// What a session's earlier events mean for storing the next.
#[derive(Clone, Copy)]
pub struct SessionState {
    /// Whether this turn has used `forget`.
    pub is_muted: bool,
    /// Whether anything of the session has been stored.
    pub has_journal: bool,
}

impl SessionState {
    pub fn admits(self, entry: &Entry) -> bool {
        if entry.kind.is_marker() {
            return self.has_journal;
        }
        // A prompt ends the turn that was muted, even if a `forget` mutes it again this instant.
        let starts_turn = entry.kind == Kind::Prompt && !entry.is_rejection();
        starts_turn || !self.is_muted
    }
}

/// A hash that stands for the work tree and its branch.
pub fn place(files: &impl ProjectFiles) -> String {
    let branch = files.branch().unwrap_or_default();
    let place = format!("{}\0{branch}", files.root().display());
    let hash = u128::from_le_bytes(content_hash(place.as_bytes()));
    format!("{:016x}", hash as u64)
}

fn capture_prompt(
    text: &str,
    policy: Option<&Policy>,
    stamp: Stamp,
    files: &impl ProjectFiles,
) -> Capture {
    let text = without_injected(text);
    if let Some(own_call) = own_call_in_prompt(&text) {
        return Capture::of_own(own_call);
    }

    let mut entry = speech(Kind::Prompt, &text, policy, stamp);
    if let Some(entry) = &mut entry {
        entry.place = place(files);
    }
    Capture::of(entry)
}

/// The reason is a prompt, which also says what was rejected if that call could have been stored.
fn capture_rejection(
    call: &ToolCall,
    reason: &str,
    policy: Option<&Policy>,
    stamp: Stamp,
    files: &impl ProjectFiles,
) -> Capture {
    let mut capture = capture_prompt(reason, policy, stamp, files);
    if let Some((entry, policy)) = capture.entry.as_mut().zip(policy) {
        entry.call = Some(tool_call::rejected(call, policy, files));
    }
    capture
}

/// Whether the prompt calls one of foreword's skills, as `/foreword-forget` does.
fn own_call_in_prompt(text: &str) -> Option<OwnCall> {
    let first_word = text.split_whitespace().next()?;
    if !first_word.starts_with(['/', '$', '!']) || !first_word.contains("foreword") {
        return None;
    }
    if text.contains("forget") {
        Some(OwnCall::Forget)
    } else {
        Some(OwnCall::Other)
    }
}

/// The entry for a prompt or an answer, unless nothing is left of it.
fn speech(kind: Kind, text: &str, policy: Option<&Policy>, stamp: Stamp) -> Option<Entry> {
    let text = head_and_tail(&policy?.mask(text), SPEECH_BYTES);
    if text.is_empty() {
        return None;
    }
    Some(Entry {
        text,
        ..stamp.entry(kind)
    })
}

fn capture_tool_call(
    call: &ToolCall,
    policy: Option<&Policy>,
    stamp: Stamp,
    files: &impl ProjectFiles,
) -> Capture {
    if let Some(own_call) = call.own_call() {
        return Capture::of_own(own_call);
    }
    let Some(policy) = policy else {
        return Capture::default();
    };

    let mut capture = Capture::default();
    let result = CallResult::of(call, policy, files.root());
    // Such a call fetches the output of an earlier command, or types into it.
    let is_blank = call.kind == ToolKind::Shell && call.arguments.is_empty();
    if policy.allows(call) && !is_blank {
        let blank = stamp.entry(Kind::Tool);
        capture.entry = tool_call::entry(call, &result, policy, files, blank);
    }
    if let Some(error) = result.error
        && call.command.is_some()
    {
        let command = tool_call::masked_command(call, policy);
        capture.failure = Some(FailedCommand { command, error });
    }
    capture
}

impl Capture {
    fn of(entry: Option<Entry>) -> Self {
        Self {
            entry,
            ..Self::default()
        }
    }

    fn of_own(own_call: OwnCall) -> Self {
        Self {
            own_call: Some(own_call),
            ..Self::default()
        }
    }
}

impl Stamp {
    fn entry(self, kind: Kind) -> Entry {
        Entry {
            id: self.id,
            kind,
            time: self.time,
            session: self.session,
            project: self.project,
            ..Entry::default()
        }
    }

    /// A marker holds no paths, so it needs no project.
    fn marker(self, kind: Kind) -> Entry {
        Entry {
            project: String::new(),
            ..self.entry(kind)
        }
    }
}
