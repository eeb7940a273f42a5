//! Finds what went wrong in a command's output, and knows the same error again.

use crate::text::{one_line, without_colours};
use foreword_base::hash::hash;

const LINE_BYTES: usize = 200;
/// The causes of a failure stand at its start or its end.
const LINES_READ: usize = 400;

/// The line that says most about the failure, and on a second line the test that failed.
pub fn error_in(output: &str) -> Option<String> {
    let lines: Vec<_> = output
        .lines()
        .map(tidy)
        .filter(|line| !line.is_empty())
        .collect();
    let (head, rest) = lines.split_at(lines.len().min(LINES_READ));
    let lines: Vec<_> = head
        .iter()
        .chain(&rest[rest.len().saturating_sub(LINES_READ)..])
        .collect();
    let best = (0..lines.len())
        .rev()
        .max_by_key(|&at| telling(lines[at]))?;
    // Python prints the cause last, and compilers print it first.
    let best = match output.contains("Traceback (most recent call last)") {
        true => lines
            .iter()
            .rposition(|line| is_exception(line))
            .unwrap_or(best),
        false => best,
    };
    if telling(lines[best]) == 0 {
        return None;
    }
    let mut error = lines[best].to_string();
    if let Some(next) = lines.get(best + 1).filter(|_| error.ends_with(':')) {
        error = format!("{error} {next}");
    }
    let test = lines
        .iter()
        .find_map(|line| failed_test(line))
        .filter(|test| !error.contains(test));
    let test = test.map(|test| format!("\n{}", one_line(test, LINE_BYTES)));
    Some(one_line(&error, LINE_BYTES) + &test.unwrap_or_default())
}

/// Like [`error_in`], for a command that is known to have failed.
pub fn error_of_failure(output: &str) -> String {
    let last = || {
        output
            .lines()
            .map(tidy)
            .rfind(|line| !line.is_empty() && !is_status(line))
    };
    error_in(output)
        .or_else(|| Some(one_line(&last()?, LINE_BYTES)))
        .unwrap_or_default()
}

/// The same for the same error, whatever its line numbers, addresses and timings.
pub fn signature(error: &str, command: &str) -> u64 {
    let (cause, test) = error.split_once('\n').unwrap_or((error, ""));
    let lower = cause.to_lowercase();
    // Many faults end in a failed assertion or in one short word, so these need their setting.
    let is_vague = lower.contains("assert") || cause.split(' ').count() < 2 || telling(cause) < 2;
    let setting = if !is_vague {
        ""
    } else if test.is_empty() {
        command
    } else {
        test
    };
    let words = cause.split(' ').chain(setting.split(' '));
    let mut before = "";
    let steady = words.map(|word| steady(word, std::mem::replace(&mut before, word)));
    hash(&steady.collect::<Vec<_>>().join(" "))
}

/// The word without what differs from run to run.
fn steady(word: &str, before: &str) -> String {
    let word = word
        .rsplit(['/', '\\'])
        .next()
        .filter(|_| word.contains("tmp") || word.starts_with('/'))
        .unwrap_or(word);
    let core = word.trim_matches(|it: char| !it.is_alphanumeric());
    let number = core.trim_end_matches(['m', 's']);
    let is_timing = number.len() < core.len() && number.parse::<f64>().is_ok();
    let is_position = word.contains(':') && word.contains(['.', 'T']) || word.contains('(');
    let is_counter = matches!(before, "line" | "column" | "pid" | "process");
    match () {
        _ if core.starts_with("0x") => String::new(),
        _ if is_timing || is_position || is_counter => {
            word.replace(|it: char| it.is_ascii_digit() || it == '.', "")
        }
        _ => word.to_owned(),
    }
}

/// Without colours, and without pytest's mark.
fn tidy(line: &str) -> String {
    let plain = without_colours(&line[..line.floor_char_boundary(4 * LINE_BYTES)]);
    plain
        .strip_prefix("E  ")
        .unwrap_or(&plain)
        .trim()
        .to_owned()
}

fn telling(line: &str) -> u8 {
    let lower = line.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let is_summary = has(&[
        "could not compile",
        "test failed, to rerun",
        "aborting due to",
        "a complete log",
    ]);
    match () {
        _ if is_status(line) || has(&["0 failed", "0 errors"]) && !has(&["failed."]) => 0,
        _ if is_summary => 1,
        _ if is_exception(line) || lower.starts_with("assert") => 4,
        _ if has(&[
            "error:",
            "error[",
            "error ts",
            "fatal:",
            "panicked at",
            "panic:",
            "undefined:",
        ]) =>
        {
            3
        }
        _ if has(&[
            "not found",
            "no such file",
            "denied",
            "refused",
            "cannot find",
            "err!",
            "npm error",
            "segmentation fault",
        ]) =>
        {
            2
        }
        _ if failed_test(line).is_some() || has(&[" failed"]) => 1,
        _ => 0,
    }
}

/// `KeyError: 'a'` or `shop.errors.StockException`.
fn is_exception(line: &str) -> bool {
    let name = line.split([':', '[']).next().unwrap_or_default().trim_end();
    !name.contains([' ', '('])
        && (name.ends_with("Error") || name.ends_with("Exception"))
        && !is_status(line)
}

fn is_status(line: &str) -> bool {
    let line = line.trim_start_matches("Error: ").to_lowercase();
    [
        "exit code",
        "exit status",
        "process exited",
        "command failed with exit",
        "command exited",
    ]
    .iter()
    .any(|start| line.starts_with(start))
}

fn failed_test(line: &str) -> Option<&str> {
    let starts = ["FAILED ", "FAIL: ", "FAIL ", "--- FAIL: ", "✕ ", "× "];
    let named = starts.iter().find_map(|start| line.strip_prefix(start));
    let name = named.or_else(|| line.strip_prefix("test ")?.strip_suffix(" ... FAILED"))?;
    let name = name.split(" - ").next()?.split(" (").next()?.trim();
    (!name.is_empty() && !name.starts_with('(')).then_some(name)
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

    #[test]
    fn only_what_varies_between_runs_is_ignored() {
        let same = |a: &str, b: &str| signature(a, "make") == signature(b, "make");
        assert!(same(
            "a.ts(3,7): error TS2304: no 'x'",
            "a.ts(14,2): error TS2304: no 'x'"
        ));
        assert!(same(
            "OSError: <A at 0x7f01> after 3.1s",
            "OSError: <A at 0x7fe2> after 12s"
        ));
        assert!(same("KeyError: 'a'\ntest_one", "KeyError: 'a'\ntest_two"));
        assert!(!same("KeyError: 'a'", "KeyError: 'b'"));
        assert!(!same("HTTPError: 404", "HTTPError: 500"));
        assert!(!same("assert 1 == 2\ntest_one", "assert 1 == 2\ntest_two"));
        assert_ne!(signature("", "make a"), signature("", "make b"));
    }
}
