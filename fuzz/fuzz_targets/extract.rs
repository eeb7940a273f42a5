//! The first line names a file, and the rest is its content.
#![no_main]

use foreword_grammars::{Language, extract};
use foreword_graph::map::{Outline, View};
use std::collections::HashSet;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(end) = input.iter().position(|&byte| byte == b'\n') else {
        return;
    };
    let Some(language) = str::from_utf8(&input[..end])
        .ok()
        .and_then(Language::of_mapped)
    else {
        return;
    };
    let facts = extract(language, &input[end + 1..]);
    let (facts, mut keys) = (facts.view(), HashSet::new());
    for (_, def) in facts.symbols() {
        let lines = [1, def.first_line, def.name_line, def.last_line];
        assert!(
            lines.is_sorted() && def.last_line <= facts.summary.lines.max(1),
            "{def:?}"
        );
        assert!(
            keys.insert(facts.text(def.qualified)),
            "{}",
            facts.text(def.qualified)
        );
    }
    assert!(
        facts
            .refs
            .iter()
            .all(|it| facts.def(it.owner).kind.is_symbol())
    );
    let view = View {
        lines: Some(2..=9),
        budget: Some(200),
        ..View::default()
    };
    assert!(Outline::of_parsed("file", facts, None).render(&view).len() <= 200);
});
