//! A rule, with when it is told and what speaks for it.

use crate::entry::{Entry, Kind};
use crate::run::{Ecosystem, Purpose};
use crate::time::Time;
use foreword_base::hash::hash;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub kind: RuleKind,
    /// Made of the user's words, or of commands that were run. Never of any output.
    pub text: String,
    /// Newest first, and never empty.
    pub evidence: Vec<Evidence>,
    pub triggers: Vec<Trigger>,
    /// See [`Entry::project`].
    pub project: String,
    /// The form of the command that it recommends, if it names one.
    pub recommended: Option<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RuleKind {
    /// The user's own words.
    Correction,
    /// How the tests, a linter or the build are run.
    Command,
    /// A command that keeps failing, and the one that works in its place.
    Warning,
}

/// One entry that speaks for a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub id: String,
    pub session: String,
    pub time: Time,
    /// What happened, such as "`pytest -q` passed".
    pub text: String,
}

/// A moment at which a rule applies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trigger {
    /// A context window opens.
    Start,
    /// A command of this [form](crate::Invocation::form) is about to run.
    Form(String),
    /// This program is about to run.
    Program(String),
    /// Such a check is due.
    Check(Purpose),
    /// Such code has been edited, so its tests and linters are due.
    Edit(Ecosystem),
}

impl Rule {
    pub fn time(&self) -> Time {
        self.evidence
            .first()
            .map(|newest| newest.time)
            .unwrap_or_default()
    }

    /// As recall and the hook see it.
    pub fn entry(&self) -> Entry {
        Entry {
            id: self.id.clone(),
            kind: Kind::Rule,
            time: self.time(),
            text: self.text.clone(),
            tags: vec![self.kind.to_string()],
            project: self.project.clone(),
            ..Entry::default()
        }
    }
}

impl RuleKind {
    /// That of a rule's [entry](Rule::entry).
    pub fn of(entry: &Entry) -> Option<Self> {
        if entry.kind != Kind::Rule {
            return None;
        }
        entry.tags.first()?.parse().ok()
    }
}

impl Trigger {
    /// The key under which the view lists the rules that it sets off.
    pub(crate) fn key(&self) -> u64 {
        hash(&match self {
            Self::Start => "rule at start".to_owned(),
            Self::Form(form) => format!("rule for form {form}"),
            Self::Program(name) => format!("rule for program {name}"),
            Self::Check(purpose) => format!("rule for check {purpose}"),
            Self::Edit(ecosystem) => format!("rule for edit {ecosystem}"),
        })
    }
}
