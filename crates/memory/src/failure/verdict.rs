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
/// Go, Cargo and .NET sum up each package by itself.
const PART_STARTS: &[&str] = &["PASS", "Passed!", "ok ", "test result:"];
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Failed,
    Passed,
    /// Some packages or suites have passed, and the output may lack the others.
    PartsPassed,
    /// All tests were skipped, or there were none.
    NoneRan,
}

/// `None` if no summary tells of any tests or checks.
pub fn verdict(output: &str) -> Option<Verdict> {
    let mut verdict = None;
    for line in summaries(output) {
        let line = line.trim_start_matches("[INFO] ");
        let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if starts(BAD_STARTS) || counts_any(line, BAD_COUNTS) {
            return Some(Verdict::Failed);
        }
        let passes = starts(GOOD_STARTS) || counts_any(line, GOOD_COUNTS);
        if passes && !starts(PART_STARTS) {
            verdict = Some(Verdict::Passed);
        } else if passes && verdict != Some(Verdict::Passed) {
            verdict = Some(Verdict::PartsPassed);
        } else if counts_any(line, &["skipped"]) {
            verdict.get_or_insert(Verdict::NoneRan);
        }
    }
    // unittest says `OK` of no tests, too.
    if last_lines(output).any(|line| line.starts_with("Ran 0 tests")) {
        return Some(Verdict::NoneRan);
    }
    verdict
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
    use super::Verdict::*;
    use super::*;

    #[test]
    fn each_runners_summary_is_read() {
        for (output, expected) in [
            ("== 10 failed, 2 passed in 0.2s ==", Some(Failed)),
            ("3 passed, 1 xfailed in 0.2s", Some(Passed)),
            (
                "test result: FAILED. 1 passed; 1 failed\ntest result: ok. 2 passed; 0 failed",
                Some(Failed),
            ),
            ("test result: ok. 0 passed; 0 failed", None),
            ("Ran 4 tests in 0.1s\n\nOK (skipped=1)", Some(Passed)),
            ("Ran 0 tests in 0.0s\n\nOK", Some(NoneRan)),
            ("3 skipped in 0.1s", Some(NoneRan)),
            ("FAILED (errors=1)", Some(Failed)),
            ("ok  \tshop\t0.1s\nFAIL\tcart\t0.1s", Some(Failed)),
            ("Tests: 1 failed, 4 passed, 5 total", Some(Failed)),
            (
                "[INFO] Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS",
                Some(Passed),
            ),
            (
                "Passed!  - Failed: 0, Passed: 5, Skipped: 0",
                Some(PartsPassed),
            ),
            ("# pass 3\n# fail 1", Some(Failed)),
            ("Found 4 tests", None),
        ] {
            assert_eq!(verdict(output), expected, "{output}");
        }
    }
}
