//! Follows a session: for each kind of event, what is stored, what is recalled, and which work is
//! started in the background.

use super::log::log_if_failed;
use super::recall::{self, Progress};
use super::tally::Tally;
use super::window::SessionWindow;
use super::{after_edit, autoindex, hint, prompt_code, record, rules, stop_review, team};
use crate::capture::{Capture, Policy};
use crate::home::Home;
use crate::memory::Memory;
use crate::notice::NoticeStore;
use crate::upkeep;
use anyhow::{Context, Result};
use foreword_agent::{
    ContextKind, ContextWindow, Event, EventKind, Lag, Reply, SessionStart, ToolCall, ToolKind,
};
use foreword_base::text::counted;
use foreword_memory::{Redactor, one_line, purposes_asked_for, without_injected};
use std::path::Path;
use std::time::Duration;

const PROJECT_NAME_BYTES: usize = 60;

/// Handles an event of a session, and adds to `reply` what there is to say.
pub fn answer(
    home: Home,
    event: &Event,
    window: ContextWindow,
    reply: &mut Reply,
    tally: &mut Tally,
) -> Result<()> {
    let memory = Memory::at(home, &event.folder, Some(window.session()), None)
        .inspect_err(|error| tell_capture_stopped(error, event, reply))?;

    let mut policy = None;
    if memory.settings.capture {
        match Policy::of(&memory.settings) {
            Ok(parsed) => policy = Some(parsed),
            Err(error) => tell_capture_stopped(&error, event, reply),
        }
    }

    let session = memory.session.as_ref();
    let mut handler = Handler {
        window: SessionWindow {
            memory: &memory,
            session: session.context("the event names no session")?,
            id: window,
        },
        event: &event.kind,
        transcript: event.transcript.as_deref(),
        policy,
        reply,
        tally,
    };
    match &event.kind {
        // A subagent has been compacted, and the session's progress is not its own.
        EventKind::SessionStart(_) if window.subagent().is_some() => handler.on_subagent_start(),
        EventKind::SessionStart(start) => handler.on_session_start(*start),
        EventKind::SubagentStart => handler.on_subagent_start(),
        EventKind::Prompt(text) => handler.on_prompt(text.as_deref().unwrap_or_default()),
        EventKind::AfterTool(call) => handler.on_tool_call(call),
        EventKind::Rejected { .. } => record::store(&handler.window, &handler.capture()),
        EventKind::Stop { was_sent_back, .. } => handler.on_stop(*was_sent_back),
        EventKind::BeforeCompaction => handler.on_compaction(),
        EventKind::SessionEnd => handler.on_session_end(),
        EventKind::AfterCompaction | EventKind::Other => Ok(()),
    }
}

/// Tells the user at each prompt, since capture that stops in silence would be missed too late.
fn tell_capture_stopped(error: &anyhow::Error, event: &Event, reply: &mut Reply) {
    if matches!(event.kind, EventKind::Prompt(_)) {
        let cause = Redactor::default().redact(&format!("{error:#}"));
        let message = format!("foreword: capture is stopped, because {cause}");
        reply.messages.push(message);
    }
}

struct Handler<'a> {
    window: SessionWindow<'a>,
    event: &'a EventKind,
    transcript: Option<&'a Path>,
    /// None if capture is off, or its settings are malformed.
    policy: Option<Policy>,
    reply: &'a mut Reply,
    tally: &'a mut Tally,
}

/// What the background work is to bring up to date.
#[derive(Clone, Copy, PartialEq)]
enum Refresh {
    Memory,
    /// A shell command may have changed any file, so it is the update that finds out whether one
    /// has.
    MemoryAndIndex,
}

impl Handler<'_> {
    fn on_session_start(&mut self, start: SessionStart) -> Result<()> {
        let memory = self.window.memory;
        if start != SessionStart::Resumed {
            log_if_failed(self.tell_of_code(ContextKind::Session, hint::tell));
            self.window.reset_injected()?;
        }
        if matches!(start, SessionStart::Empty | SessionStart::Cleared) {
            self.tally.count_session();
            NoticeStore::of(&memory.home, &memory.settings, &memory.tree).reset();
        }
        let progress = match start {
            SessionStart::Empty | SessionStart::Cleared => Some(Progress::LastSessionOnBranch),
            SessionStart::Compacted => Some(Progress::ThisSession),
            SessionStart::Resumed => None,
        };
        recall::opening(&self.window, progress, self.reply)?;
        self.window.session.start()?;

        let is_refused = self.tell_refusal();
        let is_project = memory.tree.git_common_dir().is_some() || memory.tree.was_indexed();
        let is_launch = matches!(start, SessionStart::Empty | SessionStart::Resumed);
        if is_launch && is_project && !is_refused {
            self.reply.messages.push(greeting(memory));
        }
        log_if_failed(team::on_session_start(memory, self.reply));

        // This also promotes the sessions that died without an end.
        self.start_upkeep(Refresh::MemoryAndIndex)
    }

    /// A subagent starts with an empty context, and is often the one that is sent to find code.
    fn on_subagent_start(&mut self) -> Result<()> {
        log_if_failed(self.tell_of_code(ContextKind::Session, hint::tell));
        recall::opening(&self.window, None, self.reply)
    }

    fn on_prompt(&mut self, text: &str) -> Result<()> {
        let session = self.window.session;
        let is_first = !session.has_had_turn();
        session.start_turn()?;
        let capture = self.capture();
        let stored = record::store(&self.window, &capture);
        if capture.own_call.is_some() {
            return stored;
        }

        let text = without_injected(text);
        let mut code = Vec::new();
        log_if_failed(self.tell_of_code(ContextKind::Prompt, |window, reply| {
            code = prompt_code::tell(window, &text, reply)?;
            Ok(())
        }));
        log_if_failed(recall::for_prompt(
            &self.window,
            &text,
            code,
            is_first,
            self.reply,
        ));
        log_if_failed(rules::for_checks(
            &self.window,
            &purposes_asked_for(&text),
            self.reply,
        ));
        log_if_failed(self.tell_of_code(ContextKind::Edit, after_edit::hand_over));
        self.tell_refusal();
        stored
    }

    fn on_tool_call(&mut self, call: &ToolCall) -> Result<()> {
        if call.own_call().is_some() {
            return record::store(&self.window, &self.capture());
        }
        // The notice is prepared while the call is captured, which for an edit takes a parse.
        let pending = self.start_notice(call);
        let remembered = self.remember_tool_call(&self.capture());

        if call.kind == ToolKind::Edit
            && let Some(file) = call.paths.first()
        {
            log_if_failed(rules::after_edit(&self.window, file, self.reply));
        }
        self.tell_of_code(ContextKind::Edit, |window, reply| {
            if let Some(pending) = pending? {
                pending.hand_over(window, reply);
            }
            Ok(())
        })?;
        remembered
    }

    /// Hands over the notice of an earlier call first.
    fn start_notice(&mut self, call: &ToolCall) -> Result<Option<after_edit::Pending>> {
        if call.kind == ToolKind::Edit && self.window.memory.tree.was_indexed() {
            self.window.status_file().set_lag(&Lag::Changed)?;
        }
        self.tell_of_code(ContextKind::Edit, after_edit::hand_over)?;
        after_edit::start(&self.window, call)
    }

    /// Stores the call, has a long turn promoted now and then, and recalls a fix for a failure.
    fn remember_tool_call(&mut self, capture: &Capture) -> Result<()> {
        if self.policy.is_none() {
            return Ok(());
        }
        record::store(&self.window, capture)?;

        let events_in_turn = self.window.session.count_event()?;
        if events_in_turn.is_multiple_of(self.window.memory.settings.sync_every) {
            self.start_upkeep(Refresh::Memory)?;
        }

        if let Some(failure) = &capture.failure {
            recall::fix_for(&self.window, failure, self.reply)?;
        }
        Ok(())
    }

    fn on_stop(&mut self, was_sent_back: bool) -> Result<()> {
        log_if_failed(record::store(&self.window, &self.capture()));
        log_if_failed(self.window.session.end_turn().map_err(Into::into));
        let started = self.start_upkeep(Refresh::MemoryAndIndex);
        if !was_sent_back {
            self.tell_of_code(ContextKind::Edit, stop_review::send_back)?;
        }
        started
    }

    /// Both steps run, and the first failure is returned.
    fn on_compaction(&self) -> Result<()> {
        if self.window.id.subagent().is_some() {
            return self.window.reset_injected();
        }
        let stored = record::store(&self.window, &self.capture());
        let reset = self.window.reset_injected();
        stored.and(reset)
    }

    /// All steps run, and the first failure is returned.
    fn on_session_end(&self) -> Result<()> {
        let stored = record::store(&self.window, &self.capture());
        let ended = self.window.session.end().map_err(Into::into);
        let started = self.start_upkeep(Refresh::Memory);
        stored.and(ended).and(started)
    }

    /// Runs a part that tells of code, and counts what it adds. All other context is memory.
    fn tell_of_code(
        &mut self,
        kind: ContextKind,
        tell: impl FnOnce(&SessionWindow, &mut Reply) -> Result<()>,
    ) -> Result<()> {
        self.tally.count_context(ContextKind::Memory, self.reply);
        let told = tell(&self.window, self.reply);
        self.tally.count_context(kind, self.reply);
        told
    }

    fn capture(&self) -> Capture {
        record::capture_now(&self.window, self.event, self.policy.as_ref())
    }

    fn tell_refusal(&mut self) -> bool {
        let memory = self.window.memory;
        autoindex::tell_refusal(&memory.home, &memory.tree, &memory.settings, self.reply)
    }

    /// Starts a detached child for as much of `refresh` as is allowed and due.
    fn start_upkeep(&self, refresh: Refresh) -> Result<()> {
        let memory = self.window.memory;
        let wants_index = refresh == Refresh::MemoryAndIndex;
        let mut work = upkeep::Work {
            index: wants_index && autoindex::is_allowed(&memory.tree, &memory.settings),
            ..upkeep::Work::default()
        };
        if is_promotion_due(memory) {
            work.promote = Some(memory.store.dataset.name().to_owned());
            if matches!(self.event, EventKind::Stop { .. } | EventKind::SessionEnd) {
                work.transcript = self.transcript.map(Path::to_owned);
            }
        }

        if !work.index && work.promote.is_none() {
            return Ok(());
        }
        work.spawn(&memory.home, memory.tree.root())
    }
}

fn is_promotion_due(memory: &Memory) -> bool {
    if !memory.store.exists() && memory.remote.is_none() {
        return false;
    }
    let cooldown = Duration::from_secs(memory.settings.sync_cooldown);
    let since_last = memory.store.since_promotion();
    since_last.is_none_or(|age| age >= cooldown)
}

/// The line that the user sees when an agent is launched in a project.
fn greeting(memory: &Memory) -> String {
    let tree = &memory.tree;
    let folder = tree.root().file_name().unwrap_or_default();
    let name = one_line(&folder.to_string_lossy(), PROJECT_NAME_BYTES);

    let mut line = format!("foreword: connected to {name}");
    if let Some(remote) = &memory.remote
        && remote.fault().is_none()
    {
        line += &format!(", team dataset {}", remote.dataset());
    }
    if autoindex::is_allowed(tree, &memory.settings) && !tree.snapshot_path().exists() {
        line += ", indexing in the background";
    }
    let untrusted = memory.shared_notes().untrusted_count();
    if untrusted > 0 {
        line += &format!(
            "; `foreword memory trust` lets it use this repository's {}",
            counted(untrusted, "note")
        );
    }
    line
}
