//! Hashes an error so that it is recognised in a later run.

use super::lines::{Evidence, evidence};
use foreword_base::hash::hash;

/// The word after one of these is a number that differs from run to run.
const COUNTER_LABELS: &[&str] = &["line", "column", "pid", "process"];

/// Equal for the same error, whatever its line numbers, addresses and timings. `error` is a cause,
/// and perhaps on a second line the test that failed.
pub fn signature(error: &str, command: &str) -> u64 {
    let (cause, test) = error.split_once('\n').unwrap_or((error, ""));
    let context = if !is_vague(cause) {
        ""
    } else if test.is_empty() {
        command
    } else {
        test
    };

    let mut stable_words = Vec::new();
    let mut previous = "";
    for word in cause.split(' ').chain(context.split(' ')) {
        stable_words.push(stable_part(word, previous));
        previous = word;
    }
    hash(&stable_words.join(" "))
}

/// Many faults end in a failed assertion or in one short word, and differ only in their test or
/// command.
fn is_vague(cause: &str) -> bool {
    cause.to_lowercase().contains("assert")
        || !cause.contains(' ')
        || evidence(cause) < Evidence::Symptom
}

/// The word without what differs from run to run.
fn stable_part(word: &str, previous: &str) -> String {
    let word = without_varying_folders(word);
    let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    let is_address = bare.starts_with("0x");
    if is_address {
        return String::new();
    }

    let number = bare.trim_end_matches(['m', 's']);
    let is_duration = number.len() < bare.len() && number.parse::<f64>().is_ok();
    // `a.rs:3:5`, `2026-03-14T09:30` or `a.ts(3,7)`.
    let is_position = (word.contains(':') && word.contains(['.', 'T'])) || word.contains('(');
    if is_duration || is_position || COUNTER_LABELS.contains(&previous) {
        return word.replace(|letter: char| letter.is_ascii_digit() || letter == '.', "");
    }
    word.to_owned()
}

/// Leaves only the file name of an absolute or temporary path.
fn without_varying_folders(word: &str) -> &str {
    if word.contains("tmp") || word.starts_with('/') {
        return word.rsplit(['/', '\\']).next().unwrap_or(word);
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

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
