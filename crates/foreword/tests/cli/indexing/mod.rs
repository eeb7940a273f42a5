//! From files, revisions and URLs to snapshots and exports.

mod artifacts;
mod bad_input;
mod caches;
mod export;
mod git_server;
mod languages;
mod listing;
mod publishing;
mod revisions;
mod stored;
mod updates;
mod urls;
mod watch;

use crate::support::Project;
use foreword_base::sections::Aligned;
use foreword_graph::snapshot::Snapshot;
use serde_json::Value;
use std::fs;
use std::path::Path;

const SNAPSHOT: &str = ".enola/foreword/snapshot";

const SHOP: &[(&str, &str)] = &[
    ("shop/__init__.py", ""),
    ("shop/stock.py", "def reserve(item):\n    return item\n"),
    (
        "shop/cart.py",
        "import os\nfrom shop.stock import reserve\n\n\nclass Cart:\n    def add(self, item):\n        \
         reserve(item)\n        return os.getcwd()\n",
    ),
];

/// Runs `index --json` with more arguments.
#[track_caller]
fn index(project: &Project, args: &[&str]) -> Value {
    project
        .run(&[&["index", "--json"], args].concat())
        .ok()
        .json()
}

/// Identifies the bytes of the snapshot that `index` gives.
#[track_caller]
fn hash(project: &Project, args: &[&str]) -> String {
    index(project, args)["content_hash"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[track_caller]
fn status(project: &Project) -> Value {
    project.run(&["status", "--json"]).ok().json()
}

/// Reads the published snapshot, which must be whole.
#[track_caller]
fn published<T>(project: &Project, read: impl FnOnce(&Snapshot) -> T) -> T {
    let bytes = Aligned::copy(&fs::read(project.path(SNAPSHOT)).unwrap());
    let snapshot = Snapshot::read(bytes.bytes()).unwrap();
    snapshot.verify().unwrap();
    read(&snapshot)
}

fn paths(project: &Project) -> Vec<String> {
    published(project, |it| {
        it.files().map(|file| file.path().to_owned()).collect()
    })
}

/// Each `path: reason` of a JSON list.
fn notes(list: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{}: {}", text(&it["path"]), text(&it["reason"]));
    list.as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn arg(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn files_under(folder: &Path) -> Vec<std::path::PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Enough modules that indexing them takes a moment.
fn write_many(project: &Project, count: usize, word: &str) {
    for number in 0..count {
        let text = format!("def {word}_{number}(value):\n    return value + {number}\n");
        project.write(format!("many/m{}/f{number}.py", number % 20), text);
    }
}
