//! Runs the cases under `fixtures`, each of which holds a small project in one text.

mod endpoints;
mod resolution;
mod version;

use foreword_grammars::family::{Manifest, Source};
use foreword_grammars::{Language, extract, is_manifest};
use foreword_graph::FileId;
use foreword_graph::links::FileLinks;
use foreword_resolve::Program;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

type Files<'a> = BTreeMap<&'a str, String>;

/// Fails with the faults of all cases in a folder.
fn check_folder(folder: &str, faults: fn(&Files) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../fixtures")
        .join(folder);
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == "txt"))
        .collect();
    assert!(!cases.is_empty());
    let mut report = String::new();
    for path in cases {
        for fault in faults(&files_of(&std::fs::read_to_string(&path).unwrap())).lines() {
            writeln!(report, "{}: {fault}", path.file_name().unwrap().display()).unwrap();
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

fn files_of(case: &str) -> Files<'_> {
    let (mut files, mut path) = (Files::new(), "");
    for line in case.lines() {
        if let Some(next) = line.strip_prefix("--- ") {
            path = next;
            files.entry(path).or_default();
        } else if let Some(text) = files.get_mut(path) {
            writeln!(text, "{line}").unwrap();
        }
    }
    files
}

fn resolved<T>(files: &Files, read: impl FnOnce(&[Source], Vec<FileLinks>) -> T) -> T {
    let code = files
        .iter()
        .filter_map(|(&path, text)| Some((path, Language::of(path)?, text)));
    let extracted: Vec<_> = code
        .map(|(path, language, text)| (path, language, extract(language, text.as_bytes())))
        .collect();
    let sources: Vec<_> = extracted
        .iter()
        .map(|(path, language, facts)| Source {
            path,
            language: *language,
            facts: facts.view(),
        })
        .collect();
    let manifests: Vec<_> = files
        .iter()
        .filter(|(path, _)| is_manifest(path))
        .map(|(path, text)| Manifest { path, text })
        .collect();
    let program = Program::new(&sources, &manifests);
    read(
        &sources,
        (0..sources.len())
            .map(|index| program.resolve(FileId::at(index)))
            .collect(),
    )
}
