//! Checks that the agents can find foreword, and are set up to run it.

use super::report::Report;
use crate::home::Home;
use crate::install::binary::{lasting_path, on_path};
use anyhow::Result;
use foreword_agent::install::{FileAction, FileChange, Installation, PROGRAM_NAME};
use foreword_agent::{Agent, HookSetup};
use foreword_index::WorkTree;
use std::path::Path;

const BINARY: &str = "binary";
const HOOKS: &str = "hooks";

pub fn check_binary(report: &mut Report) -> Result<()> {
    let own = lasting_path()?;
    let detail = format!("{} at {}", env!("CARGO_PKG_VERSION"), own.display());
    let folder = own.parent().unwrap_or(&own);
    let fix = format!("put {} first on PATH", folder.display());
    match on_path() {
        Some(found) if found == own => report.ok(BINARY, detail),
        Some(other) => {
            let detail = format!("{detail}, but PATH has {}", other.display());
            report.warning(BINARY, detail, &fix);
        }
        None => {
            let detail = format!("{detail}, which is not on PATH for skills and the plugin");
            report.warning(BINARY, detail, &fix);
        }
    }
    Ok(())
}

pub fn check_agents(report: &mut Report, home: &Home, tree: &WorkTree) -> Result<()> {
    let program = lasting_path()?;
    let checks_before = report.checks.len();
    for agent in Agent::ALL {
        for installation in installations(agent, tree) {
            check_installation(report, &installation, &program, &home.install_records());
        }
    }
    if report.checks.len() == checks_before {
        report.problem(HOOKS, "no agent is set up", "run `foreword install`");
    }
    Ok(())
}

/// The user's settings and the project's, which are the same if the project is the home folder.
fn installations(agent: Agent, tree: &WorkTree) -> Vec<Installation> {
    let project = Installation::of_project(agent, tree.root());
    match Installation::of_user(agent) {
        Some(user) if user.folder() == project.folder() => vec![user],
        Some(user) => vec![user, project],
        None => vec![project],
    }
}

/// Reports nothing on settings that are sound and have no trace of foreword.
fn check_installation(
    report: &mut Report,
    installation: &Installation,
    program: &Path,
    records: &Path,
) {
    let install = run_install(installation);
    let plan = installation.plan_install(program, records);
    let mut is_any_file_broken = false;
    for change in &plan {
        if let FileAction::Refuse(reason) = &change.action {
            let detail = format!("{}: {reason}", change.path.display());
            report.problem(HOOKS, detail, &format!("mend the file, then {install}"));
            is_any_file_broken = true;
        }
    }
    if is_any_file_broken {
        return;
    }

    let setup = installation.hook_setup();
    if setup.has_plugin || has_own_entries(installation, records) {
        check_hooks(report, installation, &setup, &plan);
    }
}

fn has_own_entries(installation: &Installation, records: &Path) -> bool {
    let mut changes = installation.plan_uninstall(records).into_iter();
    changes.any(|change| matches!(change.action, FileAction::Update | FileAction::Remove))
}

/// `plan` is what another install would change.
fn check_hooks(
    report: &mut Report,
    installation: &Installation,
    setup: &HookSetup,
    plan: &[FileChange],
) {
    let title = installation.agent.adapter().title();
    let place = format!("{title} in {}", installation.folder().display());
    let install = run_install(installation);

    if let Some(setting) = setup.disabled_by {
        let fix = format!("remove `{setting}`");
        report.problem(HOOKS, format!("{place}: all hooks are off"), &fix);
        return;
    }

    let Some(program) = &setup.program else {
        if !setup.has_plugin {
            report.problem(HOOKS, format!("{place}: the hooks are missing"), &install);
        } else if on_path().is_none() {
            let detail = format!("{place}: the plugin cannot find foreword");
            report.problem(HOOKS, detail, "put it on PATH");
        } else {
            report.ok(HOOKS, format!("{place}, by the plugin"));
        }
        return;
    };
    if !can_start(program) {
        let detail = format!("{place} runs {program}, which is not found");
        report.problem(HOOKS, detail, &format!("put it on PATH, or {install}"));
        return;
    }

    let outdated = outdated_parts(plan);
    if outdated.is_empty() {
        report.ok(HOOKS, place);
    } else {
        let detail = format!("{place}: missing or outdated: {}", outdated.join(", "));
        report.warning(HOOKS, detail, &install);
    }
}

/// The advice to install into these settings.
fn run_install(installation: &Installation) -> String {
    let agent = installation.agent;
    match installation.project_root() {
        Some(_) => format!("run `foreword install {agent} --project`"),
        None => format!("run `foreword install {agent}`"),
    }
}

fn can_start(program: &str) -> bool {
    if program == PROGRAM_NAME {
        on_path().is_some()
    } else {
        Path::new(program).is_file()
    }
}

/// The purpose of each file that the plan changes, once each.
fn outdated_parts(plan: &[FileChange]) -> Vec<String> {
    let mut parts = Vec::new();
    for change in plan {
        let part = change.purpose.to_string();
        if change.action != FileAction::Keep && !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts
}
