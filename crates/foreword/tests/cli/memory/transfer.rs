//! Exporting and importing memory, opening older or damaged stores, and importing vocabularies.

mod edges;

use crate::agent::files;
use crate::shop::{holds, shop};
use crate::support::Project;
use std::fs;
use std::path::Path;

#[test]
fn an_export_round_trips() {
    let project = shop();
    let old = project.remember(
        "totals are in euros",
        &["--on", "Cart._total", "--tag", "money", "--pin"],
    );
    project.remember(
        "totals are in cents",
        &["--replaces", &old, "--expires", "30d"],
    );
    project.says("remember README.md");
    let agent = project.agent("one");
    agent.prompt("make it build");
    agent.fails("make", "error: no rule");
    agent.edit("shop/cart.py", "10", "11");
    agent.passes("make", "");
    agent.stop("It builds.");
    let export = project.says("memory export");

    let other = shop();
    other.write("all.jsonl", &export);
    holds(
        &other.says("memory import all.jsonl"),
        &["Imported 8 memories."],
    );
    holds(
        &other.says("memory import all.jsonl"),
        &["Imported 0 memories; 8 stored already."],
    );
    assert_eq!(other.says("memory export"), export);
    assert_eq!(other.says("memory list"), project.says("memory list"));
    holds(
        &other.says("map shop/cart.py"),
        &["totals are in cents", "no rule"],
    );
}

#[test]
fn imported_lines_follow_each_other_and_never_merge() {
    let project = shop();
    let lines = [
        r#"{"text": "Which editor did you settle on?", "session": 1, "author": "Reviewer", "id": 7}"#,
        r#"{"text": "Helix, in the end.", "session": 1, "time": "2023-05-08T13:56:00", "tags": null}"#,
        "",
        r#"{"text": "same"}"#,
        r#"{"text": "twin", "unknown": 1}"#,
        r#"{"text": "twin"}"#,
    ];
    project.write("a.jsonl", format!("\u{feff}{}", lines.join("\r\n")));
    project.says("memory import a.jsonl");
    assert!(
        project
            .recall(&["editor"])
            .contains(&"Helix, in the end.".to_owned())
    );
    assert_eq!(project.recall(&["twin"]), ["twin", "twin"]);
    holds(&project.says("recall reviewer"), &["7  ", "by Reviewer"]);
}

#[test]
fn a_bad_line_is_named_and_nothing_is_imported() {
    let project = shop();
    for (line, problem) in [
        ("{\"text\": ", "not one JSON object"),
        (r#"{"id": "b"}"#, "`text` is missing"),
        (
            r#"{"text": "b", "time": "01/02/2024"}"#,
            "`time` is not a date",
        ),
        (r#"{"text": ["b"]}"#, "`text` has the wrong type"),
        (r#"{"text": "b", "id": "a"}"#, "line 1 has the id"),
    ] {
        project.write(
            "a.jsonl",
            format!("{{\"text\": \"good\", \"id\": \"a\"}}\n{line}\n"),
        );
        project
            .run(&["memory", "import", "a.jsonl"])
            .fails(2, &["line 2", problem]);
    }
    assert_eq!(project.says("memory export"), "");
}

/// A project whose store holds the journals that the first release wrote.
fn shop_with_old_journals() -> Project {
    let project = shop();
    project.says("memory list");
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/journals/format-1");
    let journals = project.store().join("journals");
    for file in files(&samples) {
        let copy = journals.join(file.file_name().unwrap());
        project.write(copy, fs::read(&file).unwrap());
    }
    project
}

#[test]
fn journals_of_format_1_still_open_and_gain_episodes() {
    let project = shop_with_old_journals();
    project.write(project.home.join("config.toml"), "capture_days = 0");
    project.says("sync");
    assert_eq!(
        project.recall(&["totals", "--kind", "note"]),
        ["Totals are in cents"]
    );
    holds(
        &project.says("map shop/cart.py"),
        &["note on Cart._total", "KeyError"],
    );
    let told = project.agent("new").start("startup");
    holds(&told, &["Totals are in cents"]);
    holds(
        &project.recall(&["limit raised"]).concat(),
        &["I raised the limit."],
    );
    holds(
        &project.says("memory list --kind episode"),
        &["asked: Make the tests pass changed: shop/cart.py error met: KeyError"],
    );
}

#[test]
fn old_captures_expire_and_notes_fixes_and_imports_stay() {
    let project = shop_with_old_journals();
    holds(&project.says("sync"), &["expired"]);
    assert!(project.files_with("I raised the limit.").is_empty());
    holds(
        &project.says("memory list"),
        &["Totals are in cents", "KeyError", "An imported line"],
    );
}

#[test]
fn a_damaged_graph_and_view_are_rebuilt_without_loss() {
    fn truncate(bytes: &[u8]) -> Vec<u8> {
        bytes[..bytes.len() / 2].to_vec()
    }
    fn scramble(bytes: &[u8]) -> Vec<u8> {
        bytes.iter().map(|byte| byte ^ 0x5a).collect()
    }

    let project = shop();
    project.remember("alpha one", &[]);
    for (round, damage) in [truncate, scramble].into_iter().enumerate() {
        for folder in ["graph", "view"] {
            let derived = files(&project.store().join(folder));
            assert!(!derived.is_empty(), "{folder}");
            for file in derived {
                fs::write(&file, damage(&fs::read(&file).unwrap())).unwrap();
            }
        }
        assert_eq!(project.recall(&["alpha"]).len(), round + 1);
        let run = project
            .run(&["remember", &format!("alpha round {round}")])
            .ok();
        assert_eq!(run.stderr, "");
        assert_eq!(project.recall(&["alpha"]).len(), round + 2);
    }
}

#[test]
fn a_small_vocabulary_that_would_grow_vast_is_refused() {
    // Repeats a line, with its number in place of `%`.
    let lines = |count, line: &str| -> String {
        (0..count)
            .map(|number: u32| line.replace('%', &number.to_string()))
            .collect()
    };
    let long = "a".repeat(1 << 20);
    let project = Project::new(&[]);
    let skos = "@prefix : <http://www.w3.org/2004/02/skos/core#> .";
    let labels = lines(30, &format!("<a:a> :altLabel \"{} %\" .", &long[..195]));
    for text in [
        format!(
            "{skos} {labels} {}",
            lines(12_000, "<a:t%> :exactMatch <a:a> .")
        ),
        format!(
            "<!DOCTYPE r [<!ENTITY a \"{long}\">]><r>{}</r>",
            "&a;".repeat(200)
        ),
    ] {
        project.write("terms", text);
        project
            .run(&["memory", "vocabulary", "terms"])
            .fails(2, &["more than 128 MiB"]);
    }
}

#[test]
fn narrower_terms_that_no_memory_has_do_not_crowd_out_one_that_a_note_has() {
    let others: String = (1000..1100)
        .map(|number| format!("<a:{number}>, "))
        .collect();
    let skos = "@prefix : <http://www.w3.org/2004/02/skos/core#> .";
    let project = Project::new(&[]);
    project.write(
        "terms",
        format!("{skos} <a:fruit> :narrower {others} <a:quince> ."),
    );
    project.run(&["memory", "vocabulary", "terms"]).ok();
    project.run(&["remember", "Order more quince"]).ok();
    let found = project.run(&["recall", "fruit"]).ok().stdout;
    assert!(found.contains("Order more quince"), "{found}");
}
