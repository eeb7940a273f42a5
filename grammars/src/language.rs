//! The one place where languages are registered.

use crate::family::Family;
use crate::query_based::{self, QueryBased};
use crate::strings::Strings;
use foreword_graph::LanguageId;
use foreword_graph::facts::{FileFacts, Key};

const MARKDOWN_EXTENSIONS: [&str; 3] = ["md", "markdown", "mdx"];

/// The families that this build has.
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
    /// Has a line map, but is not indexed.
    Markdown,
    QueryBased(QueryBased),
}

impl Language {
    /// The language of a file that is indexed, by its extension. None if this build lacks it.
    pub fn of(path: &str) -> Option<Self> {
        let (_stem, extension) = path.rsplit_once('.')?;
        let language = match extension {
            "py" | "pyi" if cfg!(feature = "python") => Self::Python,
            "rs" if cfg!(feature = "rust") => Self::Rust,
            "ts" | "mts" | "cts" if cfg!(feature = "typescript") => Self::TypeScript,
            "tsx" if cfg!(feature = "typescript") => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" if cfg!(feature = "typescript") => Self::JavaScript,
            "vue" if cfg!(feature = "components") => Self::Vue,
            "svelte" if cfg!(feature = "components") => Self::Svelte,
            "astro" if cfg!(feature = "components") => Self::Astro,
            _ => Self::QueryBased(QueryBased::of(path)?),
        };
        Some(language)
    }

    /// The language of a file that has a line map: one that is indexed, or Markdown.
    pub fn of_mapped(path: &str) -> Option<Self> {
        if cfg!(feature = "markdown") && is_markdown(path) {
            return Some(Self::Markdown);
        }
        Self::of(path)
    }

    /// Stands for the language in the keys of cached facts. It is the same in every build, and
    /// differs between languages that read the same bytes differently.
    pub fn key(self) -> Key {
        match self {
            // TSX has TypeScript's name, but another grammar.
            Self::Tsx => Key::of("tsx"),
            _ => Key::of(self.name()),
        }
    }

    /// The languages whose files it can import, with the rules that they share.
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

fn is_markdown(path: &str) -> bool {
    let Some((_stem, extension)) = path.rsplit_once('.') else {
        return false;
    };
    MARKDOWN_EXTENSIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
}
