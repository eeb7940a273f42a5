//! `foreword push`

use crate::commands::Outcome;
use crate::commands::report::Format;
use anyhow::Result;
use foreword_app::team::{PushRequest, push};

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
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let request = PushRequest {
        revision: args.rev,
        dataset: args.dataset,
        name: args.name,
    };
    args.format.print(&push(request)?)
}
