//! `export`: the facts in enola's format, and the receipt beside them.

use super::*;
use serde_json::json;
use std::collections::BTreeMap;

/// The facts of an export, whose lines must be sorted.
fn facts_in(folder: &Path) -> Vec<Value> {
    let lines = fs::read_to_string(folder.join("facts.jsonl")).unwrap();
    assert!(lines.lines().is_sorted());
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn receipt_in(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("receipt.json")).unwrap()).unwrap()
}

#[test]
fn facts_follow_enolas_format() {
    let project = Project::new(SHOP);
    project.git(&[
        "remote",
        "add",
        "origin",
        "https://me:secret@example.com/team/pyapp.git",
    ]);
    project.run(&["--generate", arg(&project.root)]).ok();
    let facts = facts_in(&project.path(".enola"));
    let named = |name: &str| facts.iter().find(|fact| fact["name"] == name).unwrap();
    // The id that enola itself gives this module.
    assert_eq!(named("shop")["id"], "f77e9216b5cf3d4b9984062688e72ae7");

    let add = named("shop/cart.Cart.add");
    let place = [
        &add["file"],
        &add["line"],
        &add["end_line"],
        &add["props"]["symbol_kind"],
    ];
    assert_eq!(json!(place), json!(["shop/cart.py", 6, 8, "method"]));
    let relation =
        |kind, name| json!({"kind": kind, "target": name, "target_id": named(name)["id"]});
    let expected = [
        relation("calls", "shop/stock.reserve"),
        relation("declares", "shop"),
    ];
    assert_eq!(add["relations"], json!(expected));
    assert_eq!(named("shop/cart -> os")["props"]["source"], "stdlib");
    assert_eq!(
        named("shop/cart -> shop.stock")["props"]["target_file"],
        "shop/stock.py"
    );

    let receipt = receipt_in(&project.path(".enola"));
    assert_eq!(receipt["format_version"], 1);
    assert_eq!(receipt["fact_count"], facts.len());
    assert_eq!(
        receipt["git"]["remote"],
        "https://example.com/team/pyapp.git"
    );
    assert_eq!(status(&project)["state"], "fresh");
}

#[test]
fn namesakes_never_share_an_id_and_every_target_id_exists() {
    let twice = "def f():\n    def g(): pass\n    g()\n\ndef f():\n    def g(): pass\n    g()\n";
    let project = Project::new(&[("a.py", twice), ("a.pyi", "def f(): ...\n")]);
    project.run(&["export", "--out", "../out"]).ok();
    let facts = facts_in(&project.scratch.join("out"));
    let names: BTreeMap<_, _> = facts
        .iter()
        .map(|fact| (text(&fact["id"]), &fact["name"]))
        .collect();
    assert_eq!(names.len(), facts.len());
    assert_eq!(
        facts.iter().filter(|fact| fact["kind"] == "symbol").count(),
        5
    );

    let relations: Vec<_> = facts
        .iter()
        .filter_map(|fact| fact["relations"].as_array())
        .flatten()
        .collect();
    assert!(!relations.is_empty());
    for relation in relations {
        assert_eq!(*names[text(&relation["target_id"])], relation["target"]);
    }
}

#[test]
fn the_receipt_follows_the_facts_and_the_commit() {
    let project = Project::new(SHOP);
    let export = || {
        project.run(&["export"]).ok();
        receipt_in(&project.path(".enola"))
    };
    let clean = export();
    let commit = project.git(&["rev-parse", "HEAD"]);
    assert_eq!(
        clean["git"],
        json!({"commit": commit, "ref": "main", "dirty": false})
    );
    assert_eq!(export(), clean);

    project.write("shop/new.py", "def new(): pass\n");
    project.write("binary.py", b"\0");
    let dirty = export();
    assert_eq!(dirty["git"]["dirty"], true);
    assert_ne!(dirty["snapshot_id"], clean["snapshot_id"]);
    assert_ne!(dirty["content_hash"], clean["content_hash"]);
    assert_eq!(notes(&dirty["skipped"]), ["binary.py: binary"]);
}
