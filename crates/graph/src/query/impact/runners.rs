//! Turns the selected tests into a runner's arguments.

use super::answer::TestFile;
use super::spread::Spread;
use super::tests_to_run::TestSelection;
use crate::toolchain::Runner;
use foreword_base::paths;
use std::collections::BTreeSet;

/// How to run the selected tests with one runner.
pub struct TestRun {
    /// Empty if there is no test to run.
    pub arguments: Vec<String>,
    /// How many of the selected files are for other runners.
    pub in_other_languages: usize,
    /// The selected files that are left out, since a sparse checkout does not have them.
    pub not_checked_out: Vec<String>,
}

/// The tests of one file that are to run.
pub struct ChosenTests {
    pub path: String,
    /// Empty for all.
    pub cases: Vec<String>,
}

impl Spread<'_> {
    /// `crate_of` names the Cargo package that holds a file.
    pub fn test_run(
        &self,
        runner: Runner,
        selection: TestSelection,
        is_checked_out: impl Fn(&str) -> bool,
        crate_of: impl Fn(&str) -> Option<String>,
    ) -> TestRun {
        let mut tests = Vec::new();
        let mut in_other_languages = 0;
        let mut not_checked_out = Vec::new();
        for mut test in self.tests_to_run(selection) {
            // A wide selection runs whole files.
            if selection == TestSelection::Wide {
                test.cases.clear();
            }
            if !can_run(runner, &test) {
                in_other_languages += 1;
            } else if is_checked_out(&test.path) {
                tests.push(ChosenTests {
                    path: test.path,
                    cases: test.cases,
                });
            } else {
                not_checked_out.push(test.path);
            }
        }
        TestRun {
            arguments: runner_arguments(runner, &tests, self.query.folder, crate_of),
            in_other_languages,
            not_checked_out,
        }
    }
}

/// The arguments for a runner that starts in `folder`.
pub fn runner_arguments(
    runner: Runner,
    tests: &[ChosenTests],
    folder: &str,
    crate_of: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    if tests.is_empty() {
        return Vec::new();
    }
    let paths = tests.iter().map(|test| path_from(folder, &test.path));
    match runner {
        Runner::Pytest => pytest_arguments(tests, folder),
        Runner::Jest => {
            // Without the flag, Jest takes each path for a regular expression.
            let mut arguments = vec!["--runTestsByPath".to_owned()];
            arguments.extend(paths);
            arguments
        }
        Runner::Django => django_labels(tests, folder),
        Runner::Vitest | Runner::Mocha => paths.collect(),
        Runner::Cargo => cargo_arguments(tests, crate_of),
        Runner::Go => {
            let packages: BTreeSet<_> = paths.map(|path| go_package(&path)).collect();
            packages.into_iter().chain(go_filter(tests)).collect()
        }
        Runner::Maven => {
            let filters = class_filters(tests, |classes, method| match method {
                Some(method) => format!("{}#{method}", classes.join("$")),
                None => classes.join("$"),
            });
            // Without the second, a module that has none of the tests fails the build.
            let tolerance = "-Dsurefire.failIfNoSpecifiedTests=false".to_owned();
            vec![format!("-Dtest={}", filters.join(",")), tolerance]
        }
        Runner::Gradle => class_filters(tests, |classes, method| match method {
            Some(method) => format!("--tests=*{}.{method}", classes.join("$")),
            None => format!("--tests=*{}", classes.join("$")),
        }),
        Runner::Dotnet => {
            let filters = class_filters(tests, |classes, method| {
                let class = classes.last().unwrap_or(&"");
                format!("FullyQualifiedName~{class}.{}", method.unwrap_or_default())
            });
            vec!["--filter".to_owned(), filters.join("|")]
        }
    }
}

/// What `spell` makes of each case's classes and method. A whole file has no method, and stands for
/// the class that it is named after.
fn class_filters(
    tests: &[ChosenTests],
    spell: impl Fn(&[&str], Option<&str>) -> String,
) -> Vec<String> {
    let mut filters = BTreeSet::new();
    for test in tests {
        if test.cases.is_empty() {
            let stem = paths::file_name(&test.path).split('.').take(1);
            filters.insert(spell(&Vec::from_iter(stem), None));
        }
        for case in &test.cases {
            // A mark such as `<2>` tells overloads apart, and is no name.
            let mut names: Vec<_> = case
                .split('.')
                .filter(|name| !name.starts_with('<'))
                .collect();
            let method = names.pop();
            filters.insert(spell(&names, method));
        }
    }
    filters.into_iter().collect()
}

fn can_run(runner: Runner, test: &TestFile) -> bool {
    test.language.test_runners().contains(&runner)
}

/// `path::Class::case` for each case, or the path alone for a whole file.
fn pytest_arguments(tests: &[ChosenTests], folder: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    for test in tests {
        let path = path_from(folder, &test.path);
        if test.cases.is_empty() {
            arguments.push(path);
        } else {
            arguments.extend(
                test.cases
                    .iter()
                    .map(|case| format!("{path}::{}", with_colons(case))),
            );
        }
    }
    arguments
}

/// `package.module.Class.case` for each case, or the module alone for a whole file.
fn django_labels(tests: &[ChosenTests], folder: &str) -> Vec<String> {
    let mut labels = Vec::new();
    for test in tests {
        let path = path_from(folder, &test.path);
        let module = path.trim_end_matches(".py").replace('/', ".");
        labels.extend(test.cases.iter().map(|case| format!("{module}.{case}")));
        if test.cases.is_empty() {
            labels.push(module);
        }
    }
    labels
}

/// The filter applies to all packages, so a single file that must run whole rules it out.
fn go_filter(tests: &[ChosenTests]) -> Vec<String> {
    if tests.iter().any(|test| test.cases.is_empty()) {
        return Vec::new();
    }
    let cases = tests.iter().flat_map(|test| &test.cases);
    let names = Vec::from_iter(BTreeSet::from_iter(cases.map(String::as_str)));
    vec!["-run".to_owned(), format!("^({})$", names.join("|"))]
}

/// The packages, or the whole workspace if one is unknown, and then the cases as filters.
fn cargo_arguments(
    tests: &[ChosenTests],
    crate_of: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    let packages: Option<BTreeSet<_>> = tests.iter().map(|test| crate_of(&test.path)).collect();
    let mut arguments = match packages {
        Some(names) => names
            .iter()
            .map(|name| format!("--package={name}"))
            .collect(),
        None => vec!["--workspace".to_owned()],
    };

    // Filters apply to all packages, so a single file that must run whole rules them out.
    if tests.iter().all(|test| !test.cases.is_empty()) {
        let cases = tests.iter().flat_map(|test| &test.cases);
        let filters: BTreeSet<_> = cases.map(|case| with_colons(case)).collect();
        arguments.push("--".to_owned());
        arguments.extend(filters);
    }
    arguments
}

fn with_colons(dotted_name: &str) -> String {
    dotted_name.replace('.', "::")
}

/// The folder of a file, starting with a dot, since Go takes any other text for an import path.
fn go_package(path: &str) -> String {
    let (folder, _) = paths::split(path);
    if folder.starts_with("../") || folder.starts_with("./") {
        return folder.to_owned();
    }
    format!("./{folder}")
}

/// `path` as a runner that starts in `folder` takes it.
pub fn path_from(folder: &str, path: &str) -> String {
    let folder_parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let path_parts: Vec<_> = path.split('/').collect();
    let shared = folder_parts
        .iter()
        .zip(&path_parts)
        .take_while(|(one, other)| one == other)
        .count();
    let relative = "../".repeat(folder_parts.len() - shared) + &path_parts[shared..].join("/");

    // These would be read as a flag, or as a file of arguments.
    if relative.starts_with(['-', '@']) {
        return format!("./{relative}");
    }
    relative
}
