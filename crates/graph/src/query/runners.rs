//! Turns the selected tests into a runner's arguments.

use super::impact::Spread;
use super::tests_to_run::{Selection, Test};
use foreword_base::paths::split;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Runner {
    Pytest,
    Jest,
    Vitest,
    Cargo,
    Go,
}

impl Runner {
    pub const NAMES: [&str; 5] = ["pytest", "jest", "vitest", "cargo", "go"];

    fn runs(self, test: &Test) -> bool {
        match self {
            Self::Pytest => test.language == "python",
            Self::Jest | Self::Vitest => test.language.ends_with("script"),
            Self::Cargo => test.language == "rust",
            Self::Go => test.language == "go",
        }
    }
}

impl Spread<'_> {
    /// The arguments that make `runner` run the selected tests. Empty if there are none.
    /// `crate_of` names the Cargo package that holds a file.
    pub fn test_arguments(
        &self,
        runner: Runner,
        selection: Selection,
        crate_of: impl Fn(&str) -> Option<String>,
    ) -> Vec<String> {
        let mut tests = self.tests(selection);
        tests.retain(|test| runner.runs(test));
        if runner == Runner::Go {
            let package = |test: &Test| {
                let path = path_from(self.query.folder, &test.path);
                let start = if path.starts_with("../") || path.starts_with("./") {
                    ""
                } else {
                    "./"
                };
                format!("{start}{}", split(&path).0)
            };
            return Vec::from_iter(tests.iter().map(package).collect::<BTreeSet<_>>());
        }
        let is_by_name = |test: &Test| selection == Selection::Narrow && !test.cases.is_empty();
        if runner == Runner::Cargo {
            let packages = tests.iter().map(|test| crate_of(&test.path));
            let mut arguments: Vec<_> = match packages.collect::<Option<BTreeSet<_>>>() {
                Some(names) => names
                    .iter()
                    .map(|name| format!("--package={name}"))
                    .collect(),
                None => vec!["--workspace".to_owned()],
            };
            if !tests.is_empty() && tests.iter().all(is_by_name) {
                let cases = tests.iter().flat_map(|test| &test.cases);
                let filters: BTreeSet<_> = cases.map(|case| case.replace('.', "::")).collect();
                arguments.extend(["--".to_owned()].into_iter().chain(filters));
            }
            return arguments;
        }
        let of_file = |test: &Test| {
            let path = path_from(self.query.folder, &test.path);
            if runner != Runner::Pytest || !is_by_name(test) {
                return vec![path];
            }
            test.cases
                .iter()
                .map(|case| format!("{path}::{}", case.replace('.', "::")))
                .collect()
        };
        // Jest would take each path for a regular expression.
        let flag = (runner == Runner::Jest && !tests.is_empty()).then(|| "--runTestsByPath".into());
        flag.into_iter()
            .chain(tests.iter().flat_map(of_file))
            .collect()
    }

    /// The selected files of tests that `runner` cannot run.
    pub fn tests_beyond(&self, runner: Runner, selection: Selection) -> usize {
        self.tests(selection)
            .iter()
            .filter(|test| !runner.runs(test))
            .count()
    }
}

/// `path` as a runner that starts in `folder` takes it.
fn path_from(folder: &str, path: &str) -> String {
    let folders: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let parts: Vec<_> = path.split('/').collect();
    let shared = folders
        .iter()
        .zip(&parts)
        .take_while(|(one, other)| one == other)
        .count();
    let path = "../".repeat(folders.len() - shared) + &parts[shared..].join("/");
    // These would be read as a flag, or as a file of arguments.
    if path.starts_with(['-', '@']) {
        format!("./{path}")
    } else {
        path
    }
}
