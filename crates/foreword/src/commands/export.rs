//! `foreword export`, and `foreword --generate`, which is what cognee calls it.

use super::Outcome;
use anyhow::Result;
use foreword_app::open::Project;
use foreword_app::{artifact, output};
use foreword_base::text::counted;
use std::ffi::OsString;
use std::path::PathBuf;

/// Write the graph as facts.jsonl and receipt.json, in enola's format
#[derive(clap::Args, Default)]
pub struct Args {
    /// A folder in the repository, or a git URL [default: the current folder]
    #[arg(value_name = "PATH|URL")]
    pub place: Option<OsString>,
    /// Export a branch, tag or commit instead of the files on disk
    #[arg(long)]
    pub rev: Option<String>,
    /// The folder to write to [default: the repository's .enola]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = Project::find(args.place.as_deref(), args.rev.as_deref(), None, false)?;
    let folder = artifact::prepare(&project, args.out.as_deref())?;
    let mut index = project.update(project.options())?;
    if let Some(error) = index.unpublished.take() {
        output::warning(format_args!("{:#}", anyhow::Error::from(error)));
    }
    let facts = counted(artifact::export(&project, &index, &folder)?, "fact");
    output::print(&format!("Exported {facts} to {}", folder.display()))?;
    Ok(Outcome::Success)
}
