//! Checks that the hook answers a read, and has logged no fault lately.

use super::report::Report;
use crate::home::Home;
use crate::memory::Memory;
use anyhow::{Context, Result, ensure};
use foreword_agent::Agent;
use foreword_base::is_sensitive;
use foreword_graph::snapshot::Snapshot;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

/// An older fault is not reported.
const RECENT: Duration = Duration::from_secs(86_400);

/// Starts the hook as an agent would, with a read that has no session and so leaves no trace.
pub fn play_a_read(report: &mut Report, memory: &Memory) -> Result<()> {
    let file = file_with_a_map(memory);
    let path = file.as_deref().unwrap_or(memory.tree.root());
    let event = Agent::default().adapter().sample_read(path);

    let started = Instant::now();
    let answer = run_hook(&event)?;
    let milliseconds = started.elapsed().as_millis();

    let has_map = String::from_utf8_lossy(&answer.stdout).contains("(foreword)");
    ensure!(
        answer.status.success() && has_map == file.is_some(),
        "a read got no map"
    );
    let outcome = if has_map {
        "a read got its map"
    } else {
        "a read, with no map to give, was answered"
    };
    report.ok("hook", format!("{outcome} in {milliseconds} ms"));
    Ok(())
}

/// The first indexed file for which the hook should have a map.
fn file_with_a_map(memory: &Memory) -> Option<PathBuf> {
    if !memory.settings.file_context {
        return None;
    }
    let mapped = memory.tree.snapshot(&memory.home.state).ok()?;
    let snapshot = Snapshot::read(mapped.bytes()).ok()?;
    // Each file has one symbol that stands for the file itself.
    let files = snapshot.files().filter(|file| file.symbols().count() > 1);
    let mut paths = files.map(|file| memory.tree.root().join(file.path()));
    paths.find(|path| path.is_file() && !is_sensitive(path))
}

fn run_hook(event: &str) -> Result<Output> {
    let mut child = Command::new(std::env::current_exe()?)
        .arg("hook")
        .env("FOREWORD_CODE_AUTOINDEX", "off")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.as_mut().context("the hook has no stdin")?;
    stdin.write_all(event.as_bytes())?;
    // This closes stdin first, which ends the event.
    Ok(child.wait_with_output()?)
}

pub fn check_log(report: &mut Report, home: &Home) {
    let log = home.hook_log();
    match recent_fault(&log) {
        Some(fault) => {
            let fix = format!("mend that, then delete {}", log.display());
            report.warning("log", format!("the last fault: {fault}"), &fix);
        }
        None => report.ok("log", "no fault in the last day"),
    }
}

fn recent_fault(log: &Path) -> Option<String> {
    let changed = log.metadata().ok()?.modified().ok()?;
    if changed.elapsed().unwrap_or_default() >= RECENT {
        return None;
    }
    let text = fs::read_to_string(log).ok()?;
    text.lines().last().map(str::to_owned)
}
