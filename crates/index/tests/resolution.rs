//! Runs the cases in `fixtures/resolution`, whose `README.md` gives their form.

use foreword_grammars::{Language, STACK_BYTES, extract, is_manifest};
use foreword_graph::facts::DefId;
use foreword_graph::{EdgeKind, FileId, Origin};
use foreword_index::resolve::{Manifest, Program, Source};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

const ARROW: &str = "→";

#[test]
fn python() {
    check_folder("python");
}

#[test]
fn rust() {
    check_folder("rust");
}

#[test]
fn typescript() {
    check_folder("typescript");
}

#[test]
fn a_missing_and_an_extra_edge_both_fail() {
    let case = "--- a.py\ndef f(): pass\ndef g(): pass\nf()  # → g\n";
    assert_eq!(faults(case), "a.py:3: missing `g`\na.py:3: unexpected `f`\n");
}

#[test]
fn cycles_and_deep_nesting_end() {
    let chain: String =
        (0..3000).map(|n| format!("class C{n}(C{}): pass\n", (n + 1) % 3000)).collect();
    let nested = |open: &str, close: &str| {
        format!("{}x{}", open.repeat(5000), close.repeat(5000)).replace(open, &format!("{open}\n"))
    };
    let files = [
        ("a.py", format!("{chain}C0().m()\nv = {}", nested("f(", ")"))),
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
    let run = move || edges(&files.iter().map(|(path, text)| (*path, text.clone())).collect());
    let found =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap();
    assert!(found.contains(&("a.py".to_owned(), 3000, "extends C0".to_owned())));
}

fn check_folder(language: &str) {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/resolution").join(language);
    let mut report = String::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let case = std::fs::read_to_string(&path).unwrap();
        assert!(case.contains(ARROW), "{} expects nothing", path.display());
        for fault in faults(&case).lines() {
            writeln!(report, "{}: {fault}", path.file_name().unwrap().display()).unwrap();
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

type Edges = BTreeSet<(String, u32, String)>;

fn faults(case: &str) -> String {
    let (mut files, mut expected) = (BTreeMap::<&str, String>::new(), Edges::new());
    let mut path = "";
    for line in case.lines() {
        if let Some(next) = line.strip_prefix("--- ") {
            path = next;
            files.entry(path).or_default();
        } else if let Some(text) = files.get_mut(path) {
            writeln!(text, "{line}").unwrap();
            let listed = line.split_once(ARROW).into_iter().flat_map(|(_, list)| list.split(", "));
            expected.extend(listed.map(|edge| {
                (path.to_owned(), text.lines().count() as u32, edge.trim().to_owned())
            }));
        }
    }
    let found = edges(&files);
    let is_optional =
        |edge: &str| ["uses ", "from ", "unresolved "].iter().any(|word| edge.starts_with(word));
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

fn edges(files: &BTreeMap<&str, String>) -> Edges {
    let extracted: Vec<_> = (files.iter())
        .filter_map(|(&path, text)| {
            Language::of(path).map(|language| (path, language, extract(language, text.as_bytes())))
        })
        .collect();
    let sources: Vec<_> = extracted
        .iter()
        .map(|(path, language, facts)| Source { path, language: *language, facts: facts.view() })
        .collect();
    let manifests: Vec<_> = files
        .iter()
        .filter(|(path, _)| is_manifest(path))
        .map(|(path, text)| Manifest { path, text })
        .collect();
    let program = Program::new(&sources, &manifests);
    let name = |file: FileId, def: DefId| {
        let Source { path, facts, .. } = sources[file.index()];
        let name = facts.text(facts.def(def).qualified);
        let has_it = |other: &&Source| {
            other.facts.symbols().any(|(_, def)| other.facts.text(def.qualified) == name)
        };
        if sources.iter().filter(has_it).count() > 1 {
            format!("{path}:{name}")
        } else {
            name.to_owned()
        }
    };
    let mut found = Edges::new();
    for (index, Source { path, facts, .. }) in sources.iter().enumerate() {
        let links = program.resolve(FileId::at(index));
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
                .map_or(facts.def(link.source).name_line, |id| facts.refs[id.index()].line);
            add(line, word + &name(link.file, link.target));
        }
        for (import, located) in facts.imports.iter().zip(links.imports) {
            let file = located.file.get().filter(|_| located.origin == Origin::Internal);
            add(
                import.line,
                format!(
                    "from {}",
                    file.map_or(located.origin.into(), |file| sources[file.index()].path)
                ),
            );
        }
        for call in links.unresolved.iter().map(|id| facts.refs[id.index()]) {
            add(call.line, format!("unresolved {}", facts.text(facts.last_name(call.expr))));
        }
    }
    found
}
