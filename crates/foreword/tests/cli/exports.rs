//! What `diff` and `check` make of names that a module only passes on.

use crate::shop::{holds, lacks};
use crate::support::Project;

const RULE: (&str, &str) = (
    ".enola/foreword.toml",
    "[[rules]]\nname = 'api'\nkind = 'keep-public'\n",
);

/// Each edit replaces all of the file `index`, and must lose exactly the names beside it.
fn edits_lose(files: &[(&str, &str)], index: &str, edits: &[(&str, &[&str])]) {
    let project = Project::new(&[files, &[RULE]].concat());
    for (text, names) in edits {
        project.write(index, text);
        let listed = |list: &serde_json::Value, key: &str| -> Vec<_> {
            let items = list
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["path"] == index);
            items
                .map(|it| it[key].as_str().unwrap().to_owned())
                .collect()
        };
        let verdict = project
            .run(&["check", "--json"])
            .fails(i32::from(!names.is_empty()), &[]);
        assert_eq!(
            listed(&verdict.json()["violations"], "target"),
            *names,
            "{text}"
        );
        let diff = project.run(&["diff", "--json"]).ok().json();
        assert_eq!(
            listed(&diff["exports_removed"]["items"], "name"),
            *names,
            "{text}"
        );
    }
}

#[test]
fn a_python_package_offers_its_own_imports_or_what_it_lists() {
    let files = [
        (
            "p/__init__.py",
            "import os\nfrom os import sep\nfrom .a import one, two as _two\nfrom .b import *\n",
        ),
        ("p/a.py", "def one(): ...\ndef two(): ...\n"),
        (
            "p/b.py",
            "__all__ = ['three']\ndef three(): ...\ndef unlisted(): ...\n",
        ),
    ];
    let edits: [(_, &[_]); 4] = [
        ("from .a import *\nfrom .b import three\n", &[]),
        ("from .b import *\n", &["one"]),
        ("from .a import one as first\n", &["one", "three"]),
        (
            "from .a import one\nfrom .b import three\n__all__ = ['one']\n",
            &["three"],
        ),
    ];
    edits_lose(&files, "p/__init__.py", &edits);
    let files = [
        ("a.py", "from os import sep as sep\nfrom b import one\n"),
        ("b.py", "def one(): ...\n"),
    ];
    edits_lose(&files, "a.py", &[("", &["sep"])]);
}

#[test]
fn a_rust_module_offers_what_is_pub() {
    let lib = "pub mod a;\npub use a::One;\npub(crate) use a::Two;\npub mod prelude { pub use crate::a::*; }\n";
    let files = [
        ("Cargo.toml", "[package]\nname = 'p'\nedition = '2024'\n"),
        ("src/a.rs", "pub struct One;\npub struct Two;\n"),
        ("src/lib.rs", lib),
    ];
    let edits: [(&str, &[_]); 4] = [
        (
            &lib.replace("pub(crate) use a::Two;", "")
                .replace("a::*", "a::{One, Two}"),
            &[],
        ),
        (
            &lib.replace("pub use a::One", "pub(crate) use a::One"),
            &["One"],
        ),
        (&lib.replace("pub mod a", "mod a"), &["a"]),
        (&lib.replace("a::*", "a::One"), &["prelude.Two"]),
    ];
    edits_lose(&files, "src/lib.rs", &edits);
}

#[test]
fn a_barrel_offers_what_it_exports() {
    let files = [
        (
            "a.ts",
            "export const one = 1;\nexport default function main() {}\n",
        ),
        (
            "index.ts",
            "export * from './a';\nexport { default as run } from './a';\nexport * from 'zod';\n",
        ),
    ];
    let edits: [(_, &[_]); 2] = [
        (
            "import run, { one } from './a';\nexport { run, one };\nexport * from 'zod';\n",
            &[],
        ),
        (
            "import run, { one } from './a';\n",
            &["* from zod", "one", "run"],
        ),
    ];
    edits_lose(&files, "index.ts", &edits);
}

#[test]
fn a_removed_symbol_is_one_violation_and_is_seen_behind_a_glob() {
    let project = Project::new(&[
        RULE,
        ("a.ts", "export const one = 1;\n"),
        ("index.ts", "export * from './a';\n"),
    ]);
    project.write("a.ts", "export {};\n");
    let found = project.run(&["check"]).fails(1, &[]).stdout;
    holds(&found, &["one was removed", "1 violation"]);
    lacks(&project.says("diff"), &["No longer exported"]);
    project.write(RULE.0, format!("{}paths = 'index.ts'", RULE.1));
    holds(
        &project.run(&["check"]).fails(1, &[]).stdout,
        &["index.ts [api] one is no longer exported"],
    );
}
