//! `foreword export`, and `foreword --generate`, which is what cognee calls it.

use super::Outcome;
use super::report::print;
use anyhow::Result;
use foreword_app::code::export::export;
use foreword_app::open::Target;
use std::ffi::OsString;
use std::path::PathBuf;

/// Write the graph as facts.jsonl and receipt.json, in enola's format
#[derive(clap::Args)]
pub struct Args {
    /// A folder in the repository, or a git URL [default: the current folder]
    #[arg(value_name = "PATH|URL")]
    place: Option<OsString>,
    /// Export a branch, tag or commit instead of the files on disk
    #[arg(long)]
    rev: Option<String>,
    /// The folder to write to [default: the repository's .enola]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    /// What `--generate REPO` stands for.
    pub fn of_place(place: Option<OsString>) -> Self {
        Self {
            place,
            rev: None,
            out: None,
        }
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    let target = Target {
        repo: args.place,
        rev: args.rev,
    };
    print(&export(&target, args.out.as_deref())?)
}
