//! Takes a command line apart, so that two runs of the same job are known whatever their spelling.

use super::programs::{Purpose, launcher_length, plain_name, sets_up, switches_code, tool_length};
use foreword_shell::{CommandLine, SimpleCommand, last_part};
use std::path::{Path, PathBuf};

/// Options that only shape the output, which agents vary from run to run.
#[rustfmt::skip]
const OUTPUT_OPTIONS: &[&str] = &[
    "--color", "--nocapture", "--no-header", "--quiet", "--silent", "--tb", "--verbose",
    "--verbosity", "-q", "-s", "-v", "-vv", "-vvv", "-x", "-xsv", "-xv", "-xvs",
];
/// Their value is the next word, if that is a number.
const OPTIONS_WITH_LEVEL: &[&str] = &["--verbosity", "-v"];
/// With one of these, a program does not do its job.
const INQUIRIES: &[&str] = &[
    "--co",
    "--collect-only",
    "--dry-run",
    "--help",
    "--list",
    "--listTests",
    "--no-run",
    "--version",
];
/// These prepare the shell for the command after them.
const PRELUDES: &[&str] = &[".", "export", "set", "source", "unset"];
/// A longer form is no habit, but one particular command.
const MAX_FORM_BYTES: usize = 120;

/// The last command of a line that does more than look around, such as the `pytest` in
/// `cd api && DEBUG=1 uv run pytest -q tests/cart | tail`.
#[derive(Debug)]
pub struct Invocation {
    line: CommandLine,
    /// Its index among the line's commands.
    index: usize,
    /// How many of its words are a launcher, such as `uv run`.
    launcher_words: usize,
    /// How many after those name the tool, such as `pytest` or `cargo test`.
    tool_words: usize,
}

impl Invocation {
    /// `None` if the line only looks around, or is not understood.
    pub fn of(command: &str) -> Option<Self> {
        let line = foreword_shell::parse(command);
        if !line.is_understood {
            return None;
        }
        let index = workers(&line).last()?;
        let words = &line.commands[index].words;
        let launcher_words = launcher_length(words);
        Some(Self {
            index,
            launcher_words,
            tool_words: tool_length(&words[launcher_words..]),
            line,
        })
    }

    pub fn purpose(&self) -> Option<Purpose> {
        Purpose::of(self.tool())
    }

    /// The folder that it runs in, if the line starts in `start`.
    pub fn folder(&self, start: &Path) -> Option<PathBuf> {
        self.command().folder(start)
    }

    /// The name of its first word: `npm` for `npm test`.
    pub fn program(&self) -> &str {
        plain_name(&self.command().words[0])
    }

    /// The name of what its launcher starts: `pip` for `python -m pip install`.
    pub fn tool_name(&self) -> &str {
        plain_name(&self.tool()[0])
    }

    /// How it is started, without what it is applied to: `DEBUG=1 uv run pytest`. A script that is
    /// no runner stands as `FILE`. `None` if the line does other work too, or is unusual.
    pub fn form(&self) -> Option<String> {
        if self.earlier_workers().next().is_some() {
            return None;
        }
        let mut words = self.start();
        if self.is_script() {
            words.pop();
            words.push("FILE");
        } else if self.launcher_words > 0 && Path::new(&self.tool()[0]).has_root() {
            return None;
        }

        let form = words.join(" ");
        let is_usual = form.len() <= MAX_FORM_BYTES && words.iter().all(|word| is_plain(word));
        is_usual.then_some(form)
    }

    /// Whether it prepares the machine or the project, or has a program change the code.
    pub(crate) fn sets_up(&self) -> bool {
        let mut commands = workers(&self.line).map(|index| &self.line.commands[index]);
        commands.any(command_sets_up)
    }

    /// Whether git puts other code in the work tree.
    pub(crate) fn switches_code(&self) -> bool {
        self.line.commands.iter().any(switches_code)
    }

    /// Whether its code stands in the line, as with `python -c`.
    pub(crate) fn is_inline_code(&self) -> bool {
        self.tool()[0].starts_with('-')
    }

    /// Whether a pass of this shows that `other` would pass: it is the same command, or runs more
    /// of the same tests.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        if self.start() != other.start() {
            return false;
        }
        let own = self.arguments();
        let others = other.arguments();
        if own.len() != others.len() {
            return false;
        }
        let is_within = |wide: &str, narrow: &str| match narrow.strip_prefix(wide) {
            Some("") => true,
            Some(rest) => self.purpose() == Some(Purpose::Test) && rest.starts_with([':', '.']),
            None => false,
        };
        own.iter()
            .zip(others)
            .all(|(wide, narrow)| is_within(wide, narrow))
    }

    /// Whether it gives the same tool the same work as `other`, and starts it in another way.
    pub(crate) fn is_variant_of(&self, other: &Self) -> bool {
        self.has_tool_of(other)
            && self.start() != other.start()
            && self.arguments() == other.arguments()
            && self.earlier_workers().all(command_sets_up)
    }

    /// Whether it gives the same tool the same files as `other`, whatever their options.
    pub(crate) fn has_operands_of(&self, other: &Self) -> bool {
        self.has_tool_of(other) && self.operands().eq(other.operands())
    }

    /// Whether it has all of `other`'s arguments.
    pub(crate) fn has_arguments_of(&self, other: &Self) -> bool {
        let own = self.arguments();
        other.arguments().iter().all(|word| own.contains(word))
    }

    /// The last part of its last operand, such as the name of one test.
    pub(crate) fn last_name(&self) -> Option<&str> {
        self.test_names().pop()
    }

    /// Whether it runs the script at this path.
    pub(crate) fn runs_script(&self, path: &str) -> bool {
        self.is_script() && last_part(&self.tool()[0]) == last_part(path)
    }

    /// Whether both run tests, and name the same ones, each in its runner's spelling:
    /// `tests/cart/test_add.py` and `cart.test_add`.
    pub(crate) fn names_tests_of(&self, other: &Self) -> bool {
        let are_tests = [self, other].map(Self::purpose) == [Some(Purpose::Test); 2];
        let own = self.test_names();
        are_tests && !own.is_empty() && own == other.test_names()
    }

    pub(crate) fn has_tool_of(&self, other: &Self) -> bool {
        let names = |tool: &'_ [String]| {
            Vec::from_iter(tool.iter().map(|word| plain_name(word).to_owned()))
        };
        names(self.tool()) == names(other.tool())
    }

    pub(crate) fn command(&self) -> &SimpleCommand {
        &self.line.commands[self.index]
    }

    pub(super) fn commands_before(&self) -> &[SimpleCommand] {
        &self.line.commands[..self.index]
    }

    /// Without those within `$(…)`.
    pub(super) fn commands_after(&self) -> impl Iterator<Item = &SimpleCommand> {
        let after =
            self.line.commands[self.index + 1..].split_inclusive(|command| !command.is_piped);
        after
            .filter(|pipeline| pipeline.iter().all(|command| !command.is_captured))
            .flatten()
    }

    fn tool(&self) -> &[String] {
        &self.command().words[self.launcher_words..][..self.tool_words]
    }

    /// Whether it runs a file of code that is no known runner.
    pub(crate) fn is_script(&self) -> bool {
        self.launcher_words > 0
            && self.purpose().is_none()
            && matches!(self.tool(), [script] if last_part(script).contains('.'))
    }

    /// All words up to its arguments, with the commands that prepare for it.
    fn start(&self) -> Vec<&str> {
        let mut words = Vec::new();
        for command in self.commands_before() {
            if is_prelude(command) || command_sets_up(command) {
                words.extend(command.words.iter().map(String::as_str));
                words.push("&&");
            }
        }
        let command = self.command();
        let own = &command.words[..self.launcher_words + self.tool_words];
        words.extend(command.assignments.iter().chain(own).map(String::as_str));
        words
    }

    /// Without the options that only shape the output.
    pub(crate) fn arguments(&self) -> Vec<&str> {
        let mut arguments = Vec::new();
        let mut previous = "";
        for word in &self.command().words[self.launcher_words + self.tool_words..] {
            let name = word.split('=').next().unwrap_or_default();
            let is_level = OPTIONS_WITH_LEVEL.contains(&previous) && word.parse::<u8>().is_ok();
            if !is_level && !OUTPUT_OPTIONS.contains(&name) {
                arguments.push(word.as_str());
            }
            previous = word;
        }
        arguments
    }

    fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments()
            .into_iter()
            .filter(|word| !word.starts_with('-'))
    }

    fn test_names(&self) -> Vec<&str> {
        self.operands()
            .flat_map(|operand| operand.split(['/', '.', ':']))
            .filter(|part| !matches!(*part, "" | "py" | "test" | "tests"))
            .collect()
    }

    fn earlier_workers(&self) -> impl Iterator<Item = &SimpleCommand> {
        let earlier = workers(&self.line).filter(|&index| index < self.index);
        earlier.map(|index| &self.line.commands[index])
    }
}

/// Whether a word needs no quotes, and holds no prose.
pub fn is_plain(word: &str) -> bool {
    word.chars()
        .all(|letter| letter.is_alphanumeric() || "$&+,-./:=@_~".contains(letter))
}

/// The indices of the commands that do work: in each pipeline, the first that does more than look.
fn workers(line: &CommandLine) -> impl Iterator<Item = usize> {
    let mut next_start = 0;
    line.pipelines().filter_map(move |pipeline| {
        let start = next_start;
        next_start += pipeline.len();
        if pipeline.iter().any(|command| command.is_captured) {
            return None;
        }
        let works = |command: &SimpleCommand| {
            let inquires = command
                .words
                .iter()
                .any(|word| INQUIRIES.contains(&word.as_str()));
            !command.only_looks() && !is_prelude(command) && !inquires
        };
        Some(start + pipeline.iter().position(works)?)
    })
}

fn is_prelude(command: &SimpleCommand) -> bool {
    PRELUDES.contains(&command.program())
        || command
            .arguments()
            .first()
            .is_some_and(|word| word == "activate")
}

fn command_sets_up(command: &SimpleCommand) -> bool {
    if command.only_looks() || switches_code(command) || is_prelude(command) {
        return false;
    }
    let words = &command.words[launcher_length(&command.words)..];
    let (tool, arguments) = words.split_at(tool_length(words));
    sets_up(tool, arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(command: &str) -> Invocation {
        Invocation::of(command).unwrap()
    }

    #[test]
    fn a_form_says_how_a_tool_is_started() {
        use Purpose::*;
        for (command, form, purpose) in [
            (
                "cd a && A=1 uv run pytest -q x 2>&1 | tail",
                "A=1 uv run pytest",
                Some(Test),
            ),
            (
                "python3 -m pytest x; echo $?",
                "python3 -m pytest",
                Some(Test),
            ),
            (
                "python tests/runtests.py cart",
                "python tests/runtests.py",
                Some(Test),
            ),
            ("python test.py", "python FILE", None),
            (
                ". .venv/bin/activate && ruff check .",
                ". .venv/bin/activate && ruff check",
                Some(Lint),
            ),
            ("npm run test:unit -- cart", "npm run test:unit", Some(Test)),
            ("./gradlew build | tee log", "./gradlew build", Some(Build)),
            ("make", "make", Some(Build)),
            ("uv run", "uv run", None),
        ] {
            assert_eq!(run(command).form().as_deref(), Some(form));
            assert_eq!(run(command).purpose(), purpose, "{command}");
        }
        assert_eq!(run("git stash && pytest").form(), None);
        assert!(Invocation::of("cat a | grep b").is_none());
    }

    #[test]
    fn a_run_covers_the_same_or_fewer_tests() {
        let covers = |wide: &str, narrow: &str| run(wide).covers(&run(narrow));
        assert!(covers("pytest a.py -q | tail -5", "pytest -xvs a.py"));
        assert!(covers("pytest a.py", "pytest a.py::test_b"));
        assert!(!covers("pytest a.py::test_b", "pytest a.py"));
        assert!(!covers("pytest a.py -k b", "pytest a.py"));
        assert!(!covers("uv run pytest", "pytest"));
    }

    #[test]
    fn a_variant_does_the_same_work() {
        let is_variant = |one: &str, other: &str| run(one).is_variant_of(&run(other));
        assert!(is_variant("uv run pytest a", "pytest -q a"));
        assert!(is_variant("pnpm test", "npm run test"));
        assert!(is_variant("python3 -m pip install x", "pip install x"));
        assert!(is_variant("pip install x && pytest", "pytest"));
        assert!(!is_variant("uv run pytest b", "pytest a"));
        assert!(!is_variant("git stash && A=1 pytest", "pytest"));
    }
}
