//! Whatever text stands around a key, the key does not survive redaction.
#![no_main]

use foreword_memory::{
    Dataset, Outcome, Redactor, StagedImport, Stores, error_of_failure, gist_of,
};
use std::sync::LazyLock;

static REDACTOR: LazyLock<Redactor> = LazyLock::new(Redactor::default);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let secret = "Zq7".repeat(12);
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let redacted = REDACTOR.redact(&format!("{before} ghp_{secret} {after}"));
    assert!(
        !redacted.contains(&secret) || text.contains(&secret),
        "{redacted}"
    );

    // These read untrusted text too, and must not panic.
    error_of_failure(text);
    Outcome::of_command(before, Outcome::Passed, after);
    gist_of(text);
    let store = Stores::new(std::env::temp_dir()).store(Dataset::Global);
    let _ = StagedImport::read(text.as_bytes(), &store, &REDACTOR);
});
