//! The package ecosystems and the test runners that answers know.

use serde::Serialize;

/// A package manager whose manifests are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    Cargo,
    Go,
    /// Also Gradle's packages.
    Maven,
    Npm,
    NuGet,
    Python,
}

/// A test runner for which arguments can be written.
#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Runner {
    Pytest,
    Django,
    Jest,
    Vitest,
    Mocha,
    Cargo,
    Go,
    Maven,
    Gradle,
    Dotnet,
}

impl Runner {
    /// The names that `parse` takes.
    pub const NAMES: [&str; 10] = [
        "pytest", "django", "jest", "vitest", "mocha", "cargo", "go", "maven", "gradle", "dotnet",
    ];
}
