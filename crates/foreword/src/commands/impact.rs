//! `foreword impact`

use super::ask::{Answer, Asking, Question, positive};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use foreword_app::open::Opened;
use foreword_app::output;
use foreword_base::text::counted;
use foreword_base::text::printable;
use foreword_graph::diff::Changes;
use foreword_graph::query::{Runner, Selection, Spread};
use std::path::Path;

/// List all that depends on symbols, files or the uncommitted changes, and the tests to run
#[derive(clap::Args)]
pub struct Impact {
    /// Each as name, Type.name, FILE:LINE or FILE [default: the uncommitted changes]
    #[arg(value_name = "SYMBOL|FILE")]
    pub subjects: Vec<String>,
    /// Take all that has changed since the merge base with this revision
    #[arg(long, value_name = "REV", conflicts_with = "subjects")]
    pub base: Option<String>,
    /// Print only the arguments that make this runner run the tests, one a line
    #[arg(long, value_name = "RUNNER")]
    #[arg(value_parser = PossibleValuesParser::new(Runner::NAMES).try_map(|it| it.parse::<Runner>()))]
    pub tests: Option<Runner>,
    /// With --tests, name only the tests that reach the change through resolved uses or built types
    #[arg(long, requires = "tests")]
    pub narrow: bool,
    /// List only dependents this many steps away; the tests are always followed to the end
    #[arg(long, value_parser = positive)]
    pub depth: Option<usize>,
    /// The most entries in each list; --tests is never cut
    #[arg(long, default_value_t = 30)]
    pub limit: usize,
}

impl Question for Impact {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        let Asking { opened, query } = asking;
        if !self.subjects.is_empty() {
            let targets = self.subjects.iter().map(|name| asking.select(name));
            return self.describe(
                opened,
                &query.spread(&targets.collect::<Result<Vec<_>, _>>()?),
            );
        }
        let base = match &self.base {
            Some(base) => opened.merge_base(base)?,
            None => "HEAD".to_owned(),
        };
        let paths = opened.project()?.source.changed_files(&base)?;
        let before = opened.at(&base)?;
        let before = before.snapshot();
        self.describe(
            opened,
            &query.spread_of(&Changes::between(&before, query.snapshot)?, &paths),
        )
    }
}

impl Impact {
    fn describe(&self, opened: &Opened, spread: &Spread) -> Result<Answer> {
        let Some(runner) = self.tests else {
            return Answer::of(&spread.impact(self.depth.unwrap_or(usize::MAX), self.limit));
        };
        let selection = if self.narrow {
            Selection::Narrow
        } else {
            Selection::Wide
        };
        let arguments = spread.test_arguments(runner, selection, |path| crate_of(opened, path));
        let unanalysed = spread.unanalysed();
        unanalysed
            .iter()
            .for_each(|file| output::warning(format_args!("not analysed: {file}")));
        if let count @ 1.. = spread.tests_beyond(runner, selection) {
            output::notice(format_args!(
                "also affected: {} in other languages",
                counted(count, "test file")
            ));
        }
        let assumed = if self.narrow {
            spread.tests_through_types()
        } else {
            Vec::new()
        };
        for path in &assumed {
            let path = printable(path);
            output::notice(format_args!(
                "selected only through building a type: {path}"
            ));
        }
        let json = serde_json::json!({
            "arguments": arguments, "unanalysed": unanalysed, "through_types": assumed
        });
        Ok(Answer {
            is_missing: false,
            text: arguments
                .iter()
                .map(|argument| printable(argument).into_owned() + "\n")
                .collect(),
            json: json.to_string(),
        })
    }
}

/// The name of the Cargo package around a file.
fn crate_of(opened: &Opened, path: &str) -> Option<String> {
    let manifests = opened.manifests().iter().filter(|manifest| {
        manifest
            .strip_suffix("Cargo.toml")
            .is_some_and(|folder| Path::new(path).starts_with(folder))
    });
    let bytes = opened
        .read(manifests.max_by_key(|manifest| manifest.len())?)
        .ok()??;
    let manifest: toml::Table = foreword_grammars::text_of(&bytes).parse().ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
}
