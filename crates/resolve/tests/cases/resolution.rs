//! Runs the cases in `fixtures/resolution` and `fixtures/languages`.

use crate::case::{Case, EdgeSpeller, Entry, check_folder};
use crate::project::Project;
use foreword_grammars::STACK_BYTES;
use foreword_grammars::family::Source;
use foreword_graph::Origin;
use foreword_graph::links::FileLinks;
use std::collections::BTreeSet;

#[test]
fn python() {
    check_folder("resolution/python", mismatches);
}

#[test]
fn rust() {
    check_folder("resolution/rust", mismatches);
}

#[test]
fn typescript() {
    check_folder("resolution/typescript", mismatches);
}

#[test]
fn go() {
    check_folder("resolution/go", mismatches);
}

#[test]
fn java() {
    check_folder("resolution/java", mismatches);
}

#[test]
fn csharp() {
    check_folder("resolution/csharp", mismatches);
}

#[test]
fn other_languages() {
    check_folder("languages", mismatches);
}

#[test]
fn a_missing_and_an_extra_edge_both_fail() {
    let case = Case::parse("--- a.py\ndef f(): pass\ndef g(): pass\nf()  # → g\n");
    assert_eq!(
        mismatches(&case),
        ["a.py:3: missing `g`", "a.py:3: unexpected `f`"]
    );
}

#[test]
fn an_extra_use_fails() {
    let typed = Case::parse("--- a.py\ndef f(): pass\nf()  # → f\nhandlers = [f]\n");
    assert_eq!(mismatches(&typed), ["a.py:3: unexpected `uses f`"]);

    let query_based =
        Case::parse("--- a.kt\nclass T\nfun f(t: T?) {}\nfun g() { f(null) } // → f\n");
    assert_eq!(mismatches(&query_based), ["a.kt:2: unexpected `uses T`"]);
}

#[test]
fn a_known_gap_fails_once_it_is_closed() {
    let case =
        Case::parse("--- a.py\ndef f(): pass\nf()  # → f (known gap)\ng()  # → f (known gap)\n");
    assert_eq!(mismatches(&case), ["a.py:3: missing `f`"]);
}

#[test]
fn a_syntax_error_fails() {
    let case = Case::parse("--- a.py\ndef f(): pass\nf()  # → f\n--- b.py\ndef g(:\n");
    let mismatches = mismatches(&case);
    assert!(
        matches!(&mismatches[..], [only] if only.starts_with("b.py:0: unexpected")),
        "{mismatches:?}"
    );
}

#[test]
fn cycles_and_deep_nesting_end() {
    let cycle_of_classes: String = (0..3000)
        .map(|index| format!("class C{index}(C{}): pass\n", (index + 1) % 3000))
        .collect();
    // Each level gets a line of its own, so that the file does not count as minified.
    let nested = |open: &str, close: &str| {
        format!(
            "{}x{}",
            format!("{open}\n").repeat(5000),
            close.repeat(5000)
        )
    };
    let calls = nested("f(", ")");
    let macros = nested("m!(g(", "))");
    let blocks = nested("{", "}");
    let closures = nested("(() => ", ")");
    let case = Case::parse(&format!(
        "--- a.py
{cycle_of_classes}C0().m()
v = {calls}
--- a.rs
type A<T> = B<A<T>>; type B<T> = A<B<T>>; fn f(a: A<u8>) {{ a.m(); {macros} }}
--- b.rs
fn f() {{ {blocks} }}
--- a.ts
type A<T> = A<A<T>> | A<T[]>; declare const a: A<1>; a.m(); {closures}"
    ));

    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let found = thread
        .spawn(move || entries(&case))
        .unwrap()
        .join()
        .unwrap();
    assert!(found.contains(&Entry::new("a.py", 3000, "extends C0")));
}

fn mismatches(case: &Case) -> Vec<String> {
    case.mismatches(&entries(case))
}

/// All that resolution finds in a case.
fn entries(case: &Case) -> BTreeSet<Entry> {
    let project = Project::extract(case);
    let sources = project.sources();

    let mut speller = EdgeSpeller::default();
    for source in &sources {
        for (_, def) in source.facts.symbols().chain(source.facts.fields()) {
            speller.add_symbol(source.path, source.facts.text(def.qualified));
        }
    }

    let mut entries = BTreeSet::new();
    let lists_fields = is_about_fields(case);
    for (source, mut links) in sources.iter().zip(project.resolve()) {
        if !lists_fields {
            links.edges.retain(|edge| {
                !edge.kind.is_access() && !source.facts.def(edge.source).kind.is_field()
            });
            links.untyped_accesses.clear();
        }
        entries.extend(entries_of_file(source, &links, &sources, &speller));
    }
    entries
}

/// Whether it lists any read or write, and so must list all.
fn is_about_fields(case: &Case) -> bool {
    let mut texts = case.files.iter().map(|(_, text)| text);
    texts.any(|text| text.contains("→ reads ") || text.contains("→ writes "))
}

fn entries_of_file(
    source: &Source,
    links: &FileLinks,
    sources: &[Source],
    speller: &EdgeSpeller,
) -> Vec<Entry> {
    let facts = source.facts;
    let mut entries = Vec::new();
    let mut add = |line, text: &str| entries.push(Entry::new(source.path, line, text));

    // No case can list an entry for line 0, so a file that does not parse always fails.
    if let Some(problem) = facts.summary.problem.get() {
        add(0, facts.text(problem));
    }

    for edge in &links.edges {
        let line = match edge.reference.get() {
            Some(reference) => facts.refs[reference.index()].line,
            None => facts.def(edge.source).name_line,
        };
        let target = &sources[edge.file.index()];
        let name = target.facts.text(target.facts.def(edge.target).qualified);
        if let Some(text) = speller.spell(edge.kind, target.path, name) {
            add(line, &text);
        }
    }

    for (import, located) in facts.imports.iter().zip(&links.imports) {
        let destination = match (located.origin, located.file.get()) {
            (Origin::Internal, Some(file)) => sources[file.index()].path,
            (origin, _) => origin.into(),
        };
        add(import.line, &format!("from {destination}"));
    }

    for reference in &links.untyped_accesses {
        let access = facts.refs[reference.index()];
        let name = facts.text(facts.last_name(access.expr));
        add(access.line, &format!("unresolved {name}"));
    }

    for reference in &links.unresolved {
        let call = facts.refs[reference.index()];
        add(
            call.line,
            &format!("unresolved {}", facts.text(facts.last_name(call.expr))),
        );
    }
    entries
}
