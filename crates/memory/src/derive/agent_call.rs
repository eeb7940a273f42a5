//! A tool call as fixes, episodes and rules see it: an edit, a run, or neither.

use crate::entry::{Anchor, Call, Entry, Kind};
use crate::failure;
use crate::run::{Invocation, Outcome};

pub struct AgentCall<'a> {
    pub entry: &'a Entry,
    pub call: &'a Call,
    pub outcome: Outcome,
    /// Set for a command that does more than look around.
    pub run: Option<Invocation>,
}

impl<'a> AgentCall<'a> {
    /// `None` for an entry that is no tool call.
    pub fn of(entry: &'a Entry) -> Option<Self> {
        let call = entry.call.as_ref()?;
        if entry.kind != Kind::Tool {
            return None;
        }
        let mut action = Self {
            entry,
            call,
            outcome: entry.outcome(),
            run: None,
        };
        let never_ran = action.outcome == Outcome::Failed && failure::is_of_cd(&call.error);
        if call.changed && !call.command.is_empty() && !never_ran {
            action.run = Invocation::of(&call.command);
        }
        Some(action)
    }

    /// The files that it changed.
    pub fn edited_files(&self) -> impl Iterator<Item = &'a Anchor> + use<'a> {
        let anchors = if self.is_edit() {
            &self.entry.anchors[..]
        } else {
            &[]
        };
        anchors.iter().filter(|anchor| anchor.is_whole_file())
    }

    pub fn is_edit(&self) -> bool {
        self.call.changed && self.outcome != Outcome::Failed && !self.entry.anchors.is_empty()
    }

    pub fn signature(&self) -> u64 {
        failure::signature(&self.call.error, &self.call.command)
    }

    /// The first line of its error. It is empty if the output stated none, and merely ended so.
    pub fn cause(&self) -> &'a str {
        let line = self.call.error.lines().next().unwrap_or_default();
        let lower = line.to_lowercase();
        let states_error = ["error", "fail", "no module", "unknown"]
            .iter()
            .any(|word| lower.contains(word));
        if states_error || failure::error_in(line).is_some() {
            line
        } else {
            ""
        }
    }

    /// Whether its run, if it passes, shows that `other`'s would.
    pub fn covers(&self, other: &Self) -> bool {
        let (Some(own), Some(other_run)) = (&self.run, &other.run) else {
            return false;
        };
        // A wider run passes also without the test that a narrow one could not find.
        let was_not_found = other_run
            .last_name()
            .is_some_and(|name| other.cause().contains(name));
        self.call.folder == other.call.folder
            && own.covers(other_run)
            && (!was_not_found || other_run.covers(own))
    }

    /// Whether it is the job of `failed`, done in another way.
    pub fn retries(&self, failed: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.run, &failed.run) else {
            return false;
        };
        if self.covers(failed) {
            return false;
        }
        let is_same_folder = self.call.folder == failed.call.folder;
        if is_same_folder && own.is_variant_of(other) {
            return true;
        }
        // Other options or another runner may just leave out a test that fails.
        if !failure::is_for_want_of_set_up(&failed.call.error) {
            return false;
        }
        if !own.has_tool_of(other) {
            return own.names_tests_of(other);
        }
        let keeps_options = own.has_arguments_of(other) || failed.cause().contains("unrecognized");
        is_same_folder && own.has_operands_of(other) && keeps_options
    }

    /// Whether it edits nothing but a script that one of `actions` runs by itself.
    pub fn edits_script_of<'b>(
        &self,
        mut actions: impl Iterator<Item = &'b AgentCall<'b>>,
    ) -> bool {
        let [file] = Vec::from_iter(self.edited_files())[..] else {
            return false;
        };
        actions.any(|action| {
            action
                .run
                .as_ref()
                .is_some_and(|run| run.runs_script(&file.path))
        })
    }
}
