//! A finished tool call, in one form for all agents.

use foreword_shell::{Expansion, SimpleCommand, program_name};
use std::path::{Path, PathBuf};

/// An argument whose name holds one of these words may name a file.
const PATH_ARGUMENTS: [&str; 4] = ["glob", "path", "file", "uri"];
/// Besides white space, these stand around a path in a command or an argument.
const PATH_DELIMITERS: &str = "\"'`;|&<>()=,@{}:";
/// The subcommands of foreword whose arguments may be the text of a memory, besides `forget`.
const MEMORY_SUBCOMMANDS: [&str; 2] = ["remember", "recall"];
/// These variables hold an exit status, and so name no file.
const STATUS_VARIABLES: [&str; 3] = ["$?", "${PIPESTATUS[0]}", "$LASTEXITCODE"];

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
    /// What is typed into a running program is left out, since it may be a password.
    pub arguments: String,
    /// The command line whose result this is. A command that was only started has none.
    pub command: Option<String>,
    /// The parts of whatever went to a shell, also of a patch or a command in the background.
    pub simple_commands: Vec<SimpleCommand>,
    /// Whether `simple_commands` is surely all that the shell ran.
    pub is_understood: bool,
    /// Where relative paths start.
    pub folder: PathBuf,
    /// The files that the arguments name.
    pub paths: Vec<PathBuf>,
    pub change: TextChange,
    pub output: String,
    /// For a command, the exit status of its whole line.
    pub outcome: ToolOutcome,
    /// If the call sets the agent's plan, the steps that are not done.
    pub open_steps: Option<Vec<String>>,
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

/// A word of a call, and the file that it names if it is a path.
#[derive(PartialEq, Eq, Hash)]
pub struct PossiblePath<'a> {
    pub word: &'a str,
    pub path: PathBuf,
}

impl ToolCall {
    /// How the call uses foreword itself, if it does.
    pub fn own_call(&self) -> Option<OwnCall> {
        let mut uses = Vec::from_iter(self.own_tool);
        for command in &self.simple_commands {
            if is_foreword(command.program()) {
                let forgets = command.words.iter().any(|word| word == "forget");
                uses.push(if forgets {
                    OwnCall::Forget
                } else {
                    OwnCall::Other
                });
            } else if command.program().starts_with("foreword")
                && command.program().ends_with("forget")
            {
                // A tool that runs slash commands has a `command` too.
                uses.push(OwnCall::Forget);
            } else if !command.only_looks() {
                // Any program may start another, as `ssh` and `npx` do.
                uses.extend(own_call_within(&command.words.join(" ")));
            }
        }
        if self.kind == ToolKind::Shell && !self.is_understood {
            uses.extend(own_call_within(&self.arguments));
        }

        if uses.contains(&OwnCall::Forget) {
            return Some(OwnCall::Forget);
        }
        uses.first().copied()
    }

    /// Whether it may have changed files or the machine.
    pub fn may_change(&self) -> bool {
        self.kind == ToolKind::Edit || !self.simple_commands.iter().all(SimpleCommand::only_looks)
    }

    /// The files that a command line writes by a redirection, or edits with `sed -i`.
    pub fn written_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for command in &self.simple_commands {
            let mut words = Vec::from_iter(&command.outputs);
            if command.program() == "sed" && command.edits_in_place() {
                words.extend(command.arguments().last());
            }
            files.extend(
                words
                    .iter()
                    .filter_map(|word| command.path_of(word, &self.folder)),
            );
        }
        files
    }

    /// Whether the output may come from a file that [`Self::possible_paths`] does not name: the
    /// command is not understood, or only the shell knows which files it means.
    pub fn may_read_unnamed_files(&self) -> bool {
        let mut commands = self.simple_commands.iter();
        self.kind == ToolKind::Shell
            && (!self.is_understood || commands.any(|command| self.hides_its_files(command)))
    }

    fn hides_its_files(&self, command: &SimpleCommand) -> bool {
        let program = command.program();
        let finds_and_runs =
            program == "find" && command.words.iter().any(|word| word.starts_with("-exec"));
        if program == "xargs" || finds_and_runs || command.folder(&self.folder).is_none() {
            return true;
        }

        // Another program, such as a test runner, is trusted with a pattern that fixes the kind of
        // file, as `tests/*.py` does.
        let prints_files = command.only_looks() || matches!(program, "source" | ".");
        let is_hidden = |word: &str, expansion| match expansion {
            Expansion::Literal => false,
            Expansion::Pattern => prints_files || may_match_any_file(word),
            Expansion::Unknown => !names_only_a_status(word),
        };
        let mut words = command.words.iter().zip(&command.expansions);
        let mut inputs = command.inputs.iter();
        words.any(|(word, &expansion)| is_hidden(word, expansion))
            || inputs.any(|file| command.expansion_of(file) != Expansion::Literal)
    }

    /// Every word that may name a file, the likeliest first: the paths, any word of a command, and
    /// a search's pattern of file names. The text of an edit is not looked into.
    pub fn possible_paths(&self) -> Vec<PossiblePath<'_>> {
        let mut paths = Vec::new();
        for path in &self.paths {
            paths.push(PossiblePath {
                word: path.to_str().unwrap_or_default(),
                path: path.clone(),
            });
        }
        if self.kind == ToolKind::Edit {
            return paths;
        }

        for command in &self.simple_commands {
            let folder = command.folder(&self.folder);
            let folder = folder.as_ref().unwrap_or(&self.folder);
            let words = command.words.iter().chain(&command.inputs);
            for word in words.chain(&command.outputs) {
                // A quoted path may hold a space, or another delimiter.
                paths.push(PossiblePath::new(word, folder));
                let parts = path_words(word).filter(|part| part != word);
                paths.extend(parts.map(|part| PossiblePath::new(part, folder)));
            }
        }

        // The line holds more than its commands do, such as assignments and here-documents.
        for line in self.arguments.lines() {
            if self.kind == ToolKind::Shell || is_path_argument(line) {
                paths.extend(path_words(line).map(|word| PossiblePath::new(word, &self.folder)));
            }
        }
        paths
    }
}

impl<'a> PossiblePath<'a> {
    fn new(word: &'a str, folder: &Path) -> Self {
        // PowerShell takes a backslash for a slash on every system.
        let slashed = word.replace('\\', "/");
        let in_home = slashed.strip_prefix("~/");
        let path = in_home.and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = path.unwrap_or_else(|| folder.join(&slashed));
        Self { word, path }
    }
}

fn path_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || PATH_DELIMITERS.contains(letter))
        .map(|word| word.trim_end_matches(['*', '?']))
        .filter(|word| !word.is_empty())
}

fn may_match_any_file(pattern: &str) -> bool {
    let name = pattern.rsplit('/').next().unwrap_or_default();
    name.starts_with('.') || name.ends_with(['*', '?'])
}

fn names_only_a_status(word: &str) -> bool {
    let mut rest = word.to_owned();
    for variable in STATUS_VARIABLES {
        rest = rest.replace(variable, "");
    }
    rest.len() < word.len() && !rest.contains(['$', '`'])
}

/// Windows ignores the case of a program's name.
fn is_foreword(program: &str) -> bool {
    program_name(&program.to_lowercase()) == "foreword"
}

/// Finds `foreword` with a subcommand on memory anywhere in a text.
fn own_call_within(text: &str) -> Option<OwnCall> {
    let words: Vec<_> = path_words(text).collect();
    let mut own_call = None;
    for pair in words.windows(2) {
        if pair[1] == "forget" && is_foreword(pair[0]) {
            return Some(OwnCall::Forget);
        }
        if MEMORY_SUBCOMMANDS.contains(&pair[1]) && is_foreword(pair[0]) {
            own_call = Some(OwnCall::Other);
        }
    }
    own_call
}

/// Whether a line `name: value` of [`ToolCall::arguments`] may name a file.
fn is_path_argument(line: &str) -> bool {
    let name = line.split_once(':').map_or(line, |(name, _)| name);
    let name = name.to_lowercase();
    PATH_ARGUMENTS.iter().any(|word| name.contains(word))
}
