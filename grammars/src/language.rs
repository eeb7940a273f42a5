//! The languages, and the file names that belong to each. `registry` ties each to its code.

use crate::query_based::{Description, QueryBased};
use foreword_graph::LanguageId;
use foreword_graph::facts::Key;

const MARKDOWN_EXTENSIONS: [&str; 3] = ["md", "markdown", "mdx"];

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
    Go,
    Java,
    CSharp,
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
            "go" if cfg!(feature = "go") => Self::Go,
            "java" if cfg!(feature = "java") => Self::Java,
            "cs" if cfg!(feature = "csharp") => Self::CSharp,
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

    pub fn id(self) -> LanguageId {
        match self {
            Self::Python => LanguageId::Python,
            Self::Rust => LanguageId::Rust,
            Self::TypeScript | Self::Tsx => LanguageId::TypeScript,
            Self::JavaScript => LanguageId::JavaScript,
            Self::Vue => LanguageId::Vue,
            Self::Svelte => LanguageId::Svelte,
            Self::Astro => LanguageId::Astro,
            Self::Go => LanguageId::Go,
            Self::Java => LanguageId::Java,
            Self::CSharp => LanguageId::CSharp,
            Self::Markdown => LanguageId::Markdown,
            Self::QueryBased(language) => language.get().id,
        }
    }

    /// The rules by which query-based code sees its declarations. Kotlin's serve for Java's.
    pub fn description(self) -> Option<&'static Description> {
        match self {
            Self::QueryBased(language) => Some(language.get()),
            Self::Java => QueryBased::of(".kt").map(QueryBased::get),
            _ => None,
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
