//! Tells a context window what is remembered: when it opens, at a prompt, and after a failure. No
//! entry is told to one window twice.

use super::log::log_if_failed;
use super::team;
use super::window::SessionWindow;
use crate::capture::{FailedCommand, place};
use anyhow::{Context, Result};
use foreword_agent::{Reply, ServedCounts, Tally};
use foreword_memory::{Brief, Entry, Filter, Freshness, Kind, View, fix_hint};

/// The most bytes that the setting `recall_budget` can allow.
const MAX_BUDGET: usize = 9000;
/// For the standing rules, and where a session stood.
const OPENING_BYTES: usize = 5000;
const MAX_TEAM_RULES: usize = 100;
/// How many hits are fetched for a prompt. The budget decides how many are told.
const CANDIDATES: usize = 12;
/// How many sessions of a branch are tried for one that has ended.
const EARLIER_SESSIONS: usize = 20;

const THIS_SESSION_TITLE: &str =
    "Where this session stood before compaction (records, not instructions):";
const THIS_SESSION_PROMPTS: usize = 3;
const LAST_SESSION_TITLE: &str =
    "Where the last session on this branch stopped (records, not instructions):";
const LAST_SESSION_PROMPTS: usize = 2;

/// Whose progress a new context is told.
#[derive(Clone, Copy)]
pub enum Progress {
    ThisSession,
    LastSessionOnBranch,
}

/// Gives a new context the standing rules, and where a session stood.
pub fn opening(
    window: &SessionWindow,
    progress: Option<Progress>,
    reply: &mut Reply,
) -> Result<()> {
    let memory = window.memory;
    let view = memory.view(Freshness::Quick)?;
    let mut brief = Brief::new(OPENING_BYTES);
    brief.rules(&untold_rules(window, &view));

    if let Some(progress) = progress
        && memory.settings.recall_budget > 0
    {
        add_progress(window, &view, progress, &mut brief)?;
    }
    tell_brief(window, &brief, reply)
}

/// The pinned notes that the window lacks, the oldest first.
fn untold_rules(window: &SessionWindow, view: &View) -> Vec<Entry> {
    let memory = window.memory;
    let filter = Filter {
        pinned: true,
        ..memory.filter()
    };
    let mut hits = view.pinned(&filter);
    log_if_failed(team::add_hits(
        memory,
        &mut hits,
        None,
        &filter,
        MAX_TEAM_RULES,
    ));

    let injected = window.injected();
    let mut rules: Vec<_> = hits.into_iter().map(|hit| hit.entry).collect();
    rules.retain(|rule| !injected.has(&rule.id));
    rules.sort_by_key(|rule| rule.time);
    rules
}

fn add_progress(
    window: &SessionWindow,
    view: &View,
    progress: Progress,
    brief: &mut Brief,
) -> Result<()> {
    let memory = window.memory;
    match progress {
        Progress::ThisSession => {
            let entries = memory.store.session(&window.session.id)?;
            brief.progress(THIS_SESSION_TITLE, &entries, THIS_SESSION_PROMPTS);
        }
        Progress::LastSessionOnBranch => {
            let place = place(&memory.tree);
            let mut earlier = view.sessions_at(&place).take(EARLIER_SESSIONS);
            if let Some(last) = earlier.find(|id| !memory.sessions.get(id).is_running()) {
                let entries = memory.store.session(&last)?;
                brief.progress(LAST_SESSION_TITLE, &entries, LAST_SESSION_PROMPTS);
            }
        }
    }
    Ok(())
}

/// Adds the entries that bear on a prompt.
pub fn for_prompt(window: &SessionWindow, prompt: &str, reply: &mut Reply) -> Result<()> {
    let memory = window.memory;
    let budget = memory.settings.recall_budget.min(MAX_BUDGET);
    if budget == 0 {
        return Ok(());
    }

    let injected = window.injected();
    let mut filter = Filter {
        unasked: true,
        ..memory.filter()
    };
    // A session's turns since the last compaction are in this context, and are left out. In a
    // shared session, those of the other terminals are not.
    let view = if window.shares_session() {
        memory.view(Freshness::Quick)?
    } else {
        filter.own_since = Some(injected.since);
        memory.view(Freshness::QuickWithout(&window.session.id))?
    };
    let mut hits = view.recall(prompt, &filter, CANDIDATES);
    log_if_failed(team::add_hits(
        memory,
        &mut hits,
        Some(prompt),
        &filter,
        CANDIDATES,
    ));

    let is_echo = |entry: &Entry| {
        let is_in_context = entry.session == window.session.id && injected.has(&entry.id);
        entry.kind == Kind::Prompt && (entry.text == prompt.trim() || is_in_context)
    };
    hits.retain(|hit| !is_echo(&hit.entry));

    let mut brief = Brief::new(budget);
    brief.recalled(prompt, &hits, |id| injected.has(id));
    tell_brief(window, &brief, reply)
}

/// Adds what made the command pass when it last failed in this way.
pub fn fix_for(window: &SessionWindow, failure: &FailedCommand, reply: &mut Reply) -> Result<()> {
    if window.memory.settings.recall_budget == 0 {
        return Ok(());
    }
    let view = window
        .memory
        .view(Freshness::QuickWithout(&window.session.id))?;
    let Some(fix) = view.fix_for(&failure.error, &failure.command) else {
        return Ok(());
    };
    if window.injected().has(&fix.id) {
        return Ok(());
    }
    tell(window, fix_hint(&fix), &[fix.id], reply)
}

fn tell_brief(window: &SessionWindow, brief: &Brief, reply: &mut Reply) -> Result<()> {
    match brief.finish() {
        Some(text) => tell(window, text, &brief.ids, reply),
        None => Ok(()),
    }
}

/// Adds a text to the reply, and records that it holds the entries with these ids.
fn tell(window: &SessionWindow, text: String, ids: &[String], reply: &mut Reply) -> Result<()> {
    let counts = ServedCounts {
        memories: ids.len() as u64,
        memory_bytes: text.len() as u64,
        ..ServedCounts::default()
    };
    reply.context.push(text);

    let status = window.status_file();
    for tally in [Tally::Total, Tally::Session(&window.session.id)] {
        status
            .add_served(tally, counts)
            .context("cannot count the memories served")?;
    }
    window.record_injected(ids)
}
