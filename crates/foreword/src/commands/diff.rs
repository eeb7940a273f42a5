//! `foreword diff`

use super::Outcome;
use super::report::{Format, print};
use anyhow::Result;
use foreword_app::code::diff::{DiffRequest, diff};
use std::ffi::OsString;

/// Compare the symbols and imports of two revisions, or of two folders written by `index --out`
#[derive(clap::Args)]
pub struct Args {
    /// A revision or an --out folder
    #[arg(default_value = "HEAD")]
    old: String,
    /// A revision or an --out folder [default: the files on disk]
    new: Option<String>,
    /// Start where NEW left OLD, as a pull request does
    #[arg(long)]
    merge_base: bool,
    /// The repository that holds the revisions
    #[arg(long, value_name = "URL|PATH")]
    repo: Option<OsString>,
    /// The most entries in each list
    #[arg(long, default_value_t = 50)]
    limit: usize,
    /// Print Markdown for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let report = diff(&DiffRequest {
        old: args.old,
        new: args.new,
        from_merge_base: args.merge_base,
        repo: args.repo,
        limit: args.limit,
    })?;
    if args.markdown {
        return print(&report.markdown());
    }
    args.format.print(&report)
}
