//! Ties `foreword_grammars::VERSION` to what extraction and resolution give for every case.
//!
//! Each line of the record has a version, a case and the hash of its text, then the hash of its
//! output. While the first three stay the same, the last must too.

use crate::case::{Case, case_paths, fixture};
use crate::project::Project;
use foreword_base::sections;
use foreword_grammars::VERSION;
use std::collections::BTreeMap;
use std::fs;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const RECORD: &str = "snapshots/outputs.txt";

const FOLDERS: [&str; 8] = [
    "endpoints",
    "languages",
    "resolution/csharp",
    "resolution/go",
    "resolution/java",
    "resolution/python",
    "resolution/rust",
    "resolution/typescript",
];

#[test]
fn the_same_files_give_the_same_output_until_the_version_is_raised() {
    let outputs = outputs_by_input();
    let record = fs::read_to_string(fixture(RECORD)).unwrap();
    let record: BTreeMap<_, _> = record
        .lines()
        .filter_map(|line| line.rsplit_once(' '))
        .collect();

    for (input, output) in &outputs {
        if let Some(recorded) = record.get(input.as_str()) {
            assert_eq!(
                recorded, output,
                "{input} gives other facts or edges; raise VERSION in grammars/src/lib.rs"
            );
        }
    }

    if std::env::var_os("UPDATE_EXPECT").is_some() {
        let lines: String = outputs
            .iter()
            .map(|(input, output)| format!("{input} {output}\n"))
            .collect();
        fs::write(fixture(RECORD), lines).unwrap();
    } else {
        assert!(
            outputs.keys().eq(record.keys()),
            "record the cases with UPDATE_EXPECT=1"
        );
    }
}

/// The last field of each line that the record should have, by the fields before it.
fn outputs_by_input() -> BTreeMap<String, String> {
    let mut outputs = BTreeMap::new();
    for folder in FOLDERS {
        for path in case_paths(folder) {
            let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            let name = path.file_stem().unwrap().display();
            let input = format!(
                "{VERSION} {folder}/{name} {:016x}",
                xxh3_64(text.as_bytes())
            );
            outputs.insert(input, format!("{:016x}", output_hash(&Case::parse(&text))));
        }
    }
    outputs
}

/// Of the facts and the links of all files.
fn output_hash(case: &Case) -> u64 {
    let project = Project::extract(case);
    let mut hasher = Xxh3::new();
    for file in &project.files {
        hasher.update(file.facts.bytes());
    }
    for links in project.resolve() {
        hasher.update(sections::join(0, &links.sections()).bytes());
    }
    hasher.digest()
}
