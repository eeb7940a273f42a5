//! `foreword index`

use super::Outcome;
use super::report::Format;
use anyhow::Result;
use foreword_app::code::index::{IndexRequest, index};
use foreword_app::open::Target;
use std::ffi::OsString;
use std::path::PathBuf;

/// Build or update the snapshot of a repository
#[derive(clap::Args)]
pub struct Args {
    /// A folder in the repository, or a git URL [default: the current folder]
    #[arg(value_name = "PATH|URL")]
    place: Option<OsString>,
    /// Index a branch, tag or commit instead of the files on disk
    #[arg(long)]
    rev: Option<String>,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Also write the snapshot, its export and a receipt to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Reuse the facts in a folder written by --out
    #[arg(long, value_name = "DIR")]
    warm_cache: Option<PathBuf>,
    /// Parse every file again, and replace even a newer foreword's snapshot
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let indexed = index(IndexRequest {
        target: Target {
            repo: args.place,
            rev: args.rev,
        },
        jobs: args.jobs,
        out: args.out,
        warm_cache: args.warm_cache,
        force: args.force,
    })?;
    args.format.print(&indexed)?;
    crate::update::notice(&indexed.project.home, &indexed.project.settings);
    Ok(Outcome::Success)
}
