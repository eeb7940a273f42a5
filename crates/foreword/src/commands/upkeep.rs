//! The work that a hook leaves to a detached child, so that no agent waits for it.

use super::{Outcome, hook};
use crate::home::Home;
use crate::memory::Memory;
use anyhow::{Context, Result};
use foreword_graph::snapshot::Snapshot;
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(clap::Args, Default)]
pub struct Args {
    /// The dataset to promote
    #[arg(long)]
    pub promote: Option<String>,
}

impl Args {
    /// Starts the child in `root`, and does not wait for it.
    pub fn spawn(&self, home: &Home, root: &Path) -> Result<()> {
        let mut command =
            Command::new(std::env::current_exe().context("cannot find this program")?);
        command.arg("upkeep").args(self.promote.iter().map(|name| format!("--promote={name}")));
        // A relative FOREWORD_HOME would mean another folder from `root`.
        if std::env::var_os("FOREWORD_HOME").is_some_and(|it| !it.is_empty()) {
            command.envs(home.state.parent().map(|home| ("FOREWORD_HOME", home)));
        }
        // An agent waits for whoever holds its pipes, and may kill the hook's process group.
        command.current_dir(root).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // DETACHED_PROCESS and CREATE_NEW_PROCESS_GROUP.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x8 | 0x200);
        command.spawn().map(drop).context("cannot start the background work")
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    args.promote.as_deref().map_or(Ok(()), promote).inspect_err(hook::log)?;
    Ok(Outcome::Success)
}

fn promote(dataset: &str) -> Result<()> {
    let memory = Memory::at(Home::find()?, Path::new("."), None, Some(dataset))?;
    for store in memory.visible().iter().filter(|store| store.exists()) {
        let Some(mut writer) = store.writer_unless_queued()? else { continue };
        let mapped = memory.tree.snapshot(&memory.home.state).ok();
        let snapshot = mapped.as_ref().and_then(|it| Snapshot::read(it.bytes()).ok());
        memory.sync(&mut writer, snapshot.as_ref(), false)?;
    }
    memory.sessions.prune();
    Ok(())
}
