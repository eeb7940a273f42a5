//! Each term of a vocabulary has at least one label, and no more than the limit.
#![no_main]

use foreword_memory::{Redactor, parse_vocabulary};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for term in parse_vocabulary(text, "terms", &Redactor::default()).unwrap_or_default() {
        let concept = term.concept.expect("a term has a concept");
        assert!((1..=32).contains(&concept.labels.len()));
    }
});
