//! Each term of a vocabulary has a label.
#![no_main]

use foreword_memory::{Redactor, parse_vocabulary};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for term in parse_vocabulary(text, "terms", &Redactor::default()).unwrap_or_default() {
        assert!(
            term.concept
                .is_some_and(|it| (1..=32).contains(&it.labels.len()))
        );
    }
});
