//! What all parsers of manifests take and give, and how a module locator calls one.

use super::kind::ManifestKind;
use crate::family::{Problems, Project};
use crate::manifest::file::Manifest;
use foreword_base::paths;

/// What a parser does with a manifest that it can read, but its package manager would refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// A value of the wrong type counts as absent. Locators parse so, because one bad dependency
    /// should not cost a package its edges.
    Lenient,
    /// The file is malformed. The list of dependencies parses so, because it would otherwise be
    /// incomplete without saying so.
    Strict,
}

/// The one function that parses a format.
pub type Parser<T> = fn(&str, Strictness) -> Result<T, Malformed>;

/// What is wrong in a manifest or lock file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    /// Counted from 1.
    pub line: Option<usize>,
    pub reason: String,
}

impl Malformed {
    pub fn at_line(line: usize, reason: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            reason: reason.into(),
        }
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    memchr::memchr_iter(b'\n', before).count() + 1
}

/// Parses all manifests of one kind for a locator, and gives each with its folder.
pub fn parse_all<'a, T>(
    project: &Project<'a>,
    kind: ManifestKind,
    parser: Parser<T>,
    problems: &mut Problems,
) -> Vec<(&'a str, T)> {
    let mut parsed = Vec::new();
    for manifest in project.manifests {
        if ManifestKind::of(manifest.path) == Some(kind)
            && let Some(value) = parse_one(manifest, parser, problems)
        {
            parsed.push((paths::folder(manifest.path), value));
        }
    }
    parsed
}

/// Parses a manifest for a locator. One that is malformed is added to `problems`, with its line.
pub fn parse_one<T>(manifest: &Manifest, parser: Parser<T>, problems: &mut Problems) -> Option<T> {
    let text = manifest.text.trim_start_matches('\u{feff}');
    match parser(text, Strictness::Lenient) {
        Ok(value) => Some(value),
        Err(Malformed { line, reason }) => {
            let line = line.unwrap_or(1);
            problems.push((manifest.path.to_owned(), format!("line {line}: {reason}")));
            None
        }
    }
}
