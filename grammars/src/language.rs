//! The one place where languages are registered.

use crate::Strings;
use crate::family::Family;
use crate::query_based::{self, QueryBased};
use foreword_graph::LanguageId;
use foreword_graph::facts::{FileFacts, Key};

pub const FAMILIES: &[&Family] = &[
    #[cfg(feature = "python")]
    &crate::python::FAMILY,
    #[cfg(feature = "rust")]
    &crate::rust::FAMILY,
    #[cfg(feature = "typescript")]
    &crate::typescript::FAMILY,
    &query_based::FAMILY,
];

/// A way to parse a file. Several may share one module system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    Python,
    Rust,
    TypeScript,
    Tsx,
    JavaScript,
    Vue,
    Svelte,
    Astro,
    /// Has a map, and is not indexed.
    Markdown,
    QueryBased(QueryBased),
}

impl Language {
    /// The language of a file that is indexed.
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "py" | "pyi" if cfg!(feature = "python") => Self::Python,
            "rs" if cfg!(feature = "rust") => Self::Rust,
            "ts" | "mts" | "cts" if cfg!(feature = "typescript") => Self::TypeScript,
            "tsx" if cfg!(feature = "typescript") => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" if cfg!(feature = "typescript") => Self::JavaScript,
            "vue" if cfg!(feature = "components") => Self::Vue,
            "svelte" if cfg!(feature = "components") => Self::Svelte,
            "astro" if cfg!(feature = "components") => Self::Astro,
            _ => Self::QueryBased(QueryBased::of(path)?),
        })
    }

    /// The language of a file that has a map.
    pub fn of_mapped(path: &str) -> Option<Self> {
        let extension = path.rsplit_once('.')?.1;
        let is_markdown = ["md", "markdown", "mdx"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(extension));
        Self::of(path).or((is_markdown && cfg!(feature = "markdown")).then_some(Self::Markdown))
    }

    /// Differs between languages that read the same bytes differently, in every build alike.
    pub fn key(self) -> Key {
        Key::of(if self == Self::Tsx {
            "tsx"
        } else {
            self.name()
        })
    }

    pub fn family(self) -> &'static Family {
        match self {
            #[cfg(feature = "python")]
            Self::Python => &crate::python::FAMILY,
            #[cfg(feature = "rust")]
            Self::Rust => &crate::rust::FAMILY,
            #[cfg(feature = "typescript")]
            Self::TypeScript | Self::Tsx | Self::JavaScript => &crate::typescript::FAMILY,
            Self::Vue | Self::Svelte | Self::Astro => Self::TypeScript.family(),
            _ => &query_based::FAMILY,
        }
    }

    /// Gives nothing if the parser gives up, or if this build lacks the language.
    pub(crate) fn extract(self, text: &str, strings: Strings) -> Option<FileFacts> {
        match self {
            #[cfg(feature = "python")]
            Self::Python => crate::python::extract(text, strings),
            #[cfg(feature = "rust")]
            Self::Rust => crate::rust::extract(text, strings),
            #[cfg(feature = "typescript")]
            Self::TypeScript | Self::Tsx | Self::JavaScript => {
                crate::typescript::extract(text, self, strings)
            }
            #[cfg(feature = "components")]
            Self::Vue | Self::Svelte | Self::Astro => {
                crate::component::extract(text, self, strings)
            }
            #[cfg(feature = "markdown")]
            Self::Markdown => Some(crate::markdown::extract(text)),
            Self::QueryBased(language) => language.extract(text),
            #[cfg(not(feature = "all"))]
            _ => None,
        }
    }

    pub fn id(self) -> LanguageId {
        match self {
            Self::Python => LanguageId::Python,
            Self::Rust => LanguageId::Rust,
            Self::TypeScript | Self::Tsx => LanguageId::TypeScript,
            Self::JavaScript => LanguageId::JavaScript,
            Self::Vue => LanguageId::Vue,
            Self::Svelte => LanguageId::Svelte,
            Self::Astro => LanguageId::Astro,
            Self::Markdown => LanguageId::Markdown,
            Self::QueryBased(language) => language.get().id,
        }
    }

    /// The name that users see.
    pub fn name(self) -> &'static str {
        self.id().name()
    }
}

/// A file that a `tsconfig.json` extends is read if its path has one of these in it.
const SHARED_CONFIGS: [&str; 5] = [
    "tsconfig",
    "ts-config",
    "typescript-config",
    "config-typescript",
    "config/typescript",
];

/// Whether a module locator needs this file's text.
pub fn is_manifest(path: &str) -> bool {
    let name = foreword_base::paths::file_name(path);
    matches!(name, "Cargo.toml" | "package.json" | "pyproject.toml")
        || query_based::is_manifest(name)
        || name.ends_with(".json")
            && (name.starts_with("jsconfig")
                || name == "base.json"
                || SHARED_CONFIGS.iter().any(|word| path.contains(word)))
}
