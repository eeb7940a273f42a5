//! What `diff` and `check` report when a module stops re-exporting a name.

use crate::shop::{holds, lacks};
use crate::support::Project;

const SETTINGS: &str = ".enola/foreword.toml";
const RULE: &str = "[[rules]]\nname = 'api'\nkind = 'keep-public'\n";

/// Each edit is a new text for the file `module`, and the names that it no longer exports.
/// Asserts that both `check` and `diff` report exactly those.
fn assert_lost_exports(files: &[(&str, &str)], module: &str, edits: &[(&str, &[&str])]) {
    let project = Project::new(&[files, &[(SETTINGS, RULE)]].concat());
    let names_in = |list: &serde_json::Value, key: &str| -> Vec<String> {
        let items = list.as_array().unwrap().iter();
        items
            .filter(|item| item["path"] == module)
            .map(|item| item[key].as_str().unwrap().to_owned())
            .collect()
    };

    for (text, lost) in edits {
        project.write(module, text);

        let status = if lost.is_empty() { 0 } else { 1 };
        let check = project.run(&["check", "--json"]).fails(status, &[]).json();
        assert_eq!(names_in(&check["violations"], "target"), *lost, "{text}");

        let diff = project.run(&["diff", "--json"]).ok().json();
        let removed = &diff["exports_removed"]["items"];
        assert_eq!(names_in(removed, "name"), *lost, "{text}");
    }
}

#[test]
fn a_python_package_exports_its_own_imports_or_the_names_in_its_all() {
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
    assert_lost_exports(&files, "p/__init__.py", &edits);
    let files = [
        ("a.py", "from os import sep as sep\nfrom b import one\n"),
        ("b.py", "def one(): ...\n"),
    ];
    assert_lost_exports(&files, "a.py", &[("", &["sep"])]);
}

#[test]
fn a_rust_module_exports_what_is_pub() {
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
    assert_lost_exports(&files, "src/lib.rs", &edits);
}

#[test]
fn a_barrel_exports_what_it_re_exports() {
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
    assert_lost_exports(&files, "index.ts", &edits);
}

#[test]
fn a_removed_symbol_is_one_violation_and_is_seen_behind_a_glob() {
    let project = Project::new(&[
        (SETTINGS, RULE),
        ("a.ts", "export const one = 1;\n"),
        ("index.ts", "export * from './a';\n"),
    ]);
    project.write("a.ts", "export {};\n");
    let found = project.run(&["check"]).fails(1, &[]).stdout;
    holds(&found, &["one was removed", "1 violation"]);
    lacks(&project.says("diff"), &["No longer exported"]);
    project.write(SETTINGS, format!("{RULE}paths = 'index.ts'"));
    holds(
        &project.run(&["check"]).fails(1, &[]).stdout,
        &["index.ts [api] one is no longer exported"],
    );
}
