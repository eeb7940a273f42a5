//! What remote mode adds to a session's hooks.

use crate::memory::Memory;
use crate::remote;
use anyhow::{Context, Result};
use foreword_agent::install::{AUTO_MEMORY_FILE, Agent, AutoMemory};
use foreword_agent::{Reply, StatusFile};
use foreword_memory::{Filter, Hit, disk};
use std::io::Write;
use std::time::Duration;

/// The whole hook has a second.
const MAX_DEADLINE_MS: u64 = 800;

/// Adds what the server answers in time. A failure shows in the status line.
pub fn add(
    memory: &Memory,
    hits: &mut Vec<Hit>,
    prompt: Option<&str>,
    filter: &Filter,
    limit: usize,
) -> Result<()> {
    let deadline = Duration::from_millis(memory.settings.remote_deadline.min(MAX_DEADLINE_MS));
    if !deadline.is_zero() {
        memory.join_team(hits, prompt, filter, limit, Some(deadline))?;
    }
    Ok(())
}

/// At the start of a session.
pub fn start(memory: &Memory, reply: &mut Reply) -> Result<()> {
    if let Some(fault) = memory.remote.as_ref().and_then(|remote| remote.fault()) {
        reply.messages.push(format!(
            "foreword: nothing reaches the team, because {fault}"
        ));
    } else if memory.remote.is_some()
        && let Some((link, _)) = StatusFile::of(&memory.home.state, memory.tree.root()).link()
    {
        reply.messages.push(format!("foreword: the team's rules and notes are missing (server {link}); run `foreword doctor`"));
    }
    if remote::agent() != Some(Agent::Claude) {
        return Ok(());
    }
    let auto_memory = AutoMemory::of(memory.tree.root(), &memory.home.install_records());
    let is_connected = memory
        .remote
        .as_ref()
        .is_some_and(|it| it.connection.is_some());
    let (changed, state) = match is_connected && memory.settings.replace_auto_memory {
        true => (auto_memory.switch_off(), "off"),
        false => (auto_memory.restore(), "on again"),
    };
    if changed.with_context(|| format!("cannot switch Claude's auto-memory {state}"))? {
        reply.messages.push(format!(
            "foreword: Claude's own auto-memory is {state} in this project, from the next session"
        ));
        hide_from_git(memory)?;
    }
    Ok(())
}

/// Claude Code has git ignore that file only when it makes the file itself.
fn hide_from_git(Memory { tree, .. }: &Memory) -> Result<()> {
    let is_seen = tree.root().join(AUTO_MEMORY_FILE).exists() && !tree.ignores(AUTO_MEMORY_FILE);
    if let Some(folder) = tree.git_common_dir().filter(|_| is_seen) {
        let mut file = disk::open(
            std::fs::File::options().append(true),
            &folder.join("info/exclude"),
        )?;
        write!(file, "\n/{AUTO_MEMORY_FILE}\n")?;
    }
    Ok(())
}
