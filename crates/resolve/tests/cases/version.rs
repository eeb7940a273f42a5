//! Ties `foreword_grammars::VERSION` to what extraction and resolution give for every case.

use crate::{files_of, resolved};
use foreword_grammars::{Language, VERSION, extract};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const FOLDERS: [&str; 5] = [
    "endpoints",
    "languages",
    "resolution/python",
    "resolution/rust",
    "resolution/typescript",
];

fn output_hash(case: &str) -> u64 {
    let (files, mut hasher) = (files_of(case), Xxh3::new());
    for (language, text) in files
        .iter()
        .filter_map(|(path, text)| Some((Language::of(path)?, text)))
    {
        hasher.update(extract(language, text.as_bytes()).bytes());
    }
    resolved(&files, |_, links| {
        links
            .iter()
            .for_each(|it| hasher.update(it.to_bytes().bytes()))
    });
    hasher.digest()
}

/// Each line of the record has a version, a case and the hash of its text, then that of its output.
#[test]
fn the_same_files_give_the_same_output_until_the_version_is_raised() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let mut outputs = BTreeMap::new();
    for folder in FOLDERS {
        let paths = fs::read_dir(fixtures.join(folder))
            .unwrap()
            .map(|it| it.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|it| it == "txt")) {
            let case = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            let (name, input) = (
                path.file_stem().unwrap().display(),
                xxh3_64(case.as_bytes()),
            );
            let output = format!("{:016x}", output_hash(&case));
            outputs.insert(format!("{VERSION} {folder}/{name} {input:016x}"), output);
        }
    }
    let path = fixtures.join("snapshots/outputs.txt");
    let record = fs::read_to_string(&path).unwrap();
    let record: BTreeMap<_, _> = record
        .lines()
        .filter_map(|line| line.rsplit_once(' '))
        .collect();
    for (case, output) in &outputs {
        let is_same = record
            .get(case.as_str())
            .is_none_or(|recorded| recorded == output);
        assert!(
            is_same,
            "{case} gives other facts or edges; raise VERSION in grammars/src/lib.rs"
        );
    }
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        let lines: String = outputs
            .iter()
            .map(|(case, output)| format!("{case} {output}\n"))
            .collect();
        fs::write(path, lines).unwrap();
    } else {
        assert!(
            outputs.keys().eq(record.keys()),
            "record the cases with UPDATE_EXPECT=1"
        );
    }
}
