//! A parsed command line, and its simple commands in the shell's sense: each a program with its
//! arguments and redirections.

use std::path::{Path, PathBuf};

/// Programs that change nothing, unless their output is redirected.
const READ_ONLY_PROGRAMS: &[&str] = &[
    "[", "[[", "cat", "cd", "cut", "diff", "du", "echo", "file", "find", "for", "grep", "head",
    "jq", "less", "ls", "nl", "popd", "printf", "ps", "pushd", "pwd", "rg", "sleep", "sort",
    "stat", "tail", "test", "tree", "true", "uniq", "wc", "which",
];
/// The same for PowerShell, in small letters.
const READ_ONLY_CMDLETS: &[&str] = &[
    "gc",
    "get-childitem",
    "get-content",
    "get-location",
    "measure-object",
    "select",
    "select-object",
    "select-string",
    "set-location",
    "test-path",
    "type",
];
/// Subcommands of git that leave the files of the work tree as they are.
const READ_ONLY_GIT: &[&str] = &[
    "status", "diff", "log", "show", "blame", "grep", "add", "commit",
];
/// Git's own options whose value is the next word.
const GIT_OPTIONS_WITH_VALUE: [&str; 5] = ["-C", "-c", "--git-dir", "--work-tree", "--namespace"];

/// What the parser makes of a command line.
#[derive(Debug, Default, PartialEq)]
pub struct CommandLine {
    /// The simple commands in order, and after them those within `$(…)` and the like. The script
    /// of `bash -c '…'` takes the place of that command. The head of a loop counts as a command
    /// of the program `for`.
    pub commands: Vec<SimpleCommand>,
    /// Whether `commands` is surely all that the shell runs. It is false after a syntax error,
    /// past a limit, for `eval`, `case` and functions, for a program that a variable names, and
    /// for a shell that reads its script from stdin. `commands` then holds a best guess.
    pub is_understood: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct SimpleCommand {
    /// The program and its arguments, without their quotes. Leading assignments are left out, and
    /// so are wrappers such as `env`, `sudo` and `timeout 5`. A variable that the same line set
    /// to a plain text is filled in.
    pub words: Vec<String>,
    /// What the shell still does to each of `words`.
    pub expansions: Vec<Expansion>,
    /// The variables that are set for it alone, each as `NAME=value`.
    pub assignments: Vec<String>,
    /// The files after `<`.
    pub inputs: Vec<String>,
    /// The files after `>`.
    pub outputs: Vec<String>,
    /// Whether its output goes to the next command.
    pub is_piped: bool,
    /// Whether something else takes its output, as `$(…)` does.
    pub is_captured: bool,
    /// How the line goes on after it, or after the pipeline or group that it ends.
    pub sequel: Sequel,
    /// Where the shell is, from the folder in which the line starts. None if that is not known.
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sequel {
    /// Whatever the command's status.
    #[default]
    Always,
    /// `&&`
    IfPassed,
    /// `||`
    IfFailed,
    /// `&`
    AtOnce,
}

/// What the shell does to a word before the program gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expansion {
    /// Nothing, but for a leading `~`.
    Literal,
    /// It matches file names, or expands braces.
    Pattern,
    /// It fills in a variable or a command's output. The word holds these as they were written.
    Unknown,
}

impl CommandLine {
    /// The commands, grouped so that each one's output goes to the next of its group.
    pub fn pipelines(&self) -> impl Iterator<Item = &[SimpleCommand]> {
        self.commands.split_inclusive(|command| !command.is_piped)
    }
}

impl SimpleCommand {
    /// The program, without its folder and `.exe`.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |path| program_name(path))
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// What the shell does to a word of this command. The name of a redirected file is judged by
    /// its letters.
    pub fn expansion_of(&self, word: &str) -> Expansion {
        match self.words.iter().position(|own| own == word) {
            Some(index) => self.expansions[index],
            None if word.contains(['$', '`']) => Expansion::Unknown,
            None if word.contains(['*', '?']) => Expansion::Pattern,
            None => Expansion::Literal,
        }
    }

    /// Whether its output goes straight to the agent.
    pub fn is_shown(&self) -> bool {
        !self.is_piped && !self.is_captured && self.outputs.is_empty()
    }

    /// The folder that the program works in, if the line starts in `start`. It follows `cd`,
    /// `pushd`, subshells and `git -C`.
    pub fn folder(&self, start: &Path) -> Option<PathBuf> {
        let mut folder = self.folder.as_ref().map(|folder| start.join(folder));
        let own_options = self.arguments().len() - self.git_arguments().len();
        for pair in self.arguments()[..own_options].windows(2) {
            if self.program() == "git" && pair[0] == "-C" {
                folder = self.resolve(&pair[1], folder.as_deref());
            }
        }
        folder
    }

    /// The path that one of its words names, unless the shell expands that word.
    pub fn path_of(&self, word: &str, start: &Path) -> Option<PathBuf> {
        self.resolve(word, self.folder(start).as_deref())
    }

    pub(crate) fn resolve(&self, word: &str, folder: Option<&Path>) -> Option<PathBuf> {
        if self.expansion_of(word) != Expansion::Literal {
            return None;
        }
        // PowerShell takes a backslash for a slash on every system.
        let path = word.replace('\\', "/");
        if path == "~" || path.starts_with("~/") {
            return Some(std::env::home_dir()?.join(path[1..].trim_start_matches('/')));
        }
        if Path::new(&path).has_root() {
            return Some(path.into());
        }
        Some(folder?.join(path))
    }

    /// For git, the subcommand and its arguments. For another program, nothing.
    pub fn git_arguments(&self) -> &[String] {
        if self.program() != "git" {
            return &[];
        }
        let mut rest = self.arguments();
        while let Some(option) = rest.first().filter(|word| word.starts_with('-')) {
            let has_value = GIT_OPTIONS_WITH_VALUE.contains(&option.as_str());
            rest = rest.get(1 + usize::from(has_value)..).unwrap_or_default();
        }
        rest
    }

    /// Whether it only looks around, and so cannot have fixed anything.
    pub fn only_looks(&self) -> bool {
        if !self.outputs.is_empty() {
            return false;
        }
        match self.program() {
            "git" => {
                let subcommand = self.git_arguments().first();
                subcommand.is_some_and(|name| READ_ONLY_GIT.contains(&name.as_str()))
            }
            "sed" | "awk" => !self.edits_in_place(),
            program => {
                READ_ONLY_PROGRAMS.contains(&program)
                    || READ_ONLY_CMDLETS.contains(&program.to_lowercase().as_str())
            }
        }
    }

    /// Whether `sed` or `awk` has the option `-i`, alone or after other letters.
    pub fn edits_in_place(&self) -> bool {
        self.arguments().iter().any(|word| {
            let letters = word.strip_prefix('-').unwrap_or_default();
            let rest = letters.trim_start_matches(['n', 'E', 'r', 's']);
            rest.starts_with('i') || word.starts_with("--in-place")
        })
    }
}

/// A program's path without its folder and `.exe`.
pub fn program_name(path: &str) -> &str {
    last_part(path).trim_end_matches(".exe")
}

/// What follows the last slash or backslash.
pub fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}
