//! Tells a rule that was learnt at the moment when it applies.

use super::window::SessionWindow;
use crate::home::Home;
use crate::memory::Memory;
use anyhow::{Context, Result};
use foreword_agent::{ContextWindow, Reply};
use foreword_grammars::Language;
use foreword_memory::{Brief, Ecosystem, Entry, FileState, Invocation, Purpose, Trigger};
use std::path::Path;

const BUDGET: usize = 700;
const RULES_PER_TRIGGER: usize = 3;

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
    let programs = [run.program(), run.tool_name()];
    let mut triggers = Vec::from(programs.map(|name| Trigger::Program(name.to_owned())));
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
    tell_untold(window, &triggers, reply)
}

/// Says how the code of an edited file is tested and linted, since that comes next.
pub fn after_edit(window: &SessionWindow, file: &Path, reply: &mut Reply) -> Result<()> {
    if file.to_str().and_then(Language::of).is_none() {
        return Ok(());
    }
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    let ecosystems = [Ecosystem::of_extension(&extension), Ecosystem::Other];
    tell_untold(window, &ecosystems.map(Trigger::Edit), reply)
}

fn tell_untold(window: &SessionWindow, triggers: &[Trigger], reply: &mut Reply) -> Result<()> {
    let mut rules = rules_for(window, triggers);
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
