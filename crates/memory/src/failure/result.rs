//! Picks from a command's output the few lines that say how it went.

use super::lines::{Evidence, evidence};
use crate::text::{one_line, without_colours};

const LINE_BYTES: usize = 200;
/// This many lines are read at each end of the output.
const LINES_READ: usize = 400;
const MAX_ERROR_LINES: usize = 6;
const MAX_SUMMARY_LINES: usize = 3;

/// What test runners, compilers and linters count, in lower case.
#[rustfmt::skip]
const COUNTED: &[&str] = &[
    "error", "errors", "example", "examples", "fail", "failed", "failing", "failure", "failures",
    "pass", "passed", "passing", "problem", "problems", "skipped", "test", "tests", "xfailed",
];
/// The same, where the count follows.
const LABELS: [&str; 4] = ["errors:", "failed:", "failures:", "passed:"];
/// How the summaries start that have no count.
#[rustfmt::skip]
const VERDICTS: &[&str] = &[
    "All checks passed", "BUILD FAIL", "BUILD SUCCESS", "Build FAILED", "Build succeeded", "FAIL\t",
    "FAILED (", "OK (", "Success: no issues", "no tests ran", "ok  \t",
];
/// The summaries of one word.
const BARE_VERDICTS: [&str; 3] = ["FAIL", "OK", "PASS"];

/// The last lines in which a test runner, a compiler or a linter sums its run up.
pub fn summary_lines(output: &str) -> Vec<String> {
    let mut lines: Vec<_> = summaries(output).take(MAX_SUMMARY_LINES).collect();
    lines.reverse();
    lines
        .iter()
        .map(|line| one_line(line, LINE_BYTES))
        .collect()
}

/// The last first.
pub(super) fn summaries(output: &str) -> impl Iterator<Item = String> {
    last_lines(output).filter(|line| is_summary(line))
}

/// The last first, and tidied.
pub(super) fn last_lines(output: &str) -> impl Iterator<Item = String> {
    output.lines().rev().take(LINES_READ).filter_map(tidy)
}

/// The lines that say most about what went wrong, in their order and each once.
pub fn error_lines(output: &str) -> Vec<String> {
    let mut all: Vec<_> = output.lines().collect();
    if all.len() > 2 * LINES_READ {
        all.drain(LINES_READ..all.len() - LINES_READ);
    }

    let mut errors = Vec::<(Evidence, String)>::new();
    for line in all {
        let line = without_colours(&line[..line.floor_char_boundary(4 * LINE_BYTES)]);
        // pytest marks the lines of an error with `E`.
        let line = one_line(line.strip_prefix("E  ").unwrap_or(&line), LINE_BYTES);
        let weight = evidence(&line);
        if weight == Evidence::None || errors.iter().any(|(_, known)| *known == line) {
            continue;
        }
        errors.push((weight, line));
        if errors.len() > MAX_ERROR_LINES {
            // Of equal lines, the last one goes.
            let weakest = (0..errors.len()).rev().min_by_key(|&at| errors[at].0);
            errors.remove(weakest.unwrap_or_default());
        }
    }
    errors.into_iter().map(|(_, line)| line).collect()
}

/// The line without its colours and the rules around it. A long line is no summary.
fn tidy(line: &str) -> Option<String> {
    if line.len() > 4 * LINE_BYTES {
        return None;
    }
    let plain = without_colours(line);
    let bare = plain.trim_matches([' ', '=', '\r']);
    (bare.len() <= LINE_BYTES).then(|| bare.to_owned())
}

fn is_summary(line: &str) -> bool {
    let verdict = line.trim_start_matches("[INFO] ");
    if BARE_VERDICTS.contains(&verdict) || VERDICTS.iter().any(|start| verdict.starts_with(start)) {
        return true;
    }

    let lower = line.to_lowercase();
    let words = lower.split_whitespace();
    let words: Vec<_> = words
        .map(|word| word.trim_matches([',', '.', ';', '(', ')']))
        .collect();
    // `3 passed`, the `Failures: 0` of JUnit and .NET, and the `# pass 3` of Node.js.
    let is_tap = words.len() == 3 && matches!(words[0], "#" | "ℹ");
    words.windows(2).any(|pair| {
        let is_labelled = LABELS.contains(&pair[0]) || (is_tap && COUNTED.contains(&pair[0]));
        (is_count(pair[0]) && COUNTED.contains(&pair[1])) || (is_labelled && is_count(pair[1]))
    })
}

fn is_count(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_summary_is_found_and_nothing_else() {
        for summary in [
            "1 failed, 2 passed in 0.20s",
            "test result: ok. 3 passed; 0 failed; 0 ignored",
            "Tests: 1 failed, 4 passed, 5 total",
            "Ran 4 tests in 0.001s",
            "FAILED (failures=1)",
            "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0",
            "Found 1 error.",
            "All checks passed!",
            "7 examples, 0 failures",
            "# pass 3",
            "PASS",
        ] {
            let output = format!("host = db\npass: 4711\nPASS=x\n==== {summary} ====\nbye");
            assert_eq!(summary_lines(&output), [summary]);
        }
        assert_eq!(summary_lines("ok  \tshop\t0.1s"), ["ok shop 0.1s"]);
    }

    #[test]
    fn the_strongest_error_lines_stay_in_their_order() {
        let failed: String = (0..9).map(|test| format!("FAILED test_{test}\n")).collect();
        let lines = error_lines(&format!(
            "x = 1\n{failed}E   KeyError: 'sku'\nKeyError: 'sku'"
        ));
        assert_eq!(lines.len(), MAX_ERROR_LINES);
        assert_eq!(lines[0], "FAILED test_0");
        assert_eq!(lines[MAX_ERROR_LINES - 1], "KeyError: 'sku'");
    }
}
