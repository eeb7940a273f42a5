//! Says which work is due, and starts the child that does it.

use crate::home::{self, HOME_VARIABLE, Home};
use crate::remote;
use anyhow::{Context, Result};
use foreword_agent::AGENT_VARIABLE;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

#[derive(Default)]
pub struct Work {
    /// Whether to update the snapshot.
    pub index: bool,
    /// The dataset to promote, and in remote mode to ship.
    pub promote: Option<String>,
    /// The transcript of a session whose turn has ended, for what no hook is told.
    pub transcript: Option<PathBuf>,
    /// Stands for the context window for which to prepare a notice after an edit.
    pub notice_for: Option<String>,
}

impl Work {
    /// Starts `foreword upkeep` in `root`, and does not wait for it.
    pub fn spawn(&self, home: &Home, root: &Path) -> Result<()> {
        self.start(home, root).map(drop)
    }

    /// As [`Self::spawn`], for a caller that may wait a while.
    pub fn start(&self, home: &Home, root: &Path) -> Result<Child> {
        let program = std::env::current_exe().context("cannot find this program")?;
        let mut command = Command::new(program);
        command.current_dir(root).arg("upkeep");
        if self.index {
            command.arg("--index");
        }
        if let Some(dataset) = &self.promote {
            command.arg(format!("--promote={dataset}"));
        }
        if let Some(path) = &self.transcript {
            command.arg("--transcript").arg(path);
        }
        if let Some(window) = &self.notice_for {
            command.arg(format!("--notice-for={window}"));
        }

        if let Some(agent) = remote::agent() {
            command.env(AGENT_VARIABLE, agent.to_string());
        }
        // A relative FOREWORD_HOME would mean another folder from `root`.
        if home::folder_from_variable().is_some()
            && let Some(absolute) = home.state.parent()
        {
            command.env(HOME_VARIABLE, absolute);
        }

        detach(&mut command);
        command.spawn().context("cannot start the background work")
    }
}

/// Gives the child none of the hook's pipes, and a process group of its own. An agent waits for
/// whoever holds its pipes, and may kill the hook's process group.
fn detach(command: &mut Command) {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());

    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);

    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt;
        const DETACHED_PROCESS: u32 = 0x8;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
        stop_inheriting_pipes();
    }
}

/// On Windows a child inherits its parent's pipes, even when it is given others.
#[cfg(windows)]
#[allow(unsafe_code)]
fn stop_inheriting_pipes() {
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
