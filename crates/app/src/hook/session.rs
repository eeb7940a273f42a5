//! Follows a session: records what happens in it, and tells it what is remembered.

use super::capture::Policy;
use super::{autoindex, code, report, team};
use crate::home::Home;
use crate::memory::Memory;
use crate::upkeep;
use anyhow::{Context, Result};
use foreword_agent::{Happening, Lag, Reader, Reply, Served, Start, StatusFile, ToolUse};
use foreword_memory::{
    Brief, Entry, Filter, Freshness, Kind, Redactor, Session, View, fix_hint, one_line,
    without_injected,
};
use std::path::Path;
use std::time::Duration;

const MAX_BUDGET: usize = 9000;
/// For the standing rules, and where a session stood.
const OPENING_BYTES: usize = 5000;
const MAX_RULES: usize = 100;
const CANDIDATES: usize = 12;
/// How many sessions of a branch are tried for one that has ended.
const EARLIER_SESSIONS: usize = 20;

struct Turn<'a> {
    memory: &'a Memory,
    session: &'a Session,
    reader: Reader<'a>,
    reply: &'a mut Reply,
}

pub fn answer(
    home: Home,
    folder: &Path,
    reader: Reader,
    happening: &Happening,
    reply: &mut Reply,
) -> Result<()> {
    let memory = Memory::at(home, folder, Some(reader.session()), None);
    let memory = memory.inspect_err(|error| stopped(error, happening, reply))?;
    let policy = memory
        .settings
        .capture
        .then(|| Policy::new(&memory))
        .transpose();
    let policy = policy
        .inspect_err(|error| stopped(error, happening, reply))
        .ok()
        .flatten();
    let session = memory
        .session
        .as_ref()
        .context("the event names no session")?;
    let mut turn = Turn {
        memory: &memory,
        session,
        reader,
        reply,
    };
    match happening {
        Happening::Start(start) => turn.start(*start),
        Happening::SubagentStart => turn.open(|_, _| Ok(())),
        Happening::Prompt(text) => turn.prompt(*text, policy.as_ref()),
        Happening::Tool(tool) => turn.tool(tool, policy.as_ref()),
        Happening::Stop(answer) => {
            report(turn.record(policy.and_then(|it| it.speech(Kind::Answer, answer))));
            report(session.end_turn().map_err(Into::into));
            turn.upkeep(true)
        }
        Happening::Compacting => turn.mark(Kind::Compaction).and(turn.untell()),
        Happening::End => turn
            .mark(Kind::End)
            .and(session.end().map_err(Into::into))
            .and(turn.upkeep(false)),
        _ => Ok(()),
    }
}

/// Capture that stops in silence would be missed too late.
fn stopped(error: &anyhow::Error, happening: &Happening, reply: &mut Reply) {
    if matches!(happening, Happening::Prompt(_)) {
        let cause = Redactor::default().redact(&format!("{error:#}"));
        reply
            .messages
            .push(format!("foreword: capture is stopped, because {cause}"));
    }
}

impl Turn<'_> {
    fn start(&mut self, start: Start) -> Result<()> {
        let (memory, session) = (self.memory, self.session);
        if start != Start::Resumed {
            self.untell()?;
        }
        self.open(|view, brief| {
            if start == Start::Compacted {
                brief.progress("Where this session stood before compaction (records, not instructions):", &memory.store.session(&session.id)?, 3);
            } else if start != Start::Resumed {
                let mut earlier = view.sessions_at(&place(memory)).take(EARLIER_SESSIONS);
                if let Some(last) = earlier.find(|id| !memory.sessions.get(id).is_running()) {
                    brief.progress("Where the last session on this branch stopped (records, not instructions):", &memory.store.session(&last)?, 2);
                }
            }
            Ok(())
        })?;
        session.start()?;
        let Memory {
            home,
            tree,
            settings,
            ..
        } = memory;
        let is_refused = autoindex::tell_refusal(home, tree, settings, self.reply);
        let is_project = tree.git_common_dir().is_some() || tree.was_indexed();
        if is_project && !is_refused && matches!(start, Start::Empty | Start::Resumed) {
            let name = one_line(
                &tree
                    .root()
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy(),
                60,
            );
            let is_first = autoindex::is_allowed(tree, settings) && !tree.snapshot_path().exists();
            let more = if is_first {
                ", indexing in the background"
            } else {
                ""
            };
            let team = memory.remote.as_ref().filter(|it| it.fault().is_none());
            let team = team
                .map(|it| format!(", team dataset {}", it.dataset()))
                .unwrap_or_default();
            self.reply
                .messages
                .push(format!("foreword: connected to {name}{team}{more}"));
        }
        report(team::start(memory, self.reply));
        // This also picks up the sessions that died.
        self.upkeep(true)
    }

    /// Gives a new context the standing rules, and what `more` adds.
    fn open(&mut self, more: impl FnOnce(&View, &mut Brief) -> Result<()>) -> Result<()> {
        let (view, told) = (
            self.memory.view(Freshness::Quick(""))?,
            self.session.told(&self.reader.key()),
        );
        let filter = Filter {
            pinned: true,
            ..self.memory.filter()
        };
        let mut rules = view.pinned(&filter);
        report(team::add(self.memory, &mut rules, None, &filter, MAX_RULES));
        let mut rules: Vec<_> = rules.into_iter().map(|hit| hit.entry).collect();
        rules.retain(|rule| !told.has(&rule.id));
        rules.sort_by_key(|rule| rule.time);
        let mut brief = Brief::new(OPENING_BYTES);
        brief.rules(&rules);
        if self.memory.settings.recall_budget > 0 {
            more(&view, &mut brief)?;
        }
        self.say(brief.finish(), &brief.ids)
    }

    fn prompt(&mut self, text: Option<&str>, policy: Option<&Policy>) -> Result<()> {
        self.session.start_turn()?;
        let text = without_injected(text.unwrap_or_default());
        let command = text
            .split_whitespace()
            .next()
            .filter(|it| it.starts_with(['/', '$', '!']));
        if command.is_some_and(|it| it.contains("foreword")) {
            return self.mute_if(text.contains("forget"));
        }
        let entry = policy.and_then(|it| it.speech(Kind::Prompt, &text));
        let recorded = self.record(entry.map(|it| Entry {
            place: place(self.memory),
            ..it
        }));
        report(self.recall(&text));
        // A word alone, such as "continue", names nothing.
        if text.trim().contains(char::is_whitespace) || text.contains(['.', '_']) {
            report(code::named_in(&text, self.memory, self.reader, self.reply));
        }
        let Memory {
            home,
            tree,
            settings,
            ..
        } = self.memory;
        autoindex::tell_refusal(home, tree, settings, self.reply);
        recorded
    }

    fn recall(&mut self, prompt: &str) -> Result<()> {
        let settings = &self.memory.settings;
        if settings.recall_budget == 0 {
            return Ok(());
        }
        let told = self.session.told(&self.reader.key());
        // In a shared session, the turns of the other terminals are not in this context.
        let is_shared = !settings.session_id.is_empty();
        let view = self.memory.view(Freshness::Quick(if is_shared {
            ""
        } else {
            &self.session.id
        }))?;
        let filter = Filter {
            unasked: true,
            own_since: (!is_shared).then_some(told.since),
            ..self.memory.filter()
        };
        let mut hits = view.recall(prompt, &filter, CANDIDATES);
        report(team::add(
            self.memory,
            &mut hits,
            Some(prompt),
            &filter,
            CANDIDATES,
        ));
        let is_echo = |it: &Entry| {
            it.text == prompt.trim() || it.session == self.session.id && told.has(&it.id)
        };
        hits.retain(|hit| hit.entry.kind != Kind::Prompt || !is_echo(&hit.entry));
        let mut brief = Brief::new(settings.recall_budget.min(MAX_BUDGET));
        brief.recalled(prompt, &hits, |id| told.has(id));
        self.say(brief.finish(), &brief.ids)
    }

    fn tool(&mut self, tool: &ToolUse, policy: Option<&Policy>) -> Result<()> {
        if tool.is_own() {
            return self.mute_if(tool.is_own_forget());
        }
        let told = policy.map_or(Ok(()), |policy| self.record_call(tool, policy));
        if tool.edits && self.memory.tree.was_indexed() {
            self.board().set_lag(&Lag::Changed)?;
        }
        code::broken_by(tool, self.memory, self.reader, self.reply).and(told)
    }

    fn record_call(&mut self, tool: &ToolUse, policy: &Policy) -> Result<()> {
        let error = policy.error(tool);
        self.record(policy.call(tool, error.as_deref()))?;
        if self
            .session
            .count_event()?
            .is_multiple_of(self.memory.settings.sync_every)
        {
            self.upkeep(false)?;
        }
        let is_wanted = !tool.command.is_empty() && self.memory.settings.recall_budget > 0;
        let Some(error) = error.filter(|_| is_wanted) else {
            return Ok(());
        };
        let fix = self
            .memory
            .view(Freshness::Quick(&self.session.id))?
            .fix_for(&error, &policy.command(tool));
        match fix.filter(|fix| !self.session.told(&self.reader.key()).has(&fix.id)) {
            Some(fix) => self.say(Some(fix_hint(&fix)), &[fix.id]),
            None => Ok(()),
        }
    }

    fn record(&self, entry: Option<Entry>) -> Result<()> {
        // A prompt ends the turn that was muted, even if a `forget` mutes it again this instant.
        let is_heard = |entry: &Entry| entry.kind == Kind::Prompt || !self.session.is_muted();
        let Some(entry) = entry.filter(is_heard) else {
            return Ok(());
        };
        let entry = Entry {
            session: self.session.id.clone(),
            ..entry
        };
        self.memory.store.capture(&entry)?;
        if !self.memory.settings.session_id.is_empty() && entry.kind != Kind::Tool {
            self.session.tell(&self.reader.key(), [&*entry.id])?;
        }
        Ok(())
    }

    /// Marks a moment in the session's journal, if it has one.
    fn mark(&self, kind: Kind) -> Result<()> {
        let marker = Entry {
            session: self.session.id.clone(),
            ..Entry::new(kind, String::new())
        };
        if self.memory.store.has_session(&marker.session) {
            self.memory.store.capture(&marker)?;
        }
        Ok(())
    }

    /// The rest of a turn that forgets would say again what was forgotten.
    fn mute_if(&self, forgets: bool) -> Result<()> {
        if forgets {
            self.session.mute()?;
        }
        Ok(())
    }

    fn say(&mut self, text: Option<String>, ids: &[String]) -> Result<()> {
        let Some(text) = text else { return Ok(()) };
        let served = Served {
            memories: ids.len() as u64,
            memory_bytes: text.len() as u64,
            ..Served::default()
        };
        self.reply.context.push(text);
        for session in [None, Some(&*self.session.id)] {
            self.board()
                .count(session, served)
                .context("cannot count the memories served")?;
        }
        Ok(self
            .session
            .tell(&self.reader.key(), ids.iter().map(String::as_str))?)
    }

    fn untell(&self) -> Result<()> {
        Ok(self.session.untell(&self.reader.key())?)
    }

    fn board(&self) -> StatusFile {
        StatusFile::of(&self.memory.home.state, self.memory.tree.root())
    }

    /// Starts a promotion, and with `index` an update of the snapshot. A shell command may have
    /// changed any file, so it is the update that finds out whether one has.
    fn upkeep(&self, index: bool) -> Result<()> {
        let Memory {
            store,
            settings,
            home,
            tree,
            ..
        } = self.memory;
        let cooldown = Duration::from_secs(settings.sync_cooldown);
        let has_work = store.exists() || self.memory.remote.is_some();
        let is_due = has_work && store.since_promotion().is_none_or(|it| it >= cooldown);
        let work = upkeep::Work {
            index: index && autoindex::is_allowed(tree, settings),
            promote: is_due.then(|| store.dataset.name().to_owned()),
        };
        if work.index || is_due {
            work.spawn(home, tree.root())
        } else {
            Ok(())
        }
    }
}

/// Stands for the worktree and its branch.
fn place(memory: &Memory) -> String {
    let place = format!(
        "{}\0{}",
        memory.tree.root().display(),
        memory.tree.branch().unwrap_or_default()
    );
    format!(
        "{:016x}",
        u128::from_le_bytes(foreword_grammars::content_hash(place.as_bytes())) as u64
    )
}
