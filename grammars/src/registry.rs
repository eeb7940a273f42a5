//! Ties each language to its extractor and its family. This is the one file that names them all.

use crate::family::{Family, Stub};
use crate::language::Language;
use crate::macro_rules::{MacroSummary, SharedMacros};
use crate::manifest::file::Manifest;
use crate::query_based::QueryBased;
use crate::strings::Strings;
use foreword_graph::facts::FileFacts;
use std::sync::OnceLock;

/// The families that this build has.
pub const FAMILIES: &[&Family] = &[
    #[cfg(feature = "python")]
    &crate::python::FAMILY,
    #[cfg(feature = "rust")]
    &crate::rust::FAMILY,
    #[cfg(feature = "typescript")]
    &crate::typescript::FAMILY,
    #[cfg(feature = "go")]
    &crate::go::FAMILY,
    #[cfg(feature = "java")]
    &crate::java::FAMILY,
    #[cfg(feature = "csharp")]
    &crate::csharp::FAMILY,
    &QUERY_BASED,
];

/// Stands for all query-based languages. Their own data takes the place of a family's.
static QUERY_BASED: Family = Family {
    is_test_file: |name| {
        QueryBased::of(name).is_some_and(|language| (language.get().is_test_file)(name))
    },
    ..Family::PLAIN
};

impl Language {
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
            #[cfg(feature = "go")]
            Self::Go => &crate::go::FAMILY,
            #[cfg(feature = "java")]
            Self::Java => &crate::java::FAMILY,
            #[cfg(feature = "csharp")]
            Self::CSharp => &crate::csharp::FAMILY,
            _ => &QUERY_BASED,
        }
    }

    /// Gives nothing if the parser gives up, or if this build lacks the language.
    pub(crate) fn extract(
        self,
        text: &str,
        strings: Strings,
        macros: &SharedMacros,
    ) -> Option<FileFacts> {
        match self {
            #[cfg(feature = "python")]
            Self::Python => crate::python::extract(text, strings),
            #[cfg(feature = "rust")]
            Self::Rust => crate::rust::extract(text, strings, macros),
            #[cfg(feature = "typescript")]
            Self::TypeScript | Self::Tsx | Self::JavaScript => {
                crate::typescript::extract(text, self, strings)
            }
            #[cfg(feature = "components")]
            Self::Vue | Self::Svelte | Self::Astro => {
                crate::component::extract(text, self, strings)
            }
            #[cfg(feature = "go")]
            Self::Go => crate::go::extract(text, strings),
            #[cfg(feature = "java")]
            Self::Java => crate::java::extract(text, strings),
            #[cfg(feature = "csharp")]
            Self::CSharp => crate::csharp::extract(text, strings),
            #[cfg(feature = "markdown")]
            Self::Markdown => Some(crate::markdown::extract(text)),
            Self::QueryBased(language) => language.extract(text),
            #[cfg(not(feature = "all"))]
            _ => None,
        }
    }
}

/// The macros that each Rust file is to be extracted with. `files` has the path and the summary of
/// all of them.
pub fn shared_macros<'a>(
    files: &[(&'a str, &'a MacroSummary)],
    manifests: &[Manifest],
) -> Vec<SharedMacros<'a>> {
    #[cfg(feature = "rust")]
    return crate::rust::shared_macros(files, manifests);
    #[cfg(not(feature = "rust"))]
    return files.iter().map(|_| SharedMacros::default()).collect();
}

impl Family {
    /// The facts of its stubs, which are parsed when first needed.
    pub fn library(&'static self) -> &'static [FileFacts] {
        static PARSED: [OnceLock<Vec<FileFacts>>; FAMILIES.len()] =
            [const { OnceLock::new() }; FAMILIES.len()];

        let parse =
            |stub: &Stub| crate::extraction::extract(self.stub_language, stub.text.as_bytes());
        PARSED[self.index()].get_or_init(|| self.stubs.iter().map(parse).collect())
    }

    /// Its position in [`FAMILIES`].
    pub fn index(&self) -> usize {
        FAMILIES
            .iter()
            .position(|family| family.id == self.id)
            .expect("`FAMILIES` lists every family")
    }
}
