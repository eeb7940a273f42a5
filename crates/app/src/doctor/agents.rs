//! Checks that the agents can find foreword, and are set up to run it.

use super::Checks;
use crate::commands::install::{on_path, program};
use anyhow::Result;
use foreword_agent::install::{Action, Agent, Target};
use foreword_app::home::Home;
use foreword_index::WorkTree;
use std::path::Path;

impl Checks {
    pub(super) fn binary(&mut self) -> Result<()> {
        let own = program()?;
        let detail = format!("{} at {}", env!("CARGO_PKG_VERSION"), own.display());
        let fix = format!(
            "put {} first on PATH",
            own.parent().unwrap_or(&own).display()
        );
        match on_path() {
            Some(found) if found == own => self.ok("binary", detail),
            Some(other) => self.warn(
                "binary",
                format!("{detail}, but PATH has {}", other.display()),
                fix,
            ),
            None => self.warn(
                "binary",
                format!("{detail}, which is not on PATH for skills and the plugin"),
                fix,
            ),
        }
        Ok(())
    }

    pub(super) fn agents(&mut self, home: &Home, tree: &WorkTree) -> Result<()> {
        let before = self.0.len();
        for agent in Agent::ALL {
            let user = Target::of_user(agent).map(|it| (it, ""));
            let project = Some(Target::of_project(agent, tree.root()))
                .filter(|it| user.as_ref().is_none_or(|user| user.0.folder != it.folder));
            for (target, flag) in user.into_iter().chain(project.map(|it| (it, " --project"))) {
                self.agent(
                    &target,
                    &format!("run `foreword install {agent}{flag}`"),
                    home,
                )?;
            }
        }
        if self.0.len() == before {
            self.problem("hooks", "no agent is set up", "run `foreword install`");
        }
        Ok(())
    }

    fn agent(&mut self, target: &Target, install: &str, home: &Home) -> Result<()> {
        let place = format!("{} in {}", target.agent.title(), target.folder.display());
        let is_installed = target
            .uninstall(&home.install_records())
            .iter()
            .any(|it| matches!(it.action, Action::Update | Action::Remove));
        let (before, mut outdated) = (self.0.len(), Vec::new());
        for step in target.install(&program()?, &home.install_records()) {
            match step.action {
                Action::Refuse(reason) => self.problem(
                    "hooks",
                    format!("{}: {reason}", step.path.display()),
                    format!("mend the file, then {install}"),
                ),
                Action::Keep => {}
                _ => outdated.extend((!outdated.contains(&step.holds)).then_some(step.holds)),
            }
        }
        let program = target.hook_program("PreToolUse");
        let is_found = |program: &String| {
            if program == "foreword" {
                on_path().is_some()
            } else {
                Path::new(program).is_file()
            }
        };
        match program {
            _ if self.0.len() > before || !is_installed && !target.has_plugin() => {}
            _ if target
                .settings()
                .is_some_and(|it| it["disableAllHooks"] == true) =>
            {
                self.problem(
                    "hooks",
                    format!("{place}: all hooks are off"),
                    "remove `disableAllHooks`",
                );
            }
            None if target.has_plugin() && on_path().is_some() => {
                self.ok("hooks", format!("{place}, by the plugin"))
            }
            None if target.has_plugin() => self.problem(
                "hooks",
                format!("{place}: the plugin cannot find foreword"),
                "put it on PATH",
            ),
            None => self.problem("hooks", format!("{place}: the hooks are missing"), install),
            Some(program) if !is_found(&program) => self.problem(
                "hooks",
                format!("{place} runs {program}, which is not found"),
                format!("put it on PATH, or {install}"),
            ),
            Some(_) if outdated.is_empty() => self.ok("hooks", place),
            Some(_) => self.warn(
                "hooks",
                format!("{place}: missing or outdated: {}", outdated.join(", ")),
                install,
            ),
        }
        Ok(())
    }
}
