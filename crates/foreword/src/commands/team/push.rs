//! `foreword push`

use crate::commands::Outcome;
use anyhow::{Context, Result, bail};
use foreword_app::memory::Scope;
use foreword_app::open::Project;
use foreword_app::output;
use foreword_app::remote::{self, Connection};
use foreword_app::summary::size;
use foreword_index::Source;
use foreword_server::api::{Revision, check_dataset};
use std::time::Duration;

const WAIT: Duration = Duration::from_secs(300);

/// Upload a commit's snapshot to the team server: names, lines and calls, and no source text
#[derive(clap::Args)]
pub struct Args {
    /// The branch, tag or commit; uncommitted changes are never sent
    #[arg(long, default_value = "HEAD")]
    rev: String,
    /// [default: the one that this project is connected to]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// The repository's name on the server [default: its folder's]
    #[arg(long)]
    name: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = Scope::own().open()?;
    let (client, dataset) = match args.dataset {
        Some(dataset) => (remote::client(&memory.settings)?, dataset),
        None => {
            let connection = Connection::of(&memory.home, &memory.project)?
                .context("this project is connected to no dataset; name one with --dataset")?;
            (connection.client(&memory.settings)?, connection.dataset)
        }
    };
    check_dataset(&dataset)?;
    let project = Project::on_disk(None, Some(&args.rev), None)?;
    let Source::Revision(revision) = &project.source else {
        bail!("--rev names no commit")
    };
    let repo = args.name.unwrap_or_else(|| project.source.name());
    let revision = Revision {
        repo,
        commit: revision.commit(),
    };
    // A server that refuses a large body unread only breaks the connection.
    client.sync(&dataset, &<_>::default())?;
    let index = project.update(project.options())?;
    let stored = client
        .within(WAIT)
        .push(&dataset, &revision, index.bytes().to_vec())?;
    let Revision { repo, commit } = &revision;
    let text = format!(
        "Pushed {repo} at {commit:.12} to {dataset} ({}).",
        size(stored.bytes)
    );
    if args.json {
        output::json(&stored)
    } else {
        output::print(&text)
    }?;
    Ok(Outcome::Success)
}
