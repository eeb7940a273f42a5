//! Decides how a run ended. An exit status counts only if it is the run's own, which a pipe or a
//! later command takes away. Otherwise the runner's summary decides, and without one nothing does.

use super::invocation::Invocation;
use crate::failure::{Verdict, ends_in_error, verdict};
use foreword_shell::Sequel;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// Nothing is learnt from it.
    Unknown,
}

impl Outcome {
    /// How the command ended, given what the agent says of the whole line and what it printed.
    pub fn of_command(command: &str, status: Self, output: &str) -> Self {
        let run = Invocation::of(command);
        let verdict = verdict(output);
        let by_output = match verdict {
            Some(Verdict::Failed) => Self::Failed,
            _ if ends_in_error(output) => Self::Failed,
            Some(Verdict::Passed) => Self::Passed,
            Some(Verdict::PartsPassed) if run.as_ref().is_some_and(Invocation::shows_its_end) => {
                Self::Passed
            }
            _ => Self::Unknown,
        };
        let is_own_status = match &run {
            Some(run) => run.gives_status(status),
            // Whatever failed, the line did.
            None => status == Self::Failed,
        };
        match (status, by_output) {
            (Self::Unknown, _) => by_output,
            _ if !is_own_status => by_output,
            // A script may swallow its runner's status, and a linter may count what it has mended.
            (Self::Passed, Self::Failed) => Self::Unknown,
            (Self::Passed, _) if verdict == Some(Verdict::NoneRan) => Self::Unknown,
            _ => status,
        }
    }
}

impl Invocation {
    /// Whether the end of its output, where a runner says that a package has failed, is shown.
    fn shows_its_end(&self) -> bool {
        let mut commands = self.commands_after();
        commands.all(|command| matches!(command.program(), "cat" | "echo" | "tail" | "tee"))
    }

    /// Whether the line's `status` is this command's.
    fn gives_status(&self, status: Outcome) -> bool {
        let before = self.commands_before();
        let fails_in_pipes = before.iter().any(|command| {
            command.program() == "set" && command.words.iter().any(|word| word == "pipefail")
        });
        let may_be_skipped = before
            .iter()
            .any(|command| command.sequel == Sequel::IfFailed || command.program() == "for");
        if may_be_skipped || (self.command().is_piped && !fails_in_pipes) {
            return false;
        }

        let rest = std::iter::once(self.command()).chain(self.commands_after());
        let pipeline_ends: Vec<_> = rest.filter(|command| !command.is_piped).collect();
        let Some((last, others)) = pipeline_ends.split_last() else {
            return false;
        };
        // After `&&`, a failure may be that of the later command, unless that cannot fail.
        let only_echoes = self
            .commands_after()
            .all(|command| command.program() == "echo");
        let is_clear = status == Outcome::Passed || others.is_empty() || only_echoes;
        is_clear
            && last.sequel == Sequel::Always
            && others
                .iter()
                .all(|command| command.sequel == Sequel::IfPassed)
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::*;
    use super::*;

    #[test]
    fn a_status_counts_only_if_it_is_the_runs_own() {
        let traceback = "Traceback (most recent call last):\n  x\nKeyError: 1";
        for (command, status, output, outcome) in [
            ("pytest -q", Passed, "", Passed),
            ("cd a && pytest && echo ok", Failed, "", Failed),
            (
                "pytest 2>&1 | tail -5",
                Passed,
                "1 failed, 2 passed in 1s",
                Failed,
            ),
            ("pytest 2>&1 | tail -5", Passed, "10 passed in 1s", Passed),
            (
                "pytest 2>&1 | head -5",
                Passed,
                "collected 3 items",
                Unknown,
            ),
            ("pytest | grep FAILED", Failed, "", Unknown),
            (
                "go test ./... | head -3",
                Passed,
                "ok  \tcart\t0.1s",
                Unknown,
            ),
            (
                "go test ./... | tail -3",
                Passed,
                "ok  \tcart\t0.1s",
                Passed,
            ),
            ("pytest", Passed, "3 skipped in 0.1s", Unknown),
            ("pytest || true", Passed, "", Unknown),
            ("pytest; echo done", Passed, "", Unknown),
            ("pytest &", Passed, "", Unknown),
            ("set -o pipefail; pytest | tail", Passed, "", Passed),
            ("make test", Passed, "10 failed, 2 passed in 1s", Unknown),
            ("python a.py | tail", Passed, traceback, Failed),
            ("pytest | tail", Passed, "sh: 1: pytest: not found", Failed),
            ("pytest", Unknown, "no tests ran in 0.1s", Unknown),
            ("ruff check", Unknown, "Found 1 error.", Failed),
            (
                "cargo test",
                Unknown,
                "test error::tests::shows ... ok",
                Unknown,
            ),
            (
                "cargo test",
                Unknown,
                "test result: ok. 1 passed; 0 failed",
                Passed,
            ),
        ] {
            let judged = Outcome::of_command(command, status, output);
            assert_eq!(judged, outcome, "{command}: {output}");
        }
    }
}
