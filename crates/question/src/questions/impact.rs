//! `impact`: what a change reaches, and the tests that cover it.

use crate::answer::{Answer, Result};
use crate::codebase::Codebase;
use crate::context::Context;
use crate::help::examples;
use crate::notes::with_notes;
use crate::parameters::{Positive, constant};
use crate::test_ranking::ranked;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use foreword_base::text::{counted, printable};
use foreword_graph::query::{Runner, Spread, TestSelection};
use foreword_search::likely_tests::likely_files;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

const LIMIT: usize = 30;

/// List all that depends on symbols, files or the uncommitted changes, and the tests to run
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "All that depends on symbols or files, and the tests to run.")]
#[command(after_help = examples(&["impact Cart.add", "impact --base main --tests pytest"]))]
pub struct Impact {
    /// Each as name, Type.name, FILE:LINE or FILE [default: the uncommitted changes]
    #[arg(value_name = "SYMBOL|FILE")]
    #[serde(default)]
    #[schemars(description = "Default in a work tree: the uncommitted changes")]
    subjects: Vec<String>,
    /// Take all that has changed since the merge base with this revision
    #[arg(long, value_name = "REV", conflicts_with = "subjects")]
    #[serde(skip)]
    base: Option<String>,
    /// Print only the arguments that make this runner run the tests, one a line
    #[arg(long, value_name = "RUNNER", value_parser = runner_parser())]
    #[serde(skip)]
    tests: Option<Runner>,
    /// With --tests, name only the tests that reach the change through resolved uses or built types
    #[arg(long, requires = "tests")]
    #[serde(skip)]
    narrow: bool,
    /// List only dependents this many steps away; the tests are always followed to the end
    #[arg(long)]
    #[schemars(description = "How many steps to list")]
    depth: Option<Positive>,
    /// The most entries in each list; --tests is never cut
    #[arg(long, default_value_t = LIMIT)]
    #[serde(default = "constant::<LIMIT>")]
    #[schemars(description = "The most entries in each list")]
    limit: usize,
}

impl Impact {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        let codebase = context.codebase;
        context.with_spread(
            &self.subjects,
            self.base.as_deref(),
            |mut spread, before| {
                let files = ranked(
                    codebase,
                    before,
                    &spread,
                    &spread.tests_in_reach(),
                    likely_files,
                )?;
                spread.order_tests(files.iter().map(|likely| likely.file).collect());
                Ok(with_notes(
                    self.describe(&spread, codebase),
                    context,
                    spread.subjects(),
                ))
            },
        )
    }

    fn describe(&self, spread: &Spread, codebase: &dyn Codebase) -> Answer {
        if let Some(runner) = self.tests {
            return self.runner_arguments(runner, spread, codebase);
        }
        let depth = self.depth.map_or(usize::MAX, Positive::get);
        Answer::of(&spread.impact(depth, self.limit))
    }

    /// The answer to `--tests`. Its text is piped to the runner, so caveats are told beside it.
    fn runner_arguments(&self, runner: Runner, spread: &Spread, codebase: &dyn Codebase) -> Answer {
        let run_of = |selection| {
            let is_checked_out = |path: &str| codebase.is_checked_out(path);
            spread.test_run(runner, selection, is_checked_out, |path| {
                codebase.cargo_package_of(path)
            })
        };
        let mut selection = if self.narrow {
            TestSelection::Narrow
        } else {
            TestSelection::Wide
        };
        let mut run = run_of(selection);
        // Printing nothing would let a pipeline pass with no test run.
        if self.narrow && run.arguments.is_empty() {
            selection = TestSelection::Wide;
            run = run_of(selection);
            if !run.arguments.is_empty() {
                codebase
                    .warn("no test reaches the change by resolved uses, so --narrow is ignored");
            }
        }

        let unanalysed = spread.unanalysed();
        for file in &unanalysed {
            codebase.warn(&format!("not analysed: {file}"));
        }
        for path in &run.not_checked_out {
            let path = printable(path);
            codebase.warn(&format!(
                "affected, but outside the sparse checkout: {path}"
            ));
        }
        if run.in_other_languages > 0 {
            let files = counted(run.in_other_languages, "test file");
            codebase.remark(&format!("also affected: {files} in other languages"));
        }

        let through_types = match selection {
            TestSelection::Narrow => spread.tests_through_types(),
            TestSelection::Wide => Vec::new(),
        };
        for path in &through_types {
            let path = printable(path);
            codebase.remark(&format!("selected only through building a type: {path}"));
        }

        let mut text = String::new();
        for argument in &run.arguments {
            text.push_str(&printable(argument));
            text.push('\n');
        }
        let json = json!({
            "arguments": run.arguments,
            "not_checked_out": run.not_checked_out,
            "unanalysed": unanalysed,
            "through_types": through_types,
        });
        Answer::new(text, &json).for_a_program()
    }
}

fn runner_parser() -> impl TypedValueParser<Value = Runner> {
    PossibleValuesParser::new(Runner::NAMES).try_map(|name| name.parse::<Runner>())
}
