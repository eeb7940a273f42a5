//! Extracts and maps any bytes, and checks what every file's facts must hold.
//!
//! The first line of the input names a file, and the rest is its content.
#![no_main]

use foreword_grammars::{Language, extract};
use foreword_graph::facts::Facts;
use foreword_graph::map::{MapOptions, Outline};
use std::collections::HashSet;

const MAP_BUDGET: usize = 200;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((language, content)) = split_input(input) else {
        return;
    };
    let facts = extract(language, content);
    check_symbols(facts.view());
    check_references(facts.view());
    check_map(facts.view());
});

fn split_input(input: &[u8]) -> Option<(Language, &[u8])> {
    let line_end = input.iter().position(|&byte| byte == b'\n')?;
    let path = str::from_utf8(&input[..line_end]).ok()?;
    Some((Language::of_mapped(path)?, &input[line_end + 1..]))
}

/// Each symbol's lines are in order and inside the file, and its qualified name is unique.
fn check_symbols(facts: Facts) {
    let last_line = facts.summary.lines.max(1);
    let mut qualified_names = HashSet::new();
    for (_, def) in facts.symbols() {
        let lines = [1, def.first_line, def.name_line, def.last_line, last_line];
        assert!(lines.is_sorted(), "{def:?}");

        let qualified = facts.text(def.qualified);
        assert!(qualified_names.insert(qualified), "{qualified}");
    }
}

/// Each reference belongs to a symbol.
fn check_references(facts: Facts) {
    for reference in facts.refs {
        assert!(facts.def(reference.owner).kind.is_symbol());
    }
}

/// The file's map keeps to its budget.
fn check_map(facts: Facts) {
    let view = MapOptions {
        lines: Some(2..=9),
        budget: Some(MAP_BUDGET),
        ..MapOptions::default()
    };
    let map = Outline::of_parsed("file", facts, None).render(&view);
    assert!(map.len() <= MAP_BUDGET);
}
