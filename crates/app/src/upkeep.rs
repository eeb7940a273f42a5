//! The work that a hook leaves to a detached child, so that no agent waits for it.

use crate::home::Home;
use crate::hook;
use crate::memory::Memory;
use crate::open::Project;
use anyhow::{Context, Result};
use foreword_agent::{AGENT_VARIABLE, Lag, StatusFile};
use foreword_grammars::Language;
use foreword_graph::snapshot::Snapshot;
use foreword_index::WorkTree;
use foreword_server::ClientError;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Work {
    /// Update the snapshot
    pub index: bool,
    /// The dataset to promote
    pub promote: Option<String>,
}

impl Work {
    /// Starts the child in `root`, and does not wait for it.
    pub fn spawn(&self, home: &Home, root: &Path) -> Result<()> {
        let mut command =
            Command::new(std::env::current_exe().context("cannot find this program")?);
        command.arg("upkeep").args(self.index.then_some("--index"));
        command.args(self.promote.iter().map(|name| format!("--promote={name}")));
        command.envs(crate::remote::agent().map(|it| (AGENT_VARIABLE, it.to_string())));
        // A relative FOREWORD_HOME would mean another folder from `root`.
        if std::env::var_os("FOREWORD_HOME").is_some_and(|it| !it.is_empty()) {
            command.envs(home.state.parent().map(|home| ("FOREWORD_HOME", home)));
        }
        // An agent waits for whoever holds its pipes, and may kill the hook's process group.
        command
            .current_dir(root)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // DETACHED_PROCESS and CREATE_NEW_PROCESS_GROUP.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x8 | 0x200);
        #[cfg(windows)]
        keep_pipes();
        command
            .spawn()
            .map(drop)
            .context("cannot start the background work")
    }
}

/// On Windows a child inherits its parent's pipes, even when it is given others.
#[cfg(windows)]
#[allow(unsafe_code)]
fn keep_pipes() {
    use std::io::{stderr, stdin, stdout};
    use std::os::windows::io::AsRawHandle;
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    for pipe in [
        stdin().as_raw_handle(),
        stdout().as_raw_handle(),
        stderr().as_raw_handle(),
    ] {
        // SAFETY: it only clears a flag, and fails on a handle that is not open.
        unsafe { SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub fn run(args: Work) -> Result<()> {
    let promote = || {
        args.promote
            .as_deref()
            .map_or(Ok(()), promote)
            .inspect_err(hook::log)
    };
    // Memory must not wait for a first index, and follows moved code at the next promotion.
    let promoted = promote();
    // Neither a slow server nor a first index holds up the other.
    let ship = || {
        args.promote
            .as_deref()
            .map_or(Ok(()), ship)
            .inspect_err(hook::log)
    };
    let (shipped, indexed) = std::thread::scope(|scope| {
        let shipping = scope.spawn(ship);
        let indexed = if args.index {
            index().inspect_err(hook::log)
        } else {
            Ok(())
        };
        (shipping.join().unwrap_or(Ok(())), indexed)
    });
    promoted.and(shipped).and(indexed)
}

fn ship(dataset: &str) -> Result<()> {
    let memory = Memory::at(Home::find()?, Path::new("."), None, Some(dataset))?;
    let Some(remote) = memory.remote.as_ref().filter(|it| it.fault().is_none()) else {
        return Ok(());
    };
    let Some(mut outbox) = memory.store.outbox_unless_queued()? else {
        return Ok(());
    };
    let done = remote
        .ship(&memory.store, &mut outbox)
        .and_then(|_| remote.catch_up(&memory.store));
    let Err(error) = done else { return Ok(()) };
    match error.downcast_ref() {
        // The status line has these.
        Some(ClientError::Unreachable(_) | ClientError::Unauthorised(_)) => Ok(()),
        _ => Err(error),
    }
}

fn index() -> Result<()> {
    let (home, tree) = (Home::find()?, WorkTree::at(Path::new("."))?);
    let board = StatusFile::of(&home.state, tree.root());
    let Some(_turn) = board.turn_to_index()? else {
        return Ok(());
    };
    let update = || {
        let project = Project::on_disk(None, None, None)?;
        let limit = project.settings.code_autoindex_files;
        if !tree.was_indexed() && has_more_sources(tree.root(), limit) {
            return Ok(board.set_lag(&Lag::Refused(format!("has more than {limit} source files")))?);
        }
        if !tree.snapshot_path().exists() {
            board.set_lag(&Lag::Changed)?;
        }
        project
            .update(project.options())?
            .unpublished
            .map_or(Ok(()), |error| Err(error.into()))
    };
    board.prune();
    update()
        .inspect_err(|error: &anyhow::Error| drop(board.set_lag(&Lag::Failed(error.to_string()))))
}

fn has_more_sources(root: &Path, limit: usize) -> bool {
    let is_source = |path: &Path| path.to_str().and_then(Language::of).is_some();
    ignore::Walk::new(root)
        .flatten()
        .filter(|it| is_source(it.path()))
        .nth(limit)
        .is_some()
}

fn promote(dataset: &str) -> Result<()> {
    let memory = Memory::at(Home::find()?, Path::new("."), None, Some(dataset))?;
    for store in memory.visible().iter().filter(|store| store.exists()) {
        let Some(mut writer) = store.writer_unless_queued()? else {
            continue;
        };
        let mapped = memory.tree.snapshot(&memory.home.state).ok();
        let snapshot = mapped
            .as_ref()
            .and_then(|it| Snapshot::read(it.bytes()).ok());
        memory.sync(&mut writer, snapshot.as_ref(), false)?;
    }
    memory.sessions.prune();
    Ok(())
}
