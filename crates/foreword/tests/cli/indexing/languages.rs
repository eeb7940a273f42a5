//! Runs the cases in `fixtures/languages`.
//!
//! A case holds several files, each after a line `--- PATH`. A line that ends in a comment
//! `-> A, FILE:B` calls, instantiates, extends or overrides exactly those, and any other, nothing.
//! A target after `&` is a function or a variable that is only named.

use super::*;
use foreword_graph::EdgeKind::*;
use foreword_graph::Kind;
use foreword_graph::snapshot::Symbol;
use std::collections::{BTreeMap, BTreeSet};

fn files_of(case: &str) -> Vec<(&str, &str)> {
    let files = case.trim_start_matches("--- ").split("\n--- ");
    files.map(|file| file.split_once('\n').unwrap()).collect()
}

fn cases() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/languages");
    files_under(&folder)
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn mistakes_in(case: &str) -> Vec<String> {
    let files = files_of(case);
    let project = Project::plain(&files);
    let mut mistakes = notes(&index(&project, &[])["partial"]);
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    published(&project, |snapshot| {
        let kinds = [Calls, Instantiates, Extends, Implements, Overrides];
        let is_value = |it: Symbol| {
            it.kind().is_function() || matches!(it.kind(), Kind::Variable | Kind::Constant)
        };
        for edge in snapshot
            .edges()
            .filter(|it| kinds.contains(&it.kind) || it.kind == Uses && is_value(it.target))
        {
            let (path, other) = (edge.source.file().path(), edge.target.file().path());
            let file = format!("{}:", other.rsplit('/').next().unwrap());
            let name = format!(
                "{}{}{}",
                if edge.kind == Uses { "&" } else { "" },
                if path == other { "" } else { &file },
                edge.target.qualified_name()
            );
            found
                .entry((path.to_owned(), edge.line))
                .or_default()
                .insert(name);
        }
    });
    for (path, text) in files {
        for (number, line) in (1..).zip(text.lines()) {
            let mark = ["// -> ", "# -> ", "-- -> "]
                .iter()
                .find_map(|mark| line.split_once(mark));
            let expected = mark.into_iter().flat_map(|(_, names)| names.split(", "));
            let actual = found.remove(&(path.to_owned(), number)).unwrap_or_default();
            if actual != expected.map(str::to_owned).collect() {
                mistakes.push(format!("{path}:{number}: {} gives {actual:?}", line.trim()));
            }
        }
    }
    mistakes
}

#[test]
fn each_case_has_exactly_its_marked_edges() {
    let mistakes: Vec<_> = cases().iter().flat_map(|case| mistakes_in(case)).collect();
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

#[test]
fn an_update_after_cutting_any_file_short_equals_a_first_build() {
    // Each run compiles its queries, so all cases are cut in the same few runs.
    let (cases, project) = (cases(), Project::plain(&[]));
    for round in 0..4 {
        for (case, files) in cases.iter().map(|case| files_of(case)).enumerate() {
            for (place, (path, text)) in files.into_iter().enumerate() {
                let end = if place + 1 == round {
                    text.len() * 2 / 3
                } else {
                    text.len()
                };
                project.write(format!("{case}/{path}"), &text.as_bytes()[..end]);
            }
        }
        let updated = index(&project, &[]);
        assert_eq!(notes(&updated["skipped"]), [""; 0]);
        assert!(
            round == 0 || updated["content_hash"] == hash(&project, &["--force"]),
            "{round}"
        );
    }
}

#[test]
fn a_map_shows_methods_under_their_type_with_imports_and_users() {
    let go = cases()
        .into_iter()
        .find(|case| case.starts_with("--- go.mod"))
        .unwrap();
    let project = Project::new(&files_of(&go)[..4]);
    let expected = "stock/stock.go, 7 lines (foreword)
struct Item 3 ← Reserve
interface Store 4 ← base
  Load() 4 ← Cart.Add
Reserve(count) 6 → Item ← Cart.Add
impl Item 7
  Label() 7 ← Cart.Add
used by cart/cart.go
";
    assert_eq!(
        project.run(&["map", "stock/stock.go"]).ok().stdout,
        expected
    );
    let cart = project.run(&["map", "cart/cart.go"]).ok().stdout;
    assert!(
        cart.contains("imports example.com/shop/stock, other.org/stock"),
        "{cart}"
    );
}

#[test]
fn markdown_has_a_map_of_its_headings_and_the_hook_serves_it_when_long() {
    let text = "---\ntitle: x\n---\n# Guide\n\n```sh\n# no heading\n```\n\nSet *up*\n---\n\n### `run`\n\n## End\n";
    let project = Project::new(&[("a.py", ""), ("short.md", text)]);
    project.write("long.md", text.to_owned() + &"words\n".repeat(200));
    index(&project, &[]);
    assert_eq!(paths(&project), ["a.py"]);
    let expected =
        "short.md, 15 lines (foreword)\nGuide 4-15\n  Set up 10-13\n    run 13\n  End 15\n";
    assert_eq!(project.run(&["map", "short.md"]).ok().stdout, expected);
    let hook = |name| {
        let event = serde_json::json!({
            "hook_event_name": "PreToolUse",
            "tool_name": "Read",
            "tool_input": {"file_path": project.path(name)},
        });
        crate::support::Run::with_input(&mut project.command(&["hook"]), event.to_string()).stdout
    };
    assert_eq!(hook("short.md"), "");
    assert!(hook("long.md").contains("End 15-215"));
}
