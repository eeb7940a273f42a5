//! `foreword index`

use super::Outcome;
use anyhow::Result;
use foreword_app::open::Project;
use foreword_app::summary::{Counts, Problems, content_hash, summary};
use foreword_app::{artifact, output};
use foreword_base::text::printable;
use foreword_index::{Options, SUBMODULE};
use serde_json::json;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let started = Instant::now();
    let project = Project::find(args.place.as_deref(), args.rev.as_deref(), args.jobs, true)?;
    let out = args
        .out
        .map(|out| artifact::prepare(&project, Some(&out)))
        .transpose()?;
    let facts_in = args
        .warm_cache
        .map(|folder| folder.join(artifact::FACT_CACHE));
    let facts_out = out.as_ref().map(|folder| folder.join(artifact::FACT_CACHE));
    let mut index = project.update(Options {
        force: args.force,
        facts_in: facts_in.as_deref(),
        facts_out: facts_out.as_deref(),
        ..project.options()
    })?;
    match (index.unpublished.take().map(anyhow::Error::from), &out) {
        (Some(error), None) => return Err(error),
        // CI often mounts the sources read-only, and wants only the artifact.
        (Some(error), Some(_)) => output::warning(format_args!("{error:#}")),
        (None, _) => {}
    }
    if let Some(folder) = &out {
        artifact::write_snapshot(&index, folder)?;
        artifact::export(&project, &index, folder)?;
    }

    for note in index.notes.iter().filter(|note| note.reason == SUBMODULE) {
        output::notice(format_args!(
            "Left out the submodule {}",
            printable(&note.path)
        ));
    }
    let snapshot = index.snapshot();
    if snapshot.files().len() == 0 {
        output::warning(
            "found no source files; check the folder, the ignore rules \
             and the settings `include` and `exclude`",
        );
    }
    if args.json {
        let Problems { skipped, partial } = Problems::of(&snapshot, &index.notes);
        output::json(&json!({
            "counts": Counts::of(&snapshot),
            "content_hash": content_hash(&snapshot),
            "parsed": index.work.map_or(0, |work| work.parsed),
            "resolved": index.work.map_or(0, |work| work.resolved),
            "skipped": skipped,
            "partial": partial,
        }))?;
    } else {
        output::print(&summary(&project.source, &index, started.elapsed()))?;
    }
    crate::update::notice(&project.home, &project.settings);
    Ok(Outcome::Success)
}
