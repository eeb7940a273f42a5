//! `foreword diff`

use super::Outcome;
use anyhow::Result;
use foreword_app::artifact::Artifact;
use foreword_app::open::{Opened, Target};
use foreword_app::output;
use foreword_graph::diff::Changes;
use std::ffi::OsString;
use std::path::Path;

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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let open = |name: Option<&str>| match name.map(Path::new).filter(|it| Artifact::is_at(it)) {
        Some(folder) => Artifact::open(folder).map(Opened::Artifact),
        None => Target {
            repo: args.repo.clone(),
            rev: name.map(str::to_owned),
        }
        .open(),
    };
    let new = open(args.new.as_deref())?;
    let base = args
        .merge_base
        .then(|| new.merge_base(&args.old))
        .transpose()?;
    let old = base.as_ref().unwrap_or(&args.old);
    let are_revisions = new.project().is_ok() && !Artifact::is_at(old.as_ref());
    let old = if are_revisions {
        new.at(old)
    } else {
        open(Some(old))
    }?;
    let (old, new) = (old.snapshot(), new.snapshot());
    let report = Changes::between(&old, &new)?.report(args.limit);
    match (args.json, args.markdown) {
        (true, _) => output::json(&report),
        (_, true) => output::print(&report.markdown()),
        _ => output::print(&report.to_string()),
    }?;
    Ok(Outcome::Success)
}
