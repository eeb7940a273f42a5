//! Picks from a command's output the line that states the error.

use super::lines::{Evidence, evidence, failed_test, is_exception, is_exit_status};
use crate::text::{one_line, without_colours};
use std::cmp::Reverse;

/// The size of each line of the result.
const LINE_BYTES: usize = 200;
const LINE_BYTES_READ: usize = 4 * LINE_BYTES;
/// This many lines are read at each end of the output, where the causes of a failure stand.
const LINES_READ: usize = 400;

/// The line that says most about the failure, and on a second line the test that failed. `None` if
/// no line looks like an error.
pub fn error_in(output: &str) -> Option<String> {
    let mut lines: Vec<_> = telling_lines(output).collect();
    if lines.len() > 2 * LINES_READ {
        lines.drain(LINES_READ..lines.len() - LINES_READ);
    }

    let best = line_of_cause(output, &lines)?;
    if evidence(&lines[best]) == Evidence::None {
        return None;
    }
    let mut cause = lines[best].clone();
    if cause.ends_with(':')
        && let Some(next) = lines.get(best + 1)
    {
        cause = format!("{cause} {next}");
    }

    let mut error = one_line(&cause, LINE_BYTES);
    if let Some(test) = lines.iter().find_map(|line| failed_test(line))
        && !cause.contains(test)
    {
        error.push('\n');
        error.push_str(&one_line(test, LINE_BYTES));
    }
    Some(error)
}

/// Like [`error_in`], for a command that is known to have failed. If no line looks like an error,
/// this gives the last one that is not an exit status.
pub fn error_of_failure(output: &str) -> String {
    if let Some(error) = error_in(output) {
        return error;
    }
    let last = telling_lines(output)
        .filter(|line| !is_exit_status(line))
        .last();
    one_line(&last.unwrap_or_default(), LINE_BYTES)
}

/// The lines, tidied, without the blank ones and without a traceback that Python prints as it
/// starts, and then ignores.
fn telling_lines(output: &str) -> impl Iterator<Item = String> {
    let mut is_ignored = false;
    output.lines().map(tidy).filter(move |line| {
        is_ignored |= line.starts_with("Error processing line") && line.ends_with(".pth:");
        let tells = !is_ignored && !line.is_empty();
        is_ignored &= line != "Remainder of file ignored";
        tells
    })
}

/// Python prints the cause last, and compilers print it first.
fn line_of_cause(output: &str, lines: &[String]) -> Option<usize> {
    if output.contains("Traceback (most recent call last)")
        && let Some(last_exception) = lines.iter().rposition(|line| is_exception(line))
    {
        return Some(last_exception);
    }
    // Of equal lines, `min_by_key` takes the first.
    (0..lines.len()).min_by_key(|&index| Reverse(evidence(&lines[index])))
}

/// The start of a line, without colours and without pytest's `E` mark.
fn tidy(line: &str) -> String {
    let plain = without_colours(&line[..line.floor_char_boundary(LINE_BYTES_READ)]);
    plain
        .strip_prefix("E  ")
        .unwrap_or(&plain)
        .trim()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_picked_from_each_tools_output() {
        for (output, error) in [
            (
                "Exit code 1\n    raise KeyError(name)\n\u{1b}[31mE   KeyError: 'sku'\u{1b}[0m\n\
                 FAILED tests/a.py::test_x - KeyError: 'sku'\n1 failed in 0.2s",
                "KeyError: 'sku'\ntests/a.py::test_x",
            ),
            (
                "Traceback (most recent call last):\nOSError: a\nValueError: b",
                "ValueError: b",
            ),
            (
                "error[E0308]: mismatched types\n --> a.rs:1:2\nerror: could not compile `a`",
                "error[E0308]: mismatched types",
            ),
            (
                "thread 'a' panicked at a.rs:3:5:\nno stock\nerror: test failed, to rerun pass",
                "thread 'a' panicked at a.rs:3:5: no stock",
            ),
            (
                "Exit code 127\nbash: pnpm: command not found",
                "bash: pnpm: command not found",
            ),
            ("Exit code 3\nsomething odd", "something odd"),
        ] {
            assert_eq!(error_of_failure(output), error);
        }
        assert_eq!(error_in("test result: ok. 3 passed; 0 failed"), None);
    }
}
