//! What `doctor` found.

use serde::Serialize;

#[derive(Default)]
pub struct Report {
    pub checks: Vec<Check>,
}

/// One finding. Its fields are those of `doctor --json`.
#[derive(Serialize)]
pub struct Check {
    /// The area that it belongs to, such as `hooks`.
    pub name: &'static str,
    pub verdict: Verdict,
    pub detail: String,
    /// None if all is well.
    pub fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    /// foreword works, but not as well as it could.
    Warning,
    Problem,
}

impl Report {
    pub fn has_problem(&self) -> bool {
        let mut checks = self.checks.iter();
        checks.any(|check| check.verdict == Verdict::Problem)
    }

    pub(super) fn ok(&mut self, name: &'static str, detail: impl Into<String>) {
        self.checks.push(Check {
            name,
            verdict: Verdict::Ok,
            detail: detail.into(),
            fix: None,
        });
    }

    pub(super) fn warning(&mut self, name: &'static str, detail: impl Into<String>, fix: &str) {
        self.checks.push(Check {
            name,
            verdict: Verdict::Warning,
            detail: detail.into(),
            fix: Some(fix.to_owned()),
        });
    }

    pub(super) fn problem(&mut self, name: &'static str, detail: impl Into<String>, fix: &str) {
        self.checks.push(Check {
            name,
            verdict: Verdict::Problem,
            detail: detail.into(),
            fix: Some(fix.to_owned()),
        });
    }
}
