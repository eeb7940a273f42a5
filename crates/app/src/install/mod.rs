//! Sets agents up for foreword, and undoes that. Each step gives a report, and prints nothing.

pub(crate) mod binary;
mod cognee;
mod purge;
mod report;

pub use cognee::CogneeSettings;
pub use purge::{Purge, PurgeMemory};
pub use report::{AgentReport, Mode, Refusal};

use crate::home::Home;
use anyhow::{Context, Result};
use foreword_agent::Agent;
use foreword_agent::install::{FileChange, Installation, PROGRAM_NAME};
use foreword_index::WorkTree;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Which settings `install` or `uninstall` changes.
pub struct Selection {
    /// None selects all agents. An install then keeps to those in use, if there are any.
    pub agent: Option<Agent>,
    /// The files of the repository around the current folder, and not the user's.
    pub in_project: bool,
    pub mode: Mode,
}

/// What [`install`] did.
pub struct Installed {
    /// The copy of this program that was made for the agents, because it runs from a cache.
    pub copy: Option<PathBuf>,
    pub agents: Vec<AgentReport>,
    /// What the adapters have to tell the user.
    pub notes: Vec<&'static str>,
    pub is_on_path: bool,
    /// The settings for an MCP client that has no adapter.
    pub mcp_settings: Value,
}

/// What [`uninstall`] did.
pub struct Uninstalled {
    pub agents: Vec<AgentReport>,
    pub warnings: Vec<String>,
}

pub fn install(home: &Home, selection: &Selection) -> Result<Installed> {
    let program = if selection.in_project {
        PathBuf::from(PROGRAM_NAME)
    } else {
        binary::lasting_path()?
    };
    let mut installations = selection.installations()?;
    if selection.agent.is_none() && installations.iter().any(is_in_use) {
        installations.retain(is_in_use);
    }

    let mut copy = None;
    if !selection.in_project && selection.mode == Mode::Apply {
        copy = binary::copy_if_in_cache(home)?;
    }

    let records = home.install_records();
    let agents = carry_out(&installations, selection.mode, |installation| {
        installation.plan_install(&program, &records)
    });
    let server = json!({"command": program.to_string_lossy(), "args": ["mcp"]});
    Ok(Installed {
        copy,
        agents,
        notes: installations.iter().flat_map(Installation::notes).collect(),
        is_on_path: binary::on_path().is_some(),
        mcp_settings: json!({"mcpServers": {"foreword": server}}),
    })
}

pub fn uninstall(home: &Home, selection: &Selection) -> Result<Uninstalled> {
    let installations = selection.installations()?;
    let records = home.install_records();
    let agents = carry_out(&installations, selection.mode, |installation| {
        installation.plan_uninstall(&records)
    });

    let mut warnings = Vec::new();
    if selection.mode == Mode::Apply {
        for installation in &installations {
            warnings.extend(restore_auto_memory(installation, &records));
        }
    }
    Ok(Uninstalled { agents, warnings })
}

impl Selection {
    fn installations(&self) -> Result<Vec<Installation>> {
        let agents = match self.agent {
            Some(agent) => vec![agent],
            None => Agent::ALL.to_vec(),
        };
        let agents = agents.into_iter();
        if self.in_project {
            let tree = WorkTree::at(Path::new("."))?;
            let in_project = |agent| Installation::of_project(agent, tree.root());
            return Ok(agents.map(in_project).collect());
        }
        let installations: Option<Vec<_>> = agents.map(Installation::of_user).collect();
        installations.context("cannot find the home folder; set HOME")
    }
}

/// Whether the agent has a folder of settings, in that place or for the user.
fn is_in_use(installation: &Installation) -> bool {
    installation.folder().exists()
        || Installation::of_user(installation.agent).is_some_and(|user| user.folder().exists())
}

fn carry_out(
    installations: &[Installation],
    mode: Mode,
    plan: impl Fn(&Installation) -> Vec<FileChange>,
) -> Vec<AgentReport> {
    // All plans are made first, so that each records what was there before this run.
    let plans: Vec<_> = installations.iter().map(plan).collect();
    let mut reports = Vec::new();
    for (installation, changes) in installations.iter().zip(plans) {
        reports.push(AgentReport::carry_out(installation.agent, changes, mode));
    }
    reports
}

/// Switches the agent's own memory on again, in the installation's project or else in all projects.
/// Gives a warning for each failure.
fn restore_auto_memory(installation: &Installation, records: &Path) -> Vec<String> {
    let Some(setting) = installation.agent.adapter().auto_memory() else {
        return Vec::new();
    };
    let switches = match installation.project_root() {
        Some(root) => vec![setting.in_project(root, records)],
        None => setting.switched_off(records),
    };

    let mut warnings = Vec::new();
    for switch in switches {
        if let Err(error) = switch.restore() {
            let owner = setting.owner;
            warnings.push(format!(
                "cannot switch {owner}'s auto-memory on again: {error}"
            ));
        }
    }
    warnings
}
