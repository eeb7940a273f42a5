//! Writes the command by which a project runs some tests.

use crate::codebase::Codebase;
use foreword_base::paths;
use foreword_base::text::printable;
use foreword_graph::query::{ChosenTests, Runner, path_from, runner_arguments};
use foreword_search::likely_tests::LikelyTest;

/// The files in which a Python project may name pytest.
const PYTEST_FILES: [&str; 6] = [
    "pytest.ini",
    "conftest.py",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
];

/// A lock file, and the words that run a program of the project which has it.
type Launcher = (&'static str, &'static [&'static str]);

const PYTHON_LAUNCHERS: [Launcher; 4] = [
    ("uv.lock", &["uv", "run"]),
    ("poetry.lock", &["poetry", "run"]),
    ("pdm.lock", &["pdm", "run"]),
    ("Pipfile.lock", &["pipenv", "run"]),
];
const NODE_LAUNCHERS: [Launcher; 3] = [
    ("pnpm-lock.yaml", &["pnpm", "exec"]),
    ("yarn.lock", &["yarn"]),
    ("bun.lock", &["bunx"]),
];

/// Tests that one command runs.
struct Batch {
    runner: Runner,
    /// Where the runner starts.
    folder: String,
    tests: Vec<ChosenTests>,
}

/// The commands, and the tests for which no runner is known.
pub struct Commands {
    /// Each is for a POSIX shell in the folder from which the question is asked.
    pub lines: Vec<String>,
    pub without_runner: Vec<String>,
}

/// `runner` is the one to use, or None to tell it from the project's files.
pub fn commands(
    codebase: &dyn Codebase,
    asked_from: &str,
    runner: Option<Runner>,
    tests: &[LikelyTest],
) -> Commands {
    let mut batches = Vec::<Batch>::new();
    let mut without_runner = Vec::new();
    for test in tests {
        let Some((runner, folder)) = runner_for(codebase, runner, test) else {
            without_runner.push(test.path.clone());
            continue;
        };
        let is_same = |batch: &Batch| batch.runner == runner && batch.folder == folder;
        let position = batches.iter().position(is_same).unwrap_or_else(|| {
            batches.push(Batch {
                runner,
                folder: folder.to_owned(),
                tests: Vec::new(),
            });
            batches.len() - 1
        });
        batches[position].add(test);
    }

    let lines = batches.iter().map(|batch| batch.line(codebase, asked_from));
    Commands {
        lines: lines.collect(),
        without_runner,
    }
}

/// The runner of the nearest project around a test, with that project's folder.
fn runner_for<'t>(
    codebase: &dyn Codebase,
    chosen: Option<Runner>,
    test: &'t LikelyTest,
) -> Option<(Runner, &'t str)> {
    let mut runners = test.language.test_runners().to_vec();
    runners.retain(|&runner| chosen.is_none_or(|chosen| chosen == runner));

    for folder in paths::upwards(paths::folder(&test.path)) {
        let mut used = runners.iter();
        if let Some(&runner) = used.find(|&&runner| is_used_in(codebase, runner, folder)) {
            return Some((runner, folder));
        }
    }
    // pytest also runs the tests of `unittest`, and needs no settings.
    // `dotnet` finds the solution at the top.
    let needs_no_settings =
        |runner: &Runner| chosen.is_some() || matches!(runner, Runner::Pytest | Runner::Dotnet);
    Some((runners.into_iter().find(needs_no_settings)?, ""))
}

fn is_used_in(codebase: &dyn Codebase, runner: Runner, folder: &str) -> bool {
    let text_of = |name: &str| codebase.text_at(&paths::join(folder, name)?);
    let names = |file: &str, word: &str| text_of(file).is_some_and(|text| text.contains(word));
    match runner {
        // A `conftest.py` may lie deep among the tests, and so marks no project.
        Runner::Pytest => {
            let is_project = ["pyproject.toml", "setup.py", "pytest.ini", "manage.py"]
                .iter()
                .any(|name| text_of(name).is_some());
            is_project && PYTEST_FILES.iter().any(|file| names(file, "pytest"))
        }
        Runner::Django => text_of("manage.py").is_some(),
        Runner::Jest => names("package.json", "\"jest\""),
        Runner::Vitest => names("package.json", "\"vitest\""),
        Runner::Mocha => names("package.json", "\"mocha\""),
        // Cargo finds the workspace from any of its packages.
        Runner::Cargo => text_of("Cargo.toml").is_some(),
        Runner::Go => text_of("go.mod").is_some(),
        // A module finds the others that it needs only in a build that starts at the top.
        Runner::Maven => {
            let mut above = paths::upwards(folder).skip(1);
            text_of("pom.xml").is_some()
                && !above.any(|outer| {
                    paths::join(outer, "pom.xml").is_some_and(|path| codebase.has_file(&path))
                })
        }
        Runner::Gradle => text_of("build.gradle")
            .or_else(|| text_of("build.gradle.kts"))
            .is_some(),
        Runner::Dotnet => text_of(&format!("{}.csproj", paths::file_name(folder))).is_some(),
    }
}

impl Batch {
    fn add(&mut self, test: &LikelyTest) {
        let Some(known) = self.tests.iter_mut().find(|known| known.path == test.path) else {
            self.tests.push(ChosenTests {
                path: test.path.clone(),
                cases: Vec::from_iter(test.name.clone()),
            });
            return;
        };
        match &test.name {
            Some(name) if !known.cases.is_empty() => known.cases.push(name.clone()),
            _ => known.cases.clear(),
        }
    }

    /// The script by which the project runs its own version of Maven or Gradle.
    fn wrapper(&self, codebase: &dyn Codebase) -> Option<String> {
        let name = match self.runner {
            Runner::Maven => "mvnw",
            Runner::Gradle => "gradlew",
            _ => return None,
        };
        let mut places = paths::upwards(&self.folder).filter_map(|up| paths::join(up, name));
        let script = path_from(&self.folder, &places.find(|path| codebase.has_file(path))?);
        Some(if script == name {
            format!("./{name}")
        } else {
            script
        })
    }

    fn line(&self, codebase: &dyn Codebase, asked_from: &str) -> String {
        let launcher = |launchers: &[Launcher]| {
            let has = |name| {
                let mut places =
                    paths::upwards(&self.folder).filter_map(|up| paths::join(up, name));
                places.any(|path| codebase.has_file(&path))
            };
            let found = launchers.iter().find(|(lock, _)| has(lock));
            found.map(|&(_, words)| words)
        };
        let python = launcher(&PYTHON_LAUNCHERS).unwrap_or_default();
        let node = launcher(&NODE_LAUNCHERS).unwrap_or(&["npx"]);
        let wrapper = self.wrapper(codebase);
        let program = match self.runner {
            Runner::Pytest => [python, &["pytest"]].concat(),
            Runner::Django => [python, &["python", "manage.py", "test"]].concat(),
            Runner::Jest => [node, &["jest"]].concat(),
            Runner::Vitest => [node, &["vitest", "run"]].concat(),
            Runner::Mocha => [node, &["mocha"]].concat(),
            Runner::Cargo => vec!["cargo", "test"],
            Runner::Go => vec!["go", "test"],
            Runner::Maven => vec![wrapper.as_deref().unwrap_or("mvn"), "test"],
            Runner::Gradle => vec![wrapper.as_deref().unwrap_or("gradle"), "test"],
            Runner::Dotnet => vec!["dotnet", "test"],
        };

        let crate_of = |path: &str| codebase.cargo_package_of(path);
        let arguments = runner_arguments(self.runner, &self.tests, &self.folder, crate_of);
        let words = arguments.iter().map(|argument| quote(argument));
        let command = format!("{} {}", program.join(" "), Vec::from_iter(words).join(" "));
        if self.folder == asked_from {
            return command;
        }
        let folder = match path_from(asked_from, &self.folder) {
            relative if relative.starts_with('.') => relative,
            relative => format!("./{relative}"),
        };
        format!("(cd {} && {command})", quote(&folder))
    }
}

fn quote(word: &str) -> String {
    let word = printable(word);
    let quoted = shlex::try_quote(&word).expect("a printable text has no zero byte");
    quoted.into_owned()
}
