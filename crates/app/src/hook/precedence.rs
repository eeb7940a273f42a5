//! Lets only one hook answer when foreword is set up in several places, all of which an agent runs.

use foreword_agent::install::{HookScope, Installation, PROGRAM_NAME};
use foreword_agent::{Agent, Event};
use foreword_index::WorkTree;
use std::path::{Path, PathBuf};

/// The flags with which this hook was installed.
#[derive(Clone, Copy)]
pub struct Installed {
    pub agent: Agent,
    pub scope: HookScope,
}

impl Installed {
    /// Whether a hook that takes precedence answers this event too.
    pub(super) fn gives_way(self, event: &Event) -> bool {
        match self.scope {
            HookScope::User => false,
            HookScope::Project => self.users_hook_answers(event),
            HookScope::Plugin => {
                self.users_hook_answers(event) || self.projects_hook_answers(event)
            }
        }
    }

    fn users_hook_answers(self, event: &Event) -> bool {
        Installation::of_user(self.agent).is_some_and(|user| answers(&user, event))
    }

    fn projects_hook_answers(self, event: &Event) -> bool {
        let Some(root) = self.project_root(event) else {
            return false;
        };
        answers(&Installation::of_project(self.agent, &root), event)
    }

    /// The folder whose settings the agent loaded. It may have left that folder since.
    fn project_root(self, event: &Event) -> Option<PathBuf> {
        let variable = self.agent.adapter().variables().project_folder;
        if let Some(folder) = variable.and_then(std::env::var_os) {
            return Some(folder.into());
        }
        Some(WorkTree::at(&event.folder).ok()?.root().to_owned())
    }
}

/// Whether the settings have a hook for the event, with a program that is still there.
fn answers(installation: &Installation, event: &Event) -> bool {
    let program = installation.hook_program(&event.name);
    program.is_some_and(|program| program == PROGRAM_NAME || Path::new(&program).is_file())
}
