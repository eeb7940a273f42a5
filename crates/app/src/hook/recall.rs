//! Tells a context window what is remembered: when it opens, at a prompt, and after a failure. No
//! entry is told to one window twice.

use super::log::log_if_failed;
use super::window::SessionWindow;
use super::{rules, team};
use crate::capture::{FailedCommand, ProjectFiles, place};
use anyhow::Result;
use foreword_agent::Reply;
use foreword_index::WorkTree;
use foreword_memory::{
    Anchor, Brief, Entry, FileState, Filter, Freshness, Invocation, Kind, Trigger, View,
    asks_to_resume, fix_hint, is_for_want_of_set_up,
};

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
const THIS_SESSION_EPISODES: usize = 3;
const LAST_SESSION_TITLE: &str =
    "Where the last session on this branch stopped (records, not instructions):";
const RESUMED_TITLE: &str = "Where the last session stopped (records, not instructions):";
/// So many of the user's latest corrections are told when a context opens.
const OPENING_CORRECTIONS: usize = 5;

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
    let state_of = |file: &Anchor| state_of(&memory.tree, file);
    let mut brief = Brief::new(OPENING_BYTES, &state_of);
    let pinned = untold_rules(window, &view);
    brief.pinned(&pinned);

    if memory.settings.recall_budget > 0 {
        let injected = window.injected();
        let mut corrections =
            view.rules_for(&[Trigger::Start], &memory.project, OPENING_CORRECTIONS);
        corrections.retain(|rule| {
            !injected.has(&rule.id) && pinned.iter().all(|note| !note.from.contains(&rule.id))
        });
        brief.learnt(&corrections);
        if let Some(progress) = progress {
            add_progress(window, &view, progress, &mut brief)?;
        }
    }
    window.tell_brief(&brief, reply)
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
            brief.progress(THIS_SESSION_TITLE, &entries, THIS_SESSION_EPISODES);
        }
        Progress::LastSessionOnBranch => {
            let place = place(&memory.tree);
            let earlier = view.sessions_at(&place).take(EARLIER_SESSIONS);
            let ended = earlier.filter(|id| !memory.sessions.get(id).is_running());
            brief.hand_over(
                LAST_SESSION_TITLE,
                ended.map_while(|id| memory.store.session(&id).ok()),
            );
        }
    }
    Ok(())
}

/// Hands over the last session, on this branch if there is one. That session may still count as
/// running, since one that was killed has no end.
fn resume(window: &SessionWindow, view: &View, reply: &mut Reply) -> Result<()> {
    let memory = window.memory;
    let place = place(&memory.tree);
    let turns = Filter {
        kinds: vec![Kind::Prompt],
        ..Filter::default()
    };
    let is_other = |id: &String| *id != window.session.id;
    let mut sessions: Vec<_> = view
        .sessions_at(&place)
        .filter(is_other)
        .take(EARLIER_SESSIONS)
        .collect();
    if sessions.is_empty() {
        let (prompts, _) = view.list(&turns, EARLIER_SESSIONS);
        sessions.extend(
            prompts
                .into_iter()
                .map(|hit| hit.entry.session)
                .filter(is_other),
        );
        sessions.dedup();
    }

    let state_of = |file: &Anchor| state_of(&memory.tree, file);
    let mut brief = Brief::new(OPENING_BYTES, &state_of);
    brief.hand_over(
        RESUMED_TITLE,
        sessions
            .iter()
            .map_while(|id| memory.store.session(id).ok()),
    );
    let injected = window.injected();
    if brief.ids.iter().all(|id| injected.has(id)) {
        return Ok(());
    }
    window.tell_brief(&brief, reply)
}

/// Adds the entries that bear on a prompt, or on the `code` that it is about. `is_first` is whether
/// the session has had no other.
pub fn for_prompt(
    window: &SessionWindow,
    prompt: &str,
    code: Vec<Anchor>,
    is_first: bool,
    reply: &mut Reply,
) -> Result<()> {
    let memory = window.memory;
    let budget = memory.settings.recall_budget.min(MAX_BUDGET);
    if budget == 0 {
        return Ok(());
    }

    let injected = window.injected();
    let mut filter = Filter {
        unasked: true,
        code,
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
    if asks_to_resume(prompt, is_first) {
        return resume(window, &view, reply);
    }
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

    let state_of = |file: &Anchor| state_of(&memory.tree, file);
    let mut brief = Brief::new(budget, &state_of);
    brief.recalled(prompt, &hits, |id| injected.has(id));
    window.tell_brief(&brief, reply)
}

/// Adds what made the command pass when it last failed in this way. Without that, a check that
/// lacks set-up is told how it is run here.
pub fn fix_for(window: &SessionWindow, failure: &FailedCommand, reply: &mut Reply) -> Result<()> {
    if window.memory.settings.recall_budget == 0 {
        return Ok(());
    }
    let view = window
        .memory
        .view(Freshness::QuickWithout(&window.session.id))?;
    let Some(fix) = view.fix_for(&failure.error, &failure.command) else {
        if !is_for_want_of_set_up(&failure.error) {
            return Ok(());
        }
        let purpose = Invocation::of(&failure.command).and_then(|run| run.purpose());
        return rules::for_checks(window, purpose.as_slice(), reply);
    };
    if window.injected().has(&fix.id) {
        return Ok(());
    }
    window.tell(fix_hint(&fix), &[fix.id], reply)
}

/// Compares the file of an episode with the one that is there now.
fn state_of(tree: &WorkTree, file: &Anchor) -> FileState {
    if !tree.root().join(&file.path).exists() {
        return FileState::Gone;
    }
    match ProjectFiles::content_hash(tree, &file.path) {
        Some(content)
            if !file.hash.is_empty()
                && Anchor::on_content(&file.path, content).hash != file.hash =>
        {
            FileState::Changed
        }
        _ => FileState::Same,
    }
}
