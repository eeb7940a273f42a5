//! A finished tool call, in one form for all agents.

use crate::shell::SimpleCommand;
use std::path::PathBuf;

/// An argument whose name holds one of these words may name a file.
const PATH_ARGUMENTS: [&str; 4] = ["glob", "path", "file", "uri"];
/// Besides white space, these stand around a path in a command or an argument.
const PATH_DELIMITERS: &str = "\"'`;|&<>()=,@{}:";

/// A tool call with its result.
#[derive(Debug, Default, PartialEq)]
pub struct ToolCall {
    /// The agent's own name for the tool. Journals store it and settings select by it, but
    /// behaviour follows `kind`.
    pub name: String,
    /// Other names by which settings select the tool.
    pub aliases: &'static [&'static str],
    pub kind: ToolKind,
    /// Set if the tool is one of foreword's own MCP tools or skills.
    pub own_tool: Option<OwnCall>,
    /// A shell's command line, or else each argument as `name: value` on a line of its own.
    pub arguments: String,
    /// The command line whose result this is. A command that was only started has none.
    pub command: Option<String>,
    /// The parts of whatever went to a shell, also of a patch or a command in the background.
    pub simple_commands: Vec<SimpleCommand>,
    /// The files that the arguments name.
    pub paths: Vec<PathBuf>,
    pub change: TextChange,
    pub output: String,
    pub outcome: ToolOutcome,
}

/// What a tool does, whatever its agent calls it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToolKind {
    Read,
    Search,
    /// It changes the files in [`ToolCall::paths`]. A patch that goes through a shell counts.
    Edit,
    Shell,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToolOutcome {
    Passed,
    Failed,
    /// The agent does not say, so only the output can tell.
    #[default]
    Unknown,
}

/// The text that an edit replaced, and the text that it put there.
#[derive(Debug, Default, PartialEq)]
pub struct TextChange {
    pub old: String,
    pub new: String,
}

/// A use of foreword itself, through a command, an MCP tool or a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnCall {
    Forget,
    Other,
}

impl ToolCall {
    /// How the call uses foreword itself, if it does.
    pub fn own_call(&self) -> Option<OwnCall> {
        let mut own_call = self.own_tool;
        for command in &self.simple_commands {
            if command.program() != "foreword" {
                continue;
            }
            if command.words.iter().any(|word| word == "forget") {
                return Some(OwnCall::Forget);
            }
            own_call.get_or_insert(OwnCall::Other);
        }
        own_call
    }

    /// Whether it may have changed files or the machine.
    pub fn may_change(&self) -> bool {
        self.kind == ToolKind::Edit || !self.simple_commands.iter().all(SimpleCommand::only_looks)
    }

    /// Every word that may name a file: the paths, any word of a command, and a search's pattern
    /// of file names. The text of an edit is not looked into.
    pub fn possible_paths(&self) -> Vec<&str> {
        let mut paths: Vec<&str> = self.paths.iter().filter_map(|path| path.to_str()).collect();
        if self.kind == ToolKind::Edit {
            return paths;
        }

        let is_delimiter =
            |letter: char| letter.is_whitespace() || PATH_DELIMITERS.contains(letter);
        let mut words = Vec::new();
        if let Some(command) = &self.command {
            words.extend(command.split(is_delimiter));
        } else {
            for line in self.arguments.lines().filter(|line| is_path_argument(line)) {
                words.extend(line.split(is_delimiter));
            }
        }

        // A quoted path with a space in it was split above, so it is added whole.
        for command in &self.simple_commands {
            let spaced = command.words.iter().filter(|word| word.contains(' '));
            words.extend(spaced.map(String::as_str));
        }

        for word in words {
            let path = word.trim_end_matches(['*', '?']);
            if !path.is_empty() {
                paths.push(path);
            }
        }
        paths
    }
}

/// Whether a line `name: value` of [`ToolCall::arguments`] may name a file.
fn is_path_argument(line: &str) -> bool {
    let name = line.split_once(':').map_or(line, |(name, _)| name);
    PATH_ARGUMENTS.iter().any(|word| name.contains(word))
}
