//! Works out which of an episode's edits were left in place, and which were taken back.

use crate::derive::agent_call::AgentCall;
use crate::entry::Anchor;
use crate::run::Outcome;
use foreword_shell::SimpleCommand;

#[derive(Default)]
pub struct Changes<'a> {
    /// The edits that stand, oldest first.
    kept: Vec<Edit<'a>>,
    pub reverted: Vec<Edit<'a>>,
    /// The anchors of all edits, since a revert has the last word on a file's content too.
    anchors: Vec<&'a Anchor>,
    is_stashed: bool,
}

/// What one call did to one file.
pub struct Edit<'a> {
    pub path: &'a str,
    /// Empty if the file was written whole.
    pub gist: &'a str,
    action: &'a AgentCall<'a>,
}

pub struct ChangedFile<'a> {
    pub path: &'a str,
    pub symbols: Vec<&'a str>,
}

impl<'a> Changes<'a> {
    pub fn of(actions: impl Iterator<Item = &'a AgentCall<'a>>) -> Self {
        let mut changes = Self::default();
        let actions = Vec::from_iter(actions);
        for &action in &actions {
            if action.is_edit() {
                changes.add_edit(action);
            } else if action.run.is_some() && action.outcome != Outcome::Failed {
                for command in foreword_shell::simple_commands(&action.call.command) {
                    changes.follow(&command, &action.call.folder);
                }
            }
        }

        // Beside a change to existing code, a new script that was run by itself is an experiment.
        let mut experiments = Vec::new();
        for edit in changes.kept.iter().filter(|edit| edit.gist.is_empty()) {
            if edit.action.edits_script_of(actions.iter().copied()) {
                experiments.push(edit.path);
            }
        }
        let is_lasting = |edit: &Edit| !experiments.contains(&edit.path);
        if changes.kept.iter().any(is_lasting) {
            changes.kept.retain(is_lasting);
            changes.reverted.retain(is_lasting);
        }
        changes
    }

    /// Code that was there comes first, and then tests and new files.
    pub fn files(&self) -> Vec<ChangedFile<'a>> {
        let mut files = Vec::<(bool, ChangedFile)>::new();
        for edit in &self.kept {
            if files.iter().any(|(_, file)| file.path == edit.path) {
                continue;
            }
            let mut symbols = Vec::new();
            for anchor in self
                .kept_anchors()
                .filter(|anchor| anchor.path == edit.path)
            {
                if !anchor.is_whole_file() && !symbols.contains(&anchor.symbol.as_str()) {
                    symbols.push(anchor.symbol.as_str());
                }
            }
            let file = ChangedFile {
                path: edit.path,
                symbols,
            };
            files.push((edit.gist.is_empty(), file));
        }
        files.sort_by_key(|(is_new, file)| (*is_new, is_test(file.path)));
        files.into_iter().map(|(_, file)| file).collect()
    }

    /// The anchor on a file, or on one of its symbols, as the last edit left it.
    pub fn last_anchor(&self, path: &str, symbol: &str) -> Option<&'a Anchor> {
        let mut latest_first = self.anchors.iter().rev().copied();
        latest_first.find(|anchor| anchor.path == path && anchor.symbol == symbol)
    }

    fn kept_anchors(&self) -> impl Iterator<Item = &'a Anchor> {
        self.kept.iter().flat_map(|edit| &edit.action.entry.anchors)
    }

    fn add_edit(&mut self, action: &'a AgentCall<'a>) {
        self.anchors.extend(&action.entry.anchors);
        for file in action.edited_files() {
            let edit = Edit {
                path: &file.path,
                gist: &action.call.edit,
                action,
            };
            let inverse = inverse_of(edit.gist);
            let is_undone = |earlier: &Edit| {
                earlier.path == edit.path && Some(earlier.gist) == inverse.as_deref()
            };
            match self.kept.iter().rposition(is_undone) {
                Some(index) => self.reverted.push(self.kept.remove(index)),
                None => self.kept.push(edit),
            }
        }
    }

    /// Follows a command that removes files, or has git restore them.
    fn follow(&mut self, command: &SimpleCommand, folder: &str) {
        let names = |words: &[String], path: &str| {
            let in_folder = path
                .strip_prefix(folder)
                .unwrap_or(path)
                .trim_start_matches('/');
            words.iter().any(|word| {
                word == "." || word == in_folder || word.ends_with(&format!("/{in_folder}"))
            })
        };
        match command.git_arguments() {
            [action, rest @ ..] if action == "checkout" || action == "restore" => {
                let only_unstages = rest.iter().any(|word| word == "--staged");
                self.revert(|path| !only_unstages && names(rest, path));
            }
            [action, option, ..] if action == "reset" && option == "--hard" => {
                self.revert(|_| true)
            }
            [action, next, ..] if action == "stash" && next == "drop" && self.is_stashed => {
                self.revert(|_| true)
            }
            [action, rest @ ..] if action == "stash" => {
                self.is_stashed = !rest.iter().any(|word| word == "pop" || word == "apply");
            }
            _ if command.program() == "rm" => {
                self.kept
                    .retain(|edit| !names(command.arguments(), edit.path));
            }
            _ => {}
        }
    }

    /// Git leaves a new file alone.
    fn revert(&mut self, is_restored: impl Fn(&str) -> bool) {
        let is_reverted = |edit: &mut Edit| is_restored(edit.path) && !edit.gist.is_empty();
        self.reverted.extend(self.kept.extract_if(.., is_reverted));
    }
}

/// The gist of the edit that undoes the one with this gist.
fn inverse_of(gist: &str) -> Option<String> {
    if let Some(line) = gist.strip_prefix("added ") {
        return Some(format!("removed {line}"));
    }
    if let Some(line) = gist.strip_prefix("removed ") {
        return Some(format!("added {line}"));
    }
    let (old, new) = gist.split_once("` → `")?;
    Some(format!("`{new} → {old}`"))
}

fn is_test(path: &str) -> bool {
    path.split(['/', '_', '.', '-'])
        .any(|part| matches!(part, "spec" | "test" | "testing" | "tests"))
}
