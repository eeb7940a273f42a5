//! The one place where languages are registered.

use crate::family::Family;
use crate::{python, rust, typescript};
use foreword_graph::facts::FileFacts;

pub const FAMILIES: [&Family; 3] = [&python::FAMILY, &rust::FAMILY, &typescript::FAMILY];

/// A way to parse a file. Several may share one module system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    Python,
    Rust,
    TypeScript,
    Tsx,
    JavaScript,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "py" | "pyi" => Self::Python,
            "rs" => Self::Rust,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            _ => return None,
        })
    }

    pub fn family(self) -> &'static Family {
        match self {
            Self::Python => &python::FAMILY,
            Self::Rust => &rust::FAMILY,
            Self::TypeScript | Self::Tsx | Self::JavaScript => &typescript::FAMILY,
        }
    }

    /// Gives nothing if the parser gives up.
    pub(crate) fn extract(self, text: &str) -> Option<FileFacts> {
        match self {
            Self::Python => python::extract(text),
            Self::Rust => rust::extract(text),
            Self::TypeScript | Self::Tsx | Self::JavaScript => typescript::extract(text, self),
        }
    }

    /// The name that users see.
    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Rust => "rust",
            Self::TypeScript | Self::Tsx => "typescript",
            Self::JavaScript => "javascript",
        }
    }
}

/// Whether a module locator needs this file's text.
pub fn is_manifest(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    matches!(name, "Cargo.toml" | "package.json" | "pyproject.toml" | "setup.cfg")
        || name.ends_with(".json")
            && (name.contains("tsconfig")
                || name.starts_with("jsconfig")
                || path.contains("config/"))
}
