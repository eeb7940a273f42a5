//! Applies the changes to one agent's files, and says what became of them.

use foreword_agent::Agent;
use foreword_agent::install::{FileAction, FileChange, Purpose};
use foreword_base::text::{counted, printable};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Apply,
    /// Only report what would change.
    DryRun,
}

/// What became of one agent's files. It displays as a heading and a line for each change.
pub struct AgentReport {
    agent: Agent,
    mode: Mode,
    changed: Vec<ChangedFile>,
    pub refusals: Vec<Refusal>,
}

/// A file that had to be left alone.
pub struct Refusal {
    pub path: PathBuf,
    pub reason: String,
}

struct ChangedFile {
    path: PathBuf,
    purpose: Purpose,
    /// `create`, `update` or `remove`.
    verb: &'static str,
}

impl AgentReport {
    /// A file that cannot be changed does not stop the others.
    pub(super) fn carry_out(agent: Agent, changes: Vec<FileChange>, mode: Mode) -> Self {
        let mut report = Self {
            agent,
            mode,
            changed: Vec::new(),
            refusals: Vec::new(),
        };
        for change in changes {
            report.add(change);
        }
        report
    }

    fn add(&mut self, change: FileChange) {
        let verb = match change.action {
            FileAction::Create => "create",
            FileAction::Update => "update",
            FileAction::Remove => "remove",
            FileAction::Keep => return,
            FileAction::Refuse(reason) => return self.refuse(change.path, reason),
        };
        if self.mode == Mode::Apply
            && let Err(error) = change.apply()
        {
            return self.refuse(change.path, error.to_string());
        }
        self.changed.push(ChangedFile {
            path: change.path,
            purpose: change.purpose,
            verb,
        });
    }

    fn refuse(&mut self, path: PathBuf, reason: String) {
        self.refusals.push(Refusal { path, reason });
    }

    /// `created`, or in a dry run `would create`.
    fn verb_for(&self, file: &ChangedFile) -> String {
        match self.mode {
            Mode::Apply => format!("{}d", file.verb),
            Mode::DryRun => format!("would {}", file.verb),
        }
    }
}

impl fmt::Display for AgentReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:", self.agent.adapter().title())?;
        if self.changed.is_empty() {
            return write!(out, " nothing to change");
        }

        let is_skill = |file: &&ChangedFile| file.purpose == Purpose::Skill;
        let (skills, others): (Vec<_>, Vec<_>) = self.changed.iter().partition(is_skill);
        for file in others {
            let path = printable_path(&file.path);
            write!(out, "\n  {} {path} ({})", self.verb_for(file), file.purpose)?;
        }

        // The skills share one line. Each is a file `<folder>/<skill>/SKILL.md`.
        if let Some(first) = skills.first()
            && let Some(folder) = first.path.ancestors().nth(2)
        {
            let count = counted(skills.len(), "skill");
            write!(
                out,
                "\n  {} {count} in {}",
                self.verb_for(first),
                folder.display()
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let path = printable_path(&self.path);
        write!(out, "left {path} alone: {}", printable(&self.reason))
    }
}

fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}
