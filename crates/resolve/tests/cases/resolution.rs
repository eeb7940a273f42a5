//! Runs the cases in `fixtures/resolution`, whose `README.md` gives their form.

use crate::{Files, check_folder, files_of, resolved};
use foreword_grammars::STACK_BYTES;
use foreword_grammars::family::Source;
use foreword_graph::facts::DefId;
use foreword_graph::links::FileLinks;
use foreword_graph::{EdgeKind, FileId, Origin};
use std::collections::BTreeSet;

const ARROW: &str = "→";

#[test]
fn python() {
    check_folder("resolution/python", faults);
}

#[test]
fn rust() {
    check_folder("resolution/rust", faults);
}

#[test]
fn typescript() {
    check_folder("resolution/typescript", faults);
}

#[test]
fn a_missing_and_an_extra_edge_both_fail() {
    let case = "--- a.py\ndef f(): pass\ndef g(): pass\nf()  # → g\n";
    assert_eq!(
        faults(&files_of(case)),
        "a.py:3: missing `g`\na.py:3: unexpected `f`\n"
    );
}

#[test]
fn cycles_and_deep_nesting_end() {
    let chain: String = (0..3000)
        .map(|n| format!("class C{n}(C{}): pass\n", (n + 1) % 3000))
        .collect();
    let nested = |open: &str, close: &str| {
        format!("{}x{}", open.repeat(5000), close.repeat(5000)).replace(open, &format!("{open}\n"))
    };
    let files = [
        (
            "a.py",
            format!("{chain}C0().m()\nv = {}", nested("f(", ")")),
        ),
        (
            "a.rs",
            format!(
                "type A<T> = B<A<T>>; type B<T> = A<B<T>>; fn f(a: A<u8>) {{ a.m(); {} }}",
                nested("m!(g(", "))")
            ),
        ),
        ("b.rs", format!("fn f() {{ {} }}", nested("{", "}"))),
        (
            "a.ts",
            format!(
                "type A<T> = A<A<T>> | A<T[]>; declare const a: A<1>; a.m(); {}",
                nested("(() => ", ")")
            ),
        ),
    ];
    let run = move || resolved(&files.into_iter().collect(), edges);
    let found = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
    assert!(found.contains(&("a.py".to_owned(), 3000, "extends C0".to_owned())));
}

type Edges = BTreeSet<(String, u32, String)>;

fn faults(files: &Files) -> String {
    let mut expected = Edges::new();
    for (path, text) in files {
        for (line, code) in (1..).zip(text.lines()) {
            let listed = code
                .split_once(ARROW)
                .into_iter()
                .flat_map(|(_, list)| list.split(", "));
            expected.extend(listed.map(|edge| (path.to_string(), line, edge.trim().to_owned())));
        }
    }
    assert!(!expected.is_empty(), "a case expects nothing");
    let found = resolved(files, edges);
    let is_optional = |edge: &str| {
        ["uses ", "from ", "unresolved "]
            .iter()
            .any(|word| edge.starts_with(word))
    };
    let missing = expected.difference(&found).map(|edge| (edge, "missing"));
    let extra = found
        .difference(&expected)
        .filter(|edge| !is_optional(&edge.2))
        .map(|edge| (edge, "unexpected"));
    missing
        .chain(extra)
        .map(|((path, line, edge), fault)| format!("{path}:{line}: {fault} `{edge}`\n"))
        .collect()
}

fn edges(sources: &[Source], links: Vec<FileLinks>) -> Edges {
    let name = |file: FileId, def: DefId| {
        let Source { path, facts, .. } = sources[file.index()];
        let name = facts.text(facts.def(def).qualified);
        let has_it = |other: &&Source| {
            other
                .facts
                .symbols()
                .any(|(_, def)| other.facts.text(def.qualified) == name)
        };
        if sources.iter().filter(has_it).count() > 1 {
            format!("{path}:{name}")
        } else {
            name.to_owned()
        }
    };
    let mut found = Edges::new();
    for (Source { path, facts, .. }, links) in sources.iter().zip(links) {
        let mut add = |line, edge| _ = found.insert((path.to_string(), line, edge));
        if facts.summary.problem.get().is_some() {
            add(0, facts.text(facts.summary.problem).to_owned());
        }
        for link in links.edges {
            let word = match link.kind {
                EdgeKind::Imports | EdgeKind::Attaches => continue,
                EdgeKind::Calls => String::new(),
                EdgeKind::Instantiates => "new ".to_owned(),
                kind => format!("{} ", <&str>::from(kind)),
            };
            let line = link
                .reference
                .get()
                .map_or(facts.def(link.source).name_line, |id| {
                    facts.refs[id.index()].line
                });
            add(line, word + &name(link.file, link.target));
        }
        for (import, located) in facts.imports.iter().zip(links.imports) {
            let file = located
                .file
                .get()
                .filter(|_| located.origin == Origin::Internal);
            add(
                import.line,
                format!(
                    "from {}",
                    file.map_or(located.origin.into(), |file| sources[file.index()].path)
                ),
            );
        }
        for call in links.unresolved.iter().map(|id| facts.refs[id.index()]) {
            add(
                call.line,
                format!("unresolved {}", facts.text(facts.last_name(call.expr))),
            );
        }
    }
    found
}
