//! Reads from a command's output whether it failed, where its exit status does not tell.

use super::lines::is_exception;
use super::result::{last_lines, summaries};
use crate::text::without_colours;

/// What a count of failures is a count of, in lower case.
#[rustfmt::skip]
const BAD_COUNTS: &[&str] = &[
    "error", "errors", "fail", "failed", "failing", "failure", "failures",
];
const GOOD_COUNTS: &[&str] = &["example", "examples", "pass", "passed", "passing"];
/// How the summaries start that have no count.
const BAD_STARTS: &[&str] = &["BUILD FAIL", "Build FAILED", "FAIL"];
#[rustfmt::skip]
const GOOD_STARTS: &[&str] = &[
    "All checks passed", "BUILD SUCCESS", "Build succeeded", "OK", "PASS", "Success: no issues",
    "ok ",
];
/// A shell, an interpreter or a build tool gives up with these words.
#[rustfmt::skip]
const FATAL_PHRASES: &[&str] = &[
    ": command not found", ": No module named ", ": not found", "command not found: ",
    "error: could not compile", "error: test failed", "is not recognized as", "make: *** ",
];
/// An error that has one of these, in lower case, is about the machine and not about the code.
#[rustfmt::skip]
const SET_UP_PHRASES: &[&str] = &[
    "cannot find module", "connection refused", "externally-managed", "importerror",
    "improperlyconfigured", "invalid syntax", "is not recognized as", "missing script",
    "no module named", "no such file", "not found", "not installed", "permission denied",
    "requires a different python", "unrecognized arguments",
];
/// A fatal line counts among this many at the end.
const LAST_LINES: usize = 3;

/// What the summaries of a run say together.
pub struct Verdict {
    pub has_failures: bool,
}

/// `None` if no summary tells of anything that passed or failed.
pub fn verdict(output: &str) -> Option<Verdict> {
    let mut has_passes = false;
    for line in summaries(output) {
        let line = line.trim_start_matches("[INFO] ");
        let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if starts(BAD_STARTS) || counts_any(line, BAD_COUNTS) {
            return Some(Verdict { has_failures: true });
        }
        has_passes |= starts(GOOD_STARTS) || counts_any(line, GOOD_COUNTS);
    }
    // unittest says `OK` of no tests, too.
    let ran_none = last_lines(output).any(|line| line.starts_with("Ran 0 tests"));
    (has_passes && !ran_none).then_some(Verdict {
        has_failures: false,
    })
}

/// Whether the line gives one of these `words` a count above 0, as `2 failed` and `Failures: 2` do.
fn counts_any(line: &str, words: &[&str]) -> bool {
    let lower = line.to_lowercase();
    let tokens: Vec<_> = lower
        .split_whitespace()
        .map(|word| word.trim_matches([',', '.', ';', '(', ')']))
        .collect();
    let is_positive = |token: &str| token.parse::<u32>().is_ok_and(|count| count > 0);
    let is_tap = matches!(tokens[..], ["#" | "ℹ", _, _]);
    tokens
        .windows(2)
        .any(|pair| match pair[0].strip_suffix(':') {
            Some(label) => words.contains(&label) && is_positive(pair[1]),
            None if is_tap => words.contains(&pair[0]) && is_positive(pair[1]),
            None => is_positive(pair[0]) && words.contains(&pair[1]),
        })
}

/// Whether the output ends as that of a program which gave up.
pub fn ends_in_error(output: &str) -> bool {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty());
    let last: Vec<_> = lines.take(LAST_LINES).map(without_colours).collect();
    let is_fatal = |line: &String| {
        let says_it_fails = line.trim_start_matches([' ', '[']).starts_with("FAIL");
        says_it_fails || FATAL_PHRASES.iter().any(|phrase| line.contains(phrase))
    };
    let has_traceback = output.contains("Traceback (most recent call last)");
    last.iter().any(is_fatal)
        || (has_traceback && last.first().is_some_and(|line| is_exception(line)))
}

/// Whether an error says that something is missing or is the wrong version.
pub fn is_for_want_of_set_up(error: &str) -> bool {
    let cause = error.lines().next().unwrap_or_default().to_lowercase();
    !cause.contains("assert") && SET_UP_PHRASES.iter().any(|phrase| cause.contains(phrase))
}

/// Whether the line ended at its `cd`, so that the command after it never ran.
pub fn is_of_cd(error: &str) -> bool {
    error.contains("cd:") || error.contains("can't cd") || error.contains("Set-Location")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_summary_is_read() {
        for (output, has_failures) in [
            ("== 10 failed, 2 passed in 0.2s ==", Some(true)),
            ("3 passed, 1 xfailed in 0.2s", Some(false)),
            (
                "test result: FAILED. 1 passed; 1 failed\ntest result: ok. 2 passed; 0 failed",
                Some(true),
            ),
            ("test result: ok. 0 passed; 0 failed", None),
            ("Ran 4 tests in 0.1s\n\nOK (skipped=1)", Some(false)),
            ("Ran 0 tests in 0.0s\n\nOK", None),
            ("FAILED (errors=1)", Some(true)),
            ("ok  \tshop\t0.1s\nFAIL\tcart\t0.1s", Some(true)),
            ("Tests: 1 failed, 4 passed, 5 total", Some(true)),
            (
                "[INFO] Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS",
                Some(false),
            ),
            ("Passed!  - Failed: 0, Passed: 5, Skipped: 0", Some(false)),
            ("# pass 3\n# fail 1", Some(true)),
            ("Found 4 tests", None),
        ] {
            let read = verdict(output).map(|verdict| verdict.has_failures);
            assert_eq!(read, has_failures, "{output}");
        }
    }
}
