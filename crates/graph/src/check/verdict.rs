//! The result of a check as text, JSON or GitHub annotations.

use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

#[derive(Default, Serialize)]
pub struct Verdict {
    pub(super) rules: usize,
    pub(super) violations: Vec<Violation>,
    /// How many violations an excuse covers.
    pub(super) excused: usize,
    /// How many violations the base has too.
    pub(super) inherited: usize,
    pub(super) warnings: Vec<String>,
    /// Since the base, if there is one.
    pub(super) endpoints_added: Vec<String>,
    pub(super) endpoints_removed: Vec<String>,
}

#[derive(Clone, Serialize)]
pub(super) struct Violation {
    pub rule: String,
    pub path: String,
    /// Absent for what is gone.
    pub line: Option<u32>,
    /// The file, package or symbol that it concerns, as an excuse would name it.
    pub target: String,
    pub message: String,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.violations.is_empty()
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Workflow commands that mark each violation in a pull request.
    pub fn github(&self) -> String {
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut text = String::new();
        for Violation {
            rule,
            path,
            line,
            message,
            ..
        } in &self.violations
        {
            let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
            let (path, rule, message) = (property(path), property(rule), data(message));
            text += &format!("::error file={path}{line},title={rule}::{message}\n");
        }
        self.warnings
            .iter()
            .for_each(|it| text += &format!("::warning::{}\n", data(it)));
        self.notices()
            .for_each(|it| text += &format!("::notice::{}\n", data(&it)));
        text + &self.summary()
    }

    fn notices(&self) -> impl Iterator<Item = String> {
        let removed = self
            .endpoints_removed
            .iter()
            .map(|it| format!("endpoint removed: {it}"));
        removed.chain(
            self.endpoints_added
                .iter()
                .map(|it| format!("endpoint added: {it}")),
        )
    }

    fn summary(&self) -> String {
        let (found, rules) = (self.violations.len(), counted(self.rules, "rule"));
        let mut text = format!("{} of {rules}", counted(found, "violation"));
        for (count, state) in [
            (self.excused, "excused"),
            (self.inherited, "already in the base"),
        ] {
            if count > 0 {
                text += &format!(", {count} {state}");
            }
        }
        text + "\n"
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for Violation {
            rule,
            path,
            line,
            message,
            ..
        } in &self.violations
        {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            writeln!(
                out,
                "{}",
                printable(&format!("{path}{line} [{rule}] {message}"))
            )?;
        }
        self.warnings
            .iter()
            .try_for_each(|it| writeln!(out, "warning: {}", printable(it)))?;
        self.notices()
            .try_for_each(|it| writeln!(out, "{}", printable(&it)))?;
        out.write_str(&self.summary())
    }
}
