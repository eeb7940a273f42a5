//! What manifests and lock files declare. The indexer parses them, and a survey compares them with
//! the imports.

use crate::toolchain::Ecosystem;
use foreword_base::text::printable;
use serde::{Serialize, Serializer};
use std::fmt::{self, Display, Formatter};

/// What a repository's manifests and lock files say.
#[derive(Default)]
pub struct Manifests {
    pub declared: Vec<DeclaredPackage>,
    pub entry_points: Vec<EntryPoint>,
    pub problems: Vec<ManifestProblem>,
}

/// The group of a package that only other packages need. It is listed only if code imports it.
pub const INDIRECT_GROUP: &str = "indirect";

/// One manifest's dependency on a package.
#[derive(Clone, PartialEq, Serialize)]
pub struct DeclaredPackage {
    #[serde(skip)]
    pub ecosystem: Ecosystem,
    #[serde(skip)]
    pub name: String,
    /// What code may import it as, the surest first.
    #[serde(skip)]
    pub modules: Vec<String>,
    /// The manifest's path from the root.
    pub manifest: String,
    /// Such as `dev`. Empty for what the product always needs.
    pub group: String,
    /// The versions that the manifest allows, as it writes them.
    pub constraint: String,
    /// The version in the lock file.
    pub locked: Option<String>,
}

/// An entry point: a way into the code.
#[derive(Clone, Serialize)]
pub struct EntryPoint {
    pub kind: EntryPointKind,
    /// Empty for a file that no manifest names.
    pub name: String,
    /// A path from the root, or a Python `module:function`.
    pub target: String,
}

/// The kinds of [`EntryPoint`], in the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryPointKind {
    /// A command that a manifest names.
    Command,
    /// A library that a manifest names.
    Library,
    /// A file with a main function.
    Program,
    /// A file that runs from its top level.
    Script,
}

impl EntryPointKind {
    fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Library => "library",
            Self::Program => "program",
            Self::Script => "script",
        }
    }
}

impl Serialize for EntryPointKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A manifest or lock file that cannot be read, in whole or in part.
#[derive(Clone, Serialize)]
pub struct ManifestProblem {
    pub path: String,
    pub line: Option<usize>,
    pub reason: String,
}

/// `command shop: shop.cli:main`.
impl Display for EntryPoint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(self.kind.name())?;
        if !self.name.is_empty() {
            write!(out, " {}", printable(&self.name))?;
        }
        write!(out, ": {}", printable(&self.target))
    }
}

impl Display for ManifestProblem {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", printable(&self.path))?;
        if let Some(line) = self.line {
            write!(out, ":{line}")?;
        }
        write!(out, ": {}", printable(&self.reason))
    }
}
