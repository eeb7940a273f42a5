//! Which files a command's tools are for, so that an edit of Python is not told of `go test`.

use super::programs::plain_name;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ecosystem {
    DotNet,
    Go,
    JavaScript,
    Jvm,
    Python,
    Ruby,
    Rust,
    /// Of a tool such as `make`, which serves any.
    Other,
}

/// Each with its files' extensions, and its programs.
#[rustfmt::skip]
const KNOWN: [(Ecosystem, &[&str], &[&str]); 7] = [
    (Ecosystem::DotNet, &["cs", "fs", "razor"], &["dotnet"]),
    (Ecosystem::Go, &["go"], &["go", "golangci-lint"]),
    (
        Ecosystem::JavaScript,
        &["astro", "cjs", "js", "jsx", "mjs", "mts", "svelte", "ts", "tsx", "vue"],
        &[
            "biome", "bun", "bunx", "deno", "eslint", "jest", "mocha", "node", "npm", "npx", "pnpm",
            "prettier", "tsc", "vitest", "yarn",
        ],
    ),
    (Ecosystem::Jvm, &["java", "kt", "scala"], &["gradle", "mvn"]),
    (
        Ecosystem::Python,
        &["py", "pyi"],
        &["black", "flake8", "mypy", "nox", "poetry", "pylint", "pyright", "pytest", "python", "ruff", "tox", "uv"],
    ),
    (Ecosystem::Ruby, &["rb"], &["bundle", "rake", "rspec", "rubocop"]),
    (Ecosystem::Rust, &["rs"], &["cargo"]),
];

impl Ecosystem {
    pub fn of_extension(extension: &str) -> Self {
        let known = KNOWN
            .iter()
            .find(|(_, extensions, _)| extensions.contains(&extension));
        known.map_or(Self::Other, |(ecosystem, ..)| *ecosystem)
    }

    /// By the [form](super::Invocation::form) of a command.
    pub(crate) fn of_form(form: &str) -> Self {
        let is_named = |programs: &[&str]| {
            form.split(' ')
                .any(|word| programs.contains(&plain_name(word)))
        };
        let known = KNOWN.iter().find(|(_, _, programs)| is_named(programs));
        known.map_or(Self::Other, |(ecosystem, ..)| *ecosystem)
    }
}
