//! The rules and excuses as `.enola/foreword.toml` writes them.

use serde::Deserialize;

/// Paths, written as in `.gitignore`.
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

#[derive(Clone, Debug, Deserialize)]
pub struct Rule {
    pub(super) name: String,
    /// Shown with each violation.
    #[serde(default)]
    pub(super) reason: String,
    /// Whether test code must keep to it too.
    #[serde(default)]
    pub(super) tests: bool,
    #[serde(flatten)]
    pub(super) demand: Demand,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Demand {
    NoImport {
        from: Patterns,
        #[serde(default)]
        to: Patterns,
        #[serde(default)]
        packages: Patterns,
    },
    /// The highest first. None may import one above it.
    Layers { layers: Vec<Patterns> },
    NoCycles {
        #[serde(default)]
        paths: Patterns,
        #[serde(default)]
        between: Unit,
    },
    KeepPublic {
        #[serde(default)]
        paths: Patterns,
    },
    KeepEndpoints {
        #[serde(default)]
        paths: Patterns,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unit {
    #[default]
    Files,
    Folders,
}

/// Lets a rule's violations in some files pass.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Excuse {
    pub(super) rule: String,
    pub(super) path: Patterns,
    /// Only those that concern this file, package or symbol.
    pub(super) target: Option<String>,
    pub(super) reason: String,
}

impl Rule {
    /// Whether it can only be judged against an earlier snapshot.
    pub fn needs_base(&self) -> bool {
        matches!(
            self.demand,
            Demand::KeepPublic { .. } | Demand::KeepEndpoints { .. }
        )
    }
}

/// Why the rules cannot be applied.
#[derive(Debug, thiserror::Error)]
pub enum BadRules {
    #[error("there are no rules; add a `[[rules]]` table")]
    None,
    #[error("two rules are named {0:?}; rename one")]
    SameName(String),
    #[error(
        "in the rule {rule:?}, {pattern:?} matches no indexed file; correct or remove it, and write a `[` of a name as `\\[`"
    )]
    NoMatch { rule: String, pattern: String },
    #[error("the rule {rule:?} needs {wanted}")]
    Incomplete { rule: String, wanted: &'static str },
    #[error("the pattern {pattern:?} is malformed: {reason}")]
    Pattern { pattern: String, reason: String },
    #[error("an excuse names the rule {0:?}, which does not exist")]
    NoSuchRule(String),
    #[error("an excuse for the rule {0:?} needs a path and a reason")]
    NoReason(String),
}
