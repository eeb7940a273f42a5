//! What earlier commands of a line leave to later ones: the working folder, and variables.

use crate::command::{Expansion, SimpleCommand};
use crate::lexer::{Part, Word};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A variable with a longer value counts as unknown, and so does each one after the most.
const MAX_VALUE_BYTES: usize = 256;
const MAX_VARIABLES: usize = 32;
/// Each of these may set any variable.
const SETTERS: [&str; 11] = [
    ".", "declare", "eval", "export", "getopts", "local", "mapfile", "read", "readonly", "source",
    "unset",
];

#[derive(Clone)]
pub struct Scope {
    /// From the folder in which the line starts. None if it is not known.
    pub folder: Option<PathBuf>,
    /// Where `cd -` leads.
    previous_folder: Option<PathBuf>,
    /// Where `popd` leads.
    pushed_folders: Vec<Option<PathBuf>>,
    variables: BTreeMap<String, String>,
}

impl Scope {
    pub fn starting_in(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            previous_folder: None,
            pushed_folders: Vec::new(),
            variables: BTreeMap::new(),
        }
    }

    /// The word with the known variables filled in, and what is left for the shell to do.
    pub fn expand(&self, word: &Word) -> (String, Expansion) {
        let mut text = String::new();
        let mut unquoted = String::new();
        let mut is_known = true;
        for part in &word.parts {
            match part {
                Part::Bare(bare) => {
                    unquoted += bare;
                    text += bare;
                }
                Part::Quoted(quoted) => text += quoted,
                Part::Variable { name, .. } if self.variables.contains_key(name) => {
                    text += &self.variables[name];
                }
                Part::Variable { .. } | Part::Commands { .. } | Part::Opaque(_) => {
                    is_known = false;
                    text += part.text();
                }
            }
        }

        let expansion = if !is_known {
            Expansion::Unknown
        } else if is_pattern(&unquoted) {
            Expansion::Pattern
        } else {
            Expansion::Literal
        };
        (text, expansion)
    }

    /// Follows `NAME=value`. Only a value that means the same with and without quotes is kept.
    pub fn assign(&mut self, word: &Word) {
        let (text, expansion) = self.expand(word);
        let (name, value) = text.split_once('=').unwrap_or_default();
        let is_plain = expansion == Expansion::Literal
            && !name.ends_with('+')
            && (1..=MAX_VALUE_BYTES).contains(&value.len())
            && !value.contains(char::is_whitespace)
            && !is_pattern(value);

        self.variables.remove(name.trim_end_matches('+'));
        if is_plain && self.variables.len() < MAX_VARIABLES {
            self.variables.insert(name.to_owned(), value.to_owned());
        }
    }

    pub fn forget_variables(&mut self) {
        self.variables.clear();
    }

    /// Follows a command that runs in this shell itself.
    pub fn run(&mut self, command: &SimpleCommand) {
        let program = command.words.first().map(|word| word.to_lowercase());
        let folder = match program.as_deref().unwrap_or_default() {
            "cd" | "chdir" | "set-location" | "sl" => self.destination(command, Some("~")),
            "pushd" | "push-location" => {
                self.pushed_folders.push(self.folder.clone());
                self.destination(command, None)
            }
            "popd" | "pop-location" => self.pushed_folders.pop().flatten(),
            program if SETTERS.contains(&program) => return self.forget_variables(),
            _ => return,
        };
        self.previous_folder = std::mem::replace(&mut self.folder, folder);
    }

    fn destination(&self, command: &SimpleCommand, default: Option<&str>) -> Option<PathBuf> {
        let mut words = command.arguments().iter().map(String::as_str);
        match words
            .find(|word| *word == "-" || !word.starts_with('-'))
            .or(default)?
        {
            "-" => self.previous_folder.clone(),
            word => command.resolve(word, self.folder.as_deref()),
        }
    }

    /// Keeps only what also holds in `other`, after commands that may not have run.
    pub fn keep_common(&mut self, other: &Self) {
        if self.folder != other.folder {
            self.folder = None;
            self.previous_folder = None;
            self.pushed_folders.clear();
        }
        self.variables
            .retain(|name, value| other.variables.get(name) == Some(&*value));
    }
}

fn is_pattern(text: &str) -> bool {
    let has_choices = text.contains('{') && (text.contains(',') || text.contains(".."));
    text.contains(['*', '?']) || (text.contains('[') && text.contains(']')) || has_choices
}
