//! What is known of particular programs: which start others, which check a project, and which set
//! it up.

use foreword_shell::{SimpleCommand, program_name};
use serde::{Deserialize, Serialize};

/// Each starts the program that follows these words.
#[rustfmt::skip]
const LAUNCHERS: &[&[&str]] = &[
    &["bundle", "exec"], &["bunx"], &["conda", "run"], &["hatch", "run"], &["npm", "exec"], &["npx"],
    &["pdm", "run"], &["pipenv", "run"], &["pipx", "run"], &["pixi", "run"], &["pnpm", "dlx"],
    &["pnpm", "exec"], &["poetry", "run"], &["rye", "run"], &["uv", "run"], &["uvx"], &["xvfb-run"],
    &["yarn", "dlx"], &["yarn", "exec"],
];
/// Each runs a script, which for a package manager is one of the manifest's.
const INTERPRETERS: &[&str] = &[
    "bash", "node", "perl", "php", "py", "python", "ruby", "sh", "ts-node", "tsx",
];
const PACKAGE_MANAGERS: &[&str] = &["bun", "npm", "pnpm", "yarn"];
/// Their first operand says what they do.
#[rustfmt::skip]
const WITH_SUBCOMMAND: &[&str] = &[
    "apt", "apt-get", "bazel", "brew", "bundle", "cargo", "composer", "conda", "deno",
    "django-admin", "docker", "docker-compose", "dotnet", "git", "go", "gradle", "just", "make",
    "manage.py", "mix", "mvn", "pip", "poetry", "rake", "ruff", "setup.py", "swift", "task", "uv",
];

#[rustfmt::skip]
const TEST_TOOLS: &[&str] = &[
    "ava", "busted", "ctest", "jest", "mocha", "nextest", "nosetests", "nox", "phpunit", "playwright",
    "py.test", "pytest", "rspec", "run_tests", "runtests", "test", "tests", "tox", "unittest",
    "verify", "vitest",
];
#[rustfmt::skip]
const LINT_TOOLS: &[&str] = &[
    "biome", "black", "check", "clippy", "eslint", "flake8", "fmt", "format", "golangci-lint",
    "lint", "mypy", "pre-commit", "prettier", "pylint", "pyright", "rubocop", "shellcheck", "tsc",
    "type-check", "typecheck", "vet",
];
const BUILD_TOOLS: &[&str] = &[
    "assemble", "build", "cmake", "compile", "make", "ninja", "package",
];

/// Programs and subcommands that prepare a machine or a project.
#[rustfmt::skip]
const SET_UP_TOOLS: &[&str] = &[
    "add", "bootstrap", "build_ext", "chmod", "ci", "codegen", "compose", "configure", "cp",
    "createdb", "develop", "fetch", "generate", "get", "i", "install", "ln", "makemigrations",
    "migrate", "mkdir", "mod", "mv", "restore", "setup", "start", "submodule", "sync", "touch",
    "up", "update", "venv", "virtualenv",
];
/// With one of these, a linter changes files.
const FIXING_OPTIONS: &[&str] = &["--fix", "--write"];
/// Subcommands of git after which the work tree holds other code.
const GIT_SWITCHES: &[&str] = &[
    "checkout", "merge", "pull", "rebase", "reset", "restore", "revert", "stash", "switch",
];

/// Programs that do the same job, so that asking for one turns away from the others.
#[rustfmt::skip]
const RIVALS: &[&[&str]] = &[
    &["bun", "npm", "pnpm", "yarn"], &["conda", "pip", "pipenv", "poetry", "uv"],
    &["docker", "podman"], &["gradle", "mvn"], &["jest", "mocha", "vitest"],
    &["black", "flake8", "pylint", "ruff"],
];

/// What a command checks.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Purpose {
    Test,
    Lint,
    Build,
}

impl Purpose {
    /// `tool` is a program, and perhaps its subcommand.
    pub(super) fn of(tool: &[String]) -> Option<Self> {
        let name = action_of(tool);
        let purposes = [
            (Self::Test, TEST_TOOLS),
            (Self::Lint, LINT_TOOLS),
            (Self::Build, BUILD_TOOLS),
        ];
        let (purpose, _) = purposes.iter().find(|(_, tools)| tools.contains(&name))?;
        // In a project's root, a script of one of these names is somebody's experiment.
        let is_scratch = matches!(tool, [script] if script.starts_with("test."));
        (!is_scratch).then_some(*purpose)
    }
}

/// How many of the first `words` only start what follows them, as `uv run` and `python -m` do.
pub fn launcher_length(words: &[String]) -> usize {
    let Some(program) = words.first().map(|path| plain_name(path)) else {
        return 0;
    };
    let starts_so = |launcher: &&&[&str]| {
        launcher[0] == program
            && words[1..]
                .iter()
                .take(launcher.len() - 1)
                .eq(&launcher[1..])
    };
    if let Some(launcher) = LAUNCHERS.iter().find(starts_so) {
        let rest = &words[launcher.len()..];
        return match rest.first() {
            // An option may have a value, so the program is not known.
            Some(next) if !next.starts_with('-') => launcher.len() + launcher_length(rest),
            _ => 0,
        };
    }

    let next = words.get(1).map(String::as_str);
    let takes_two = if INTERPRETERS.contains(&program) {
        next == Some("-m")
    } else if PACKAGE_MANAGERS.contains(&program) {
        next == Some("run")
    } else {
        return 0;
    };
    let length = if takes_two { 2 } else { 1 };
    if length < words.len() { length } else { 0 }
}

/// How many of the first `words` name the tool: one, or two with a subcommand.
pub fn tool_length(words: &[String]) -> usize {
    match words {
        [program, next, ..]
            if WITH_SUBCOMMAND.contains(&plain_name(program)) && !next.starts_with('-') =>
        {
            2
        }
        _ => words.len().min(1),
    }
}

/// A program's name without what differs between its copies: `python` for `.venv/bin/python3.12`,
/// and `gradle` for `./gradlew`.
pub fn plain_name(path: &str) -> &str {
    let name = program_name(path);
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    match unnumbered {
        "python" | "pip" => unnumbered,
        "gradlew" => "gradle",
        "mvnw" => "mvn",
        _ => name,
    }
}

/// The word that says what a tool does: `test` for `cargo test`, `test:unit` and `scripts/test.sh`.
fn action_of(tool: &[String]) -> &str {
    let name = tool.last().map_or("", |word| plain_name(word));
    let stem = match name.rsplit_once('.') {
        Some((stem, "js" | "py" | "sh" | "ts")) => stem,
        _ => name,
    };
    stem.split(':').next().unwrap_or_default()
}

pub fn sets_up(tool: &[String], arguments: &[String]) -> bool {
    let has = |options: &[&str]| {
        arguments
            .iter()
            .any(|word| options.contains(&word.as_str()))
    };
    let action = action_of(tool);
    let formats = matches!(action, "black" | "fmt" | "format") && !has(&["--check"]);
    // As in `uv pip install` and `prisma generate`.
    let second_action = arguments.first().map_or("", String::as_str);
    SET_UP_TOOLS.contains(&action)
        || (Purpose::of(tool).is_none() && SET_UP_TOOLS.contains(&second_action))
        || formats
        || has(FIXING_OPTIONS)
}

pub fn switches_code(command: &SimpleCommand) -> bool {
    let subcommand = command.git_arguments().first();
    subcommand.is_some_and(|name| GIT_SWITCHES.contains(&name.as_str()))
}

/// The other programs that do the job of this one.
pub fn rivals_of(program: &str) -> impl Iterator<Item = &'static str> {
    let groups = RIVALS.iter().filter(move |group| group.contains(&program));
    groups
        .flat_map(|group| group.iter().copied())
        .filter(move |rival| *rival != program)
}
