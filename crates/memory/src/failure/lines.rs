//! Classifies single lines of the output of compilers, test runners and shells.

// The phrases of these lists are in lower case.
const SUCCESS_PHRASES: &[&str] = &["0 failed", "0 errors"];
const SUMMARY_PHRASES: &[&str] = &[
    "could not compile",
    "test failed, to rerun",
    "aborting due to",
    "a complete log",
];
const DIAGNOSTIC_PHRASES: &[&str] = &[
    "error:",
    "error[",
    "error ts",
    "fatal:",
    "panicked at",
    "panic:",
    "undefined:",
];
const SYMPTOM_PHRASES: &[&str] = &[
    "not found",
    "no such file",
    "denied",
    "refused",
    "cannot find",
    "err!",
    "npm error",
    "segmentation fault",
];
const ASSERTION_STARTS: &[&str] = &["assert ", "assert.", "assert_", "assertion ", "assertion:"];
const EXIT_STATUS_PREFIXES: &[&str] = &[
    "exit code",
    "exit status",
    "process exited",
    "command failed with exit",
    "command exited",
];

/// What test runners print before the name of a test that failed.
const FAILED_TEST_PREFIXES: &[&str] = &["FAILED ", "FAIL: ", "FAIL ", "--- FAIL: ", "✕ ", "× "];

/// How much a line says about the cause of a failure, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// It says that something failed, but not why.
    Summary,
    /// `bash: pnpm: command not found`
    Symptom,
    /// `error[E0308]: mismatched types`
    Diagnostic,
    /// An exception or a failed assertion.
    Exception,
}

pub fn evidence(line: &str) -> Evidence {
    let lower = line.to_lowercase();
    let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let starts_count = |at: usize| !lower[..at].ends_with(|before: char| before.is_ascii_digit());
    let has_no_failures = SUCCESS_PHRASES
        .iter()
        .any(|phrase| lower.match_indices(phrase).any(|(at, _)| starts_count(at)));
    let reports_success =
        (has_no_failures && !lower.contains("failed.")) || line.ends_with(" ... ok");

    if is_exit_status(line) || reports_success {
        Evidence::None
    } else if has_any(SUMMARY_PHRASES) {
        Evidence::Summary
    } else if is_exception(line)
        || ASSERTION_STARTS
            .iter()
            .any(|start| lower.starts_with(start))
    {
        Evidence::Exception
    } else if has_any(DIAGNOSTIC_PHRASES) {
        Evidence::Diagnostic
    } else if has_any(SYMPTOM_PHRASES) {
        Evidence::Symptom
    } else if failed_test(line).is_some() || lower.contains(" failed") {
        Evidence::Summary
    } else {
        Evidence::None
    }
}

/// `KeyError: 'a'` or `shop.errors.StockException`.
pub fn is_exception(line: &str) -> bool {
    let name = line.split([':', '[']).next().unwrap_or_default().trim_end();
    !name.contains([' ', '('])
        && (name.ends_with("Error") || name.ends_with("Exception"))
        && !is_exit_status(line)
}

pub fn is_exit_status(line: &str) -> bool {
    let lower = line.trim_start_matches("Error: ").to_lowercase();
    EXIT_STATUS_PREFIXES
        .iter()
        .any(|prefix| lower.starts_with(prefix))
}

/// The name of the test, if the line reports one that failed.
pub fn failed_test(line: &str) -> Option<&str> {
    let report = FAILED_TEST_PREFIXES
        .iter()
        .find_map(|prefix| line.strip_prefix(prefix))
        .or_else(|| line.strip_prefix("test ")?.strip_suffix(" ... FAILED"))?;

    // A reason or a duration may follow the name.
    let name = report.split(" - ").next()?.split(" (").next()?.trim();
    if name.is_empty() || name.starts_with('(') {
        return None;
    }
    Some(name)
}
