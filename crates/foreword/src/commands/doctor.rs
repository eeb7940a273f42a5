//! `foreword doctor`

mod agents;
mod project;

use super::Outcome;
use anyhow::Result;
use foreword_app::home::Home;
use foreword_app::memory::Memory;
use foreword_app::output;
use foreword_base::text::printable;
use foreword_index::WorkTree;
use serde::Serialize;
use serde_json::json;
use std::path::Path;
use std::time::Duration;

const RECENT: Duration = Duration::from_secs(86_400);

/// Check the set-up, and give the fix for each problem
#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    verdict: Verdict,
    detail: String,
    fix: Option<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

pub fn run(args: Args) -> Result<Outcome> {
    let (home, tree, mut checks) = (
        Home::find()?,
        WorkTree::at(Path::new("."))?,
        Checks::default(),
    );
    checks.binary()?;
    checks.agents(&home, &tree)?;
    match Memory::at(home.clone(), Path::new("."), None, None) {
        Ok(memory) => {
            checks.settings(&memory);
            checks.attempt("snapshot", "run `foreword index`", |checks| {
                checks.snapshot(&memory)
            });
            checks.attempt("memory", "mend that, then run `foreword sync`", |checks| {
                checks.stores(&memory)
            });
            checks.attempt(
                "team",
                "check `base_url` and `api_key`, or ask who runs the server",
                |checks| checks.team(&memory),
            );
            checks.attempt("hook", "see the hook log", |checks| checks.play(&memory));
        }
        Err(error) => checks.problem(
            "settings",
            format!("{error:#}"),
            "correct or remove that setting",
        ),
    }
    checks.log(&home);
    let is_well = checks
        .0
        .iter()
        .all(|check| check.verdict != Verdict::Problem);
    let line = |Check {
                    name,
                    verdict,
                    detail,
                    fix,
                }: &Check| {
        let mark = ["ok", "warning", "PROBLEM"][*verdict as usize];
        let fix = fix
            .as_ref()
            .map(|fix| format!("{:18}fix: {}\n", "", printable(fix)));
        format!(
            "{mark:8}{name:10}{}\n{}",
            printable(&detail.replace('\n', " ")),
            fix.unwrap_or_default()
        )
    };
    match args.json {
        true => output::json(&json!({"ok": is_well, "checks": checks.0})),
        false => output::print(&checks.0.iter().map(line).collect::<String>()),
    }?;
    Ok(if is_well {
        Outcome::Success
    } else {
        Outcome::Failed
    })
}

impl Checks {
    fn ok(&mut self, name: &'static str, detail: impl Into<String>) {
        self.0.push(Check {
            name,
            verdict: Verdict::Ok,
            detail: detail.into(),
            fix: None,
        });
    }

    fn warn(&mut self, name: &'static str, detail: impl Into<String>, fix: impl Into<String>) {
        self.0.push(Check {
            name,
            verdict: Verdict::Warning,
            detail: detail.into(),
            fix: Some(fix.into()),
        });
    }

    fn problem(&mut self, name: &'static str, detail: impl Into<String>, fix: impl Into<String>) {
        self.0.push(Check {
            name,
            verdict: Verdict::Problem,
            detail: detail.into(),
            fix: Some(fix.into()),
        });
    }

    fn attempt(
        &mut self,
        name: &'static str,
        fix: &str,
        check: impl FnOnce(&mut Self) -> Result<()>,
    ) {
        check(self).unwrap_or_else(|error| self.problem(name, format!("{error:#}"), fix));
    }

    fn log(&mut self, home: &Home) {
        let path = home.hook_log();
        let is_recent = path
            .metadata()
            .and_then(|it| it.modified())
            .is_ok_and(|it| it.elapsed().unwrap_or_default() < RECENT);
        match std::fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .last()
            .filter(|_| is_recent)
        {
            Some(fault) => self.warn(
                "log",
                format!("the last fault: {fault}"),
                format!("mend that, then delete {}", path.display()),
            ),
            None => self.ok("log", "no fault in the last day"),
        }
    }
}
