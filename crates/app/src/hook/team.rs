//! What remote mode adds to a session's hooks.

use crate::memory::Memory;
use crate::remote;
use anyhow::{Context, Result};
use foreword_agent::install::AutoMemorySetting;
use foreword_agent::{Reply, StatusFile};
use foreword_index::WorkTree;
use foreword_memory::{Filter, Hit, disk};
use std::fs::File;
use std::io::Write;
use std::time::Duration;

/// The most that the setting `remote_deadline` can allow, since the whole hook has a second.
const MAX_DEADLINE_MS: u64 = 800;

/// Adds the hits that the server gives in time. A failure shows in the status line.
pub fn add_hits(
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

/// Warns if the team is out of reach, and switches the agent's own memory as the settings say.
pub fn on_session_start(memory: &Memory, reply: &mut Reply) -> Result<()> {
    if let Some(warning) = warning(memory) {
        reply.messages.push(warning);
    }
    if let Some(agent) = remote::agent()
        && let Some(setting) = agent.adapter().auto_memory()
    {
        switch_auto_memory(memory, setting, reply)?;
    }
    Ok(())
}

fn warning(memory: &Memory) -> Option<String> {
    if let Some(fault) = memory.remote.as_ref()?.fault() {
        return Some(format!(
            "foreword: nothing reaches the team, because {fault}"
        ));
    }
    let (fault, _age) = StatusFile::of(&memory.home.state, memory.tree.root()).server_fault()?;
    Some(format!(
        "foreword: the team's rules and notes are missing (server {fault}); run `foreword doctor`"
    ))
}

fn switch_auto_memory(
    memory: &Memory,
    setting: &'static AutoMemorySetting,
    reply: &mut Reply,
) -> Result<()> {
    let switch = setting.in_project(memory.tree.root(), &memory.home.install_records());
    let remote = memory.remote.as_ref();
    let is_connected = remote.is_some_and(|remote| remote.connection.is_some());
    let (switched, state) = if is_connected && memory.settings.replace_auto_memory {
        (switch.switch_off(), "off")
    } else {
        (switch.restore(), "on again")
    };

    let owner = setting.owner;
    let is_changed =
        switched.with_context(|| format!("cannot switch {owner}'s auto-memory {state}"))?;
    if is_changed {
        reply.messages.push(format!(
            "foreword: {owner}'s own auto-memory is {state} in this project, from the next session"
        ));
        hide_from_git(&memory.tree, setting.file)?;
    }
    Ok(())
}

/// Has git ignore the user's own settings file. The agent does so only if it made the file itself.
fn hide_from_git(tree: &WorkTree, file: &str) -> Result<()> {
    let Some(git_folder) = tree.git_common_dir() else {
        return Ok(());
    };
    if !tree.root().join(file).exists() || tree.ignores(file) {
        return Ok(());
    }
    let mut excludes = disk::open(
        File::options().append(true),
        &git_folder.join("info/exclude"),
    )?;
    write!(excludes, "\n/{file}\n")?;
    Ok(())
}
