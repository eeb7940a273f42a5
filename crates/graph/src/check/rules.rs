//! The rules and excuses as `.enola/foreword.toml` writes them.

use super::patterns::Patterns;
use serde::Deserialize;

/// One `[[rules]]` table.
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
    pub(super) kind: RuleKind,
}

/// What a rule demands. Where `paths` selects nothing itself, it starts from all files.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum RuleKind {
    /// The files `from` may use neither the files `to` nor the `packages`.
    NoImport {
        from: Patterns,
        #[serde(default)]
        to: Patterns,
        #[serde(default)]
        packages: Patterns,
    },
    /// No layer may use one above it. The highest is listed first.
    Layers { layers: Vec<Patterns> },
    /// The imports that run on loading may form no cycle.
    NoCycles {
        #[serde(default)]
        paths: Patterns,
        #[serde(default)]
        between: CycleUnit,
    },
    /// No public symbol or export may be lost.
    KeepPublic {
        #[serde(default)]
        paths: Patterns,
    },
    /// No route may be removed.
    KeepEndpoints {
        #[serde(default)]
        paths: Patterns,
    },
}

/// What a cycle of imports runs between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CycleUnit {
    #[default]
    Files,
    Folders,
}

/// One `[[excuses]]` table, which lets a rule's violations in some files pass.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Excuse {
    pub(super) rule: String,
    pub(super) path: Patterns,
    /// Only the violations that concern this file, package or symbol.
    pub(super) target: Option<String>,
    pub(super) reason: String,
}

impl Rule {
    /// Whether it can only be checked against an earlier snapshot.
    pub fn needs_base(&self) -> bool {
        matches!(
            self.kind,
            RuleKind::KeepPublic { .. } | RuleKind::KeepEndpoints { .. }
        )
    }
}
