//! `foreword doctor`

use super::Outcome;
use crate::output;
use anyhow::Result;
use foreword_app::doctor::{self, Check, Verdict};
use foreword_base::text::printable;
use serde_json::json;

/// Check the set-up, and give the fix for each problem
#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let report = doctor::examine()?;
    if args.json {
        output::json(&json!({"ok": !report.has_problem(), "checks": report.checks}))?;
    } else {
        output::print(&report.checks.iter().map(lines_of).collect::<String>())?;
    }

    if report.has_problem() {
        return Ok(Outcome::Failed);
    }
    Ok(Outcome::Success)
}

fn lines_of(check: &Check) -> String {
    let verdict = match check.verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Problem => "PROBLEM",
    };
    let detail = check.detail.replace('\n', " ");
    let mut lines = format!("{verdict:8}{:10}{}\n", check.name, printable(&detail));
    if let Some(fix) = &check.fix {
        lines += &format!("{:18}fix: {}\n", "", printable(fix));
    }
    lines
}
