//! How an import of a query-based language is stored in [`Import::path`].
//!
//! [`Import::path`]: foreword_graph::facts::Import::path

/// The stored path of a package. No dotted name is spelt so.
const PACKAGE: &str = "/";

/// What an import names. The extractor stores it as a text, and the resolver reads it back.
#[derive(Clone, Copy)]
pub enum ImportPath<'a> {
    /// A file. Its import is given no path.
    File,
    /// A package that the language's manifests resolve, as in Go.
    Package,
    /// A type, a function or a namespace, by its dotted name.
    Declaration(&'a str),
}

impl<'a> ImportPath<'a> {
    pub fn decode(stored: &'a str) -> Self {
        match stored {
            "" => Self::File,
            PACKAGE => Self::Package,
            dotted => Self::Declaration(dotted),
        }
    }

    pub(super) fn encode(self) -> &'a str {
        match self {
            Self::File => "",
            Self::Package => PACKAGE,
            Self::Declaration(dotted) => dotted,
        }
    }
}
