//! Runs the cases in `fixtures/languages` through the binary, and tests the maps of those languages.

// The resolver's tests check the same cases in memory, with the same parser and the same check.
#[path = "../../../../resolve/tests/cases/case.rs"]
mod case;

use super::{hash, index, notes, paths, published};
use crate::support::{Project, Run};
use case::{Case, EdgeSpeller, Entry, case_paths, check_folder};
use foreword_graph::snapshot::Snapshot;
use std::collections::BTreeSet;
use std::path::PathBuf;

#[test]
fn each_case_has_exactly_its_marked_edges() {
    check_folder("languages", |case| {
        let project = Project::plain(&files_of(case));
        let mut mismatches = notes(&index(&project, &[])["partial"]);
        mismatches.extend(case.mismatches(&published(&project, edges)));
        mismatches
    });
}

/// The cases of all languages whose names belong to packages or folders, and not to files.
fn package_cases() -> Vec<PathBuf> {
    let folders = [
        "languages",
        "resolution/go",
        "resolution/java",
        "resolution/csharp",
    ];
    folders.into_iter().flat_map(case_paths).collect()
}

fn files_of(case: &Case) -> Vec<(&str, &str)> {
    case.files
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .collect()
}

fn edges(snapshot: &Snapshot) -> BTreeSet<Entry> {
    let mut speller = EdgeSpeller::default();
    for symbol in snapshot.symbols() {
        speller.add_symbol(symbol.file().path(), symbol.qualified_name());
    }

    let mut entries = BTreeSet::new();
    for edge in snapshot.edges() {
        let target = edge.target;
        if let Some(text) = speller.spell(edge.kind, target.file().path(), target.qualified_name())
        {
            entries.insert(Entry::new(edge.source.file().path(), edge.line, &text));
        }
    }
    entries
}

#[test]
fn an_update_after_cutting_any_file_short_equals_a_first_build() {
    // Each run of the binary compiles its queries, so all cases share one project.
    let cases: Vec<_> = package_cases()
        .iter()
        .map(|path| Case::read(path))
        .collect();
    let project = Project::plain(&[]);
    // Writes each case into a folder of its own, with the file at one position cut short.
    let write_cases = |cut_position: Option<usize>| {
        for (folder, case) in cases.iter().enumerate() {
            for (position, (path, text)) in case.files.iter().enumerate() {
                let end = if cut_position == Some(position) {
                    text.len() * 2 / 3
                } else {
                    text.len()
                };
                project.write(format!("{folder}/{path}"), &text.as_bytes()[..end]);
            }
        }
    };

    write_cases(None);
    assert_eq!(notes(&index(&project, &[])["skipped"]), [""; 0]);

    for position in 0..3 {
        write_cases(Some(position));
        let updated = index(&project, &[]);
        // Only a manifest is given up when it is cut short.
        let mut skipped = notes(&updated["skipped"]);
        skipped.retain(|note| !note.contains(".csproj: ") && !note.contains("/go."));
        assert_eq!(skipped, [""; 0]);
        assert_eq!(
            updated["content_hash"],
            hash(&project, &["--force"]),
            "with file {position} cut short"
        );
    }
}

#[test]
fn an_update_after_files_come_go_and_are_renamed_equals_a_first_build() {
    let project = Project::plain(&[]);
    let mut files = Vec::new();
    for (folder, path) in package_cases().iter().enumerate() {
        let case = Case::read(path);
        for (name, text) in files_of(&case) {
            files.push((format!("{folder}/{name}"), text.to_owned()));
        }
    }

    let mut random = fastrand::Rng::with_seed(1);
    for step in 0..5 {
        for (path, text) in &files {
            let renamed = match path.rsplit_once('.') {
                Some((stem, extension)) => format!("{stem}2.{extension}"),
                None => format!("{path}2"),
            };
            // Most files stay as they are, so that their links can be kept.
            let name = match random.u8(0..12) {
                0 => None,
                1 => Some(&renamed),
                _ => Some(path),
            };
            for other in [path, &renamed]
                .into_iter()
                .filter(|&other| Some(other) != name)
            {
                let _ = std::fs::remove_file(project.path(other));
            }
            if let Some(name) = name {
                project.write(name, text);
            }
        }

        let updated = index(&project, &[]);
        let resolved = updated["resolved"].as_u64().unwrap();
        assert!(
            step == 0 || resolved < updated["counts"]["files"].as_u64().unwrap(),
            "{updated}"
        );
        assert_eq!(
            updated["content_hash"],
            hash(&project, &["--force"]),
            "step {step}"
        );
    }
}

#[test]
fn a_map_shows_methods_under_their_type_with_imports_and_users() {
    let stock = "package stock

type Item struct{ Name string }
type Store interface{ Load() *Item }

func Reserve(count int) *Item { return &Item{} }
func (i *Item) Label() string { return i.Name }
";
    let cart = r#"package cart

import (
	inventory "example.com/shop/stock"
	"other.org/stock"
)

type base struct{ store inventory.Store }
type Cart struct{ base }

func (c *Cart) Add(count int) {
	inventory.Reserve(count)
	c.store.Load().Label()
	stock.Reserve(count)
}
"#;
    let project = Project::new(&[
        ("go.mod", "module example.com/shop\n"),
        ("stock/stock.go", stock),
        ("cart/cart.go", cart),
    ]);

    let expected = "stock/stock.go, 7 lines (foreword)
struct Item 3 ← Reserve
  fields Name 3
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
fn a_map_shows_an_instantiation_once() {
    let text = "<?php\nclass Base { function __construct() {} }\nfunction make() { new Base(); }\n";
    let project = Project::new(&[("a.php", text)]);
    let map = project.run(&["map", "a.php"]).ok().stdout;
    assert!(map.contains("make() 3 → Base\n"), "{map}");
}

#[test]
fn markdown_has_a_map_of_its_headings_and_the_hook_serves_it_when_long() {
    let text = "---\ntitle: x\n---\n# Guide\n\n```sh\n# no heading\n```\n\nSet *up*\n---\n\n### `run`\n\n## End\n";
    let project = Project::new(&[("a.py", ""), ("short.md", text)]);
    project.write("long.md", text.to_owned() + &"words\n".repeat(200));
    index(&project, &[]);
    assert_eq!(paths(&project), ["a.py"]);

    let expected = "short.md, 15 lines (foreword)\n\"Guide\" 4-15\n  \"Set up\" 10-13\n    \"run\" 13\n  \"End\" 15\n";
    assert_eq!(project.run(&["map", "short.md"]).ok().stdout, expected);

    let hook_before_reading = |name| {
        let event = serde_json::json!({
            "hook_event_name": "PreToolUse",
            "tool_name": "Read",
            "tool_input": {"file_path": project.path(name)},
        });
        Run::with_input(&mut project.command(&["hook"]), event.to_string()).stdout
    };
    assert_eq!(hook_before_reading("short.md"), "");
    assert!(hook_before_reading("long.md").contains(r#"\"End\" 15-215"#));
}
