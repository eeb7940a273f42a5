//! Tells a rule that was learnt at the moment when it applies.

use super::window::SessionWindow;
use crate::home::Home;
use crate::memory::Memory;
use anyhow::{Context, Result};
use foreword_agent::{ContextWindow, Reply};
use foreword_memory::{Brief, Entry, FileState, Invocation, Purpose, Trigger};
use std::path::Path;

const BUDGET: usize = 700;
const RULES_PER_TRIGGER: usize = 2;

/// Warns of a command that keeps failing here, or that the user has spoken against. A window is
/// told so once, even if it had the rule before for another reason.
pub fn before_command(
    home: &Home,
    folder: &Path,
    window: ContextWindow,
    command: &str,
    reply: &mut Reply,
) -> Result<()> {
    // Most commands only look around, and need not wait for the memory to open.
    let Some(run) = Invocation::of(command) else {
        return Ok(());
    };
    let mut triggers = vec![Trigger::Program(run.program().to_owned())];
    triggers.extend(run.form().map(Trigger::Form));

    let memory = Memory::at(home.clone(), folder, Some(window.session()), None)?;
    let window = SessionWindow {
        memory: &memory,
        session: memory
            .session
            .as_ref()
            .context("the event names no session")?,
        id: window,
    };
    let mut rules = rules_for(&window, &triggers);
    if rules.is_empty() {
        return Ok(());
    }
    let warning_of = |rule: &Entry| format!("warned of {}", rule.id);
    let injected = window.injected();
    rules.retain(|rule| !injected.has(&warning_of(rule)));
    window.record_injected(&Vec::from_iter(rules.iter().map(warning_of)))?;
    tell(&window, &rules, reply)
}

/// Says how these checks are run here, unless the window knows.
pub fn for_checks(window: &SessionWindow, purposes: &[Purpose], reply: &mut Reply) -> Result<()> {
    let triggers: Vec<_> = purposes.iter().copied().map(Trigger::Check).collect();
    let mut rules = rules_for(window, &triggers);
    if rules.is_empty() {
        return Ok(());
    }
    let injected = window.injected();
    rules.retain(|rule| !injected.has(&rule.id));
    tell(window, &rules, reply)
}

fn rules_for(window: &SessionWindow, triggers: &[Trigger]) -> Vec<Entry> {
    let memory = window.memory;
    if triggers.is_empty() || memory.settings.recall_budget == 0 {
        return Vec::new();
    }
    memory
        .rules_view()
        .rules_for(triggers, &memory.project, RULES_PER_TRIGGER)
}

fn tell(window: &SessionWindow, rules: &[Entry], reply: &mut Reply) -> Result<()> {
    let mut brief = Brief::new(BUDGET, &|_| FileState::Same);
    brief.learnt(rules);
    window.tell_brief(&brief, reply)
}
