//! One simple command, in the shell's sense: a program with its arguments and redirections.

/// Programs that change nothing, unless their output is redirected.
const READ_ONLY_PROGRAMS: &[&str] = &[
    "cat", "cd", "diff", "du", "echo", "file", "find", "grep", "head", "jq", "less", "ls", "nl",
    "printf", "ps", "pwd", "rg", "sleep", "sort", "stat", "tail", "tree", "true", "uniq", "wc",
    "which",
];
/// Subcommands of git that leave the files of the work tree as they are.
const READ_ONLY_GIT: &[&str] = &[
    "status", "diff", "log", "show", "blame", "grep", "add", "commit",
];

#[derive(Debug, Default, PartialEq)]
pub struct SimpleCommand {
    /// The program and its arguments, without their quotes.
    pub(crate) words: Vec<String>,
    /// The files after `<`.
    pub(super) inputs: Vec<String>,
    /// The files after `>`.
    pub(super) outputs: Vec<String>,
    /// Whether its output goes to the next command.
    pub(super) is_piped: bool,
}

impl SimpleCommand {
    /// The program, without its folder and `.exe`.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |path| program_name(path))
    }

    pub(super) fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// Whether it only looks around, and so cannot have fixed anything.
    pub fn only_looks(&self) -> bool {
        if !self.outputs.is_empty() {
            return false;
        }
        match self.program() {
            "git" => {
                let subcommand = self.arguments().first();
                subcommand.is_some_and(|name| READ_ONLY_GIT.contains(&name.as_str()))
            }
            // `-i` edits in place.
            "sed" | "awk" => !self.words.iter().any(|word| word.starts_with("-i")),
            program => READ_ONLY_PROGRAMS.contains(&program),
        }
    }
}

/// A program's path without its folder and `.exe`.
pub(crate) fn program_name(path: &str) -> &str {
    last_part(path).trim_end_matches(".exe")
}

/// What follows the last slash or backslash.
pub(super) fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}
