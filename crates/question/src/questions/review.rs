//! `review`: what the changes since a commit have left broken, and what else deserves a look.

use super::tests::RankedTests;
use crate::answer::{Answer, Result};
use crate::change::{breakage, changes_since};
use crate::codebase::Codebase;
use crate::context::Context;
use crate::help::examples;
use crate::notes::{NoteOnCode, notes_on};
use crate::parameters::constant;
use foreword_base::text::{counted, printable};
use foreword_graph::answer::Limited;
use foreword_graph::review::{Certainty, Finding};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

const LIMIT: usize = 30;
const FIRST_TESTS: usize = 3;

/// A file nearly always changes with another if it did in so many of that one's commits, and in
/// this share of them.
const MIN_COMMITS_TOGETHER: usize = 4;
const MIN_SHARE_TOGETHER: f32 = 0.8;

/// Only so many changed files are looked up in the history.
const MAX_FILES_LOOKED_UP: usize = 100;

/// List what the uncommitted changes have left broken, and exit 1 if there is anything
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "What the uncommitted changes broke, and tests to run.")]
#[command(after_help = examples(&["review", "review --base main"]))]
pub struct Review {
    /// Take all that has changed since the merge base with this revision
    #[arg(long, value_name = "REV")]
    #[schemars(description = "Since this branch")]
    base: Option<String>,
    /// The most entries in each list
    #[arg(long, default_value_t = LIMIT)]
    #[serde(skip, default = "constant::<LIMIT>")]
    limit: usize,
}

#[derive(Serialize)]
struct Report {
    broken: Limited<Finding>,
    /// What may be broken too, such as unresolved calls with a changed name.
    possible: Limited<Finding>,
    notes: Limited<NoteOnCode>,
    /// The files that nearly always change with these, and did not.
    companions: Limited<Companion>,
    #[serde(flatten)]
    tests: RankedTests,
}

#[derive(Serialize)]
struct Companion {
    path: String,
    /// The changed file, its commits, and how many of those changed `path` too.
    with: String,
    commits: usize,
    together: usize,
}

impl Review {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        let Context {
            codebase, query, ..
        } = *context;
        let base = codebase.base(self.base.as_deref())?;
        let before = base.codebase.snapshot();
        let changes = changes_since(&*base.codebase, &before, codebase, query.snapshot)?;
        let mut findings = breakage(&base, codebase, &changes);
        findings.extend(codebase.new_violations(&changes)?);
        let (broken, possible) = findings
            .into_iter()
            .partition(|finding| finding.certainty == Certainty::Broken);

        let spread = context.spread_since(&base, &changes);
        let report = Report {
            broken: Limited::new(broken, self.limit),
            possible: Limited::new(possible, self.limit),
            notes: Limited::new(notes_on(context, spread.subjects()), self.limit),
            companions: Limited::new(companions(codebase, &base.changed_paths), self.limit),
            tests: RankedTests::of(codebase, Some(&*base.codebase), &spread, FIRST_TESTS)?,
        };

        let mut answer = Answer::of(&report);
        answer.has_findings = !report.broken.is_empty();
        Ok(answer)
    }
}

fn companions(codebase: &dyn Codebase, changed_paths: &[String]) -> Vec<Companion> {
    let mut by_path = BTreeMap::new();
    for changed in changed_paths.iter().take(MAX_FILES_LOOKED_UP) {
        let companions = codebase.history().companions(|path| path == changed);
        for (path, together) in companions.all() {
            let is_usual = together >= MIN_COMMITS_TOGETHER
                && together as f32 >= MIN_SHARE_TOGETHER * companions.commits as f32;
            if is_usual
                && !changed_paths.iter().any(|other| other == path)
                && codebase.has_file(path)
            {
                by_path.entry(path).or_insert_with(|| Companion {
                    path: path.to_owned(),
                    with: changed.clone(),
                    commits: companions.commits,
                    together,
                });
            }
        }
    }
    by_path.into_values().collect()
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.broken.total {
            0 => writeln!(out, "nothing is known to be broken")?,
            count => write!(
                out,
                "broken in {}:\n{}",
                counted(count, "place"),
                self.broken
            )?,
        }
        if !self.possible.is_empty() {
            write!(out, "\nmay be affected:\n{}", self.possible)?;
        }
        if !self.notes.is_empty() {
            write!(out, "\nnotes on what has changed:\n{}", self.notes)?;
        }
        if !self.companions.is_empty() {
            write!(out, "\nusually changed too:\n{}", self.companions)?;
        }
        if !self.tests.tests.is_empty() {
            writeln!(out, "\nthe first of the tests to run:")?;
        }
        for test in &self.tests.tests.items {
            writeln!(out, "{test}")?;
        }
        match self.tests.caveat() {
            Some(caveat) => writeln!(out, "{caveat}"),
            None => Ok(()),
        }
    }
}

impl Display for Companion {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let path = printable(&self.path);
        let with = printable(&self.with);
        let Self {
            together, commits, ..
        } = self;
        write!(out, "{path}  in {together} of {commits} commits of {with}")
    }
}
