//! The repository as a whole: its packages, its main folders, a tour, and the data of its page.

mod deps;
mod folders;
mod overview;
mod page;

pub use deps::Deps;
pub use overview::Overview;
pub use page::{Memories, Memory, page};

use serde::Serialize;

/// What a repository's manifests and lock files say.
#[derive(Default)]
pub struct Manifests {
    pub declared: Vec<Declared>,
    pub launches: Vec<Launch>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    Cargo,
    Npm,
    Python,
}

/// One manifest's demand for a package.
#[derive(Clone, PartialEq, Serialize)]
pub struct Declared {
    #[serde(skip)]
    pub ecosystem: Ecosystem,
    #[serde(skip)]
    pub name: String,
    /// What code may import it as, the surest first.
    #[serde(skip)]
    pub modules: Vec<String>,
    pub manifest: String,
    /// Such as `dev`. Empty for what the product always needs.
    pub group: String,
    pub constraint: String,
    pub locked: Option<String>,
}

/// A way into the code.
#[derive(Clone, Serialize)]
pub struct Launch {
    /// `command`, `library` or `script`.
    pub kind: &'static str,
    pub name: String,
    /// A path from the root, or a Python `module:function`.
    pub target: String,
}

/// A manifest or lock file that cannot be read, in whole or in part.
#[derive(Clone, Serialize)]
pub struct Problem {
    pub path: String,
    pub line: Option<usize>,
    pub reason: String,
}
