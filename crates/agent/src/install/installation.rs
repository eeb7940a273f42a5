//! One agent's settings in one place, and the plans that change them.

use super::change::{Direction, FileChange};
use crate::adapter::HookSetup;
use crate::agent::Agent;
use crate::config::managed::Location;
use crate::config::program::PROGRAM_NAME;
use std::path::{Path, PathBuf};

/// One agent's settings, for the user or in one project, whether or not foreword is in them.
pub struct Installation {
    pub agent: Agent,
    location: Location,
}

impl Installation {
    /// None if there is no home folder.
    pub fn of_user(agent: Agent) -> Option<Self> {
        let home = std::env::home_dir()?;
        let location = Location::User { home };
        Some(Self { agent, location })
    }

    pub fn of_project(agent: Agent, root: &Path) -> Self {
        let root = root.to_owned();
        let location = Location::Project { root };
        Self { agent, location }
    }

    pub fn project_root(&self) -> Option<&Path> {
        self.location.project_root()
    }

    /// The folder of the agent's settings, such as `~/.claude`.
    pub fn folder(&self) -> PathBuf {
        self.agent.adapter().settings_folder(&self.location)
    }

    /// The changes after which the agent runs `program`. `records` is the folder for the records.
    pub fn plan_install(&self, program: &Path, records: &Path) -> Vec<FileChange> {
        // A project's files go to other machines, so they name no path.
        let program = match self.location {
            Location::User { .. } => program,
            Location::Project { .. } => Path::new(PROGRAM_NAME),
        };
        self.plan(Direction::Install, program, records)
    }

    /// The changes that take foreword's entries out, whichever path they name.
    pub fn plan_uninstall(&self, records: &Path) -> Vec<FileChange> {
        self.plan(Direction::Uninstall, Path::new(PROGRAM_NAME), records)
    }

    /// What the user is told after an install.
    pub fn notes(&self) -> Vec<&'static str> {
        self.agent.adapter().install_notes(&self.location)
    }

    /// The program that foreword's hook for an event runs here, if there is such a hook.
    pub fn hook_program(&self, event_name: &str) -> Option<String> {
        self.agent
            .adapter()
            .hook_program(&self.location, event_name)
    }

    pub fn hook_setup(&self) -> HookSetup {
        self.agent.adapter().hook_setup(&self.location)
    }

    fn plan(&self, direction: Direction, program: &Path, records: &Path) -> Vec<FileChange> {
        let files = self.agent.adapter().managed_files(&self.location, program);
        files
            .into_iter()
            .map(|file| FileChange::plan(file, direction, self.project_root(), records))
            .collect()
    }
}
