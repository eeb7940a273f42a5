//! Sets of paths, written as in `.gitignore`.

use super::error::RulesError;
use foreword_base::patterns::{self, BadPattern, Matcher};
use serde::Deserialize;

/// Patterns as the settings write them: one, or a list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "OneOrMany")]
pub(super) struct Patterns(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a pattern or a list of patterns")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Patterns {
    fn from(written: OneOrMany) -> Self {
        match written {
            OneOrMany::One(pattern) => Self(vec![pattern]),
            OneOrMany::Many(patterns) => Self(patterns),
        }
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that add paths to the set, as opposed to those with `!`, which take paths out.
    pub fn positive(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|pattern| !pattern.starts_with('!'))
    }
}

/// Compiled patterns.
pub(super) struct PathSet(Matcher);

impl PathSet {
    pub fn new(patterns: &[String]) -> Result<Self, RulesError> {
        match patterns::compile(patterns) {
            Ok(matcher) => Ok(Self(matcher)),
            Err(BadPattern { pattern, reason }) => Err(RulesError::Pattern { pattern, reason }),
        }
    }

    /// The match nearest to the file decides, so `!` can take a file out of a folder.
    pub fn contains(&self, path: &str) -> bool {
        let is_folder = false;
        self.0
            .matched_path_or_any_parents(path.trim_start_matches('/'), is_folder)
            .is_ignore()
    }
}
