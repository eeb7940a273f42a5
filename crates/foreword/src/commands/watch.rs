//! `foreword watch`

use super::Outcome;
use crate::output;
use anyhow::Result;
use foreword_app::code::watch::{WatchRequest, watch};
use std::path::PathBuf;

/// Keep the snapshot fresh until interrupted
#[derive(clap::Args)]
pub struct Args {
    /// A folder in the repository [default: the current folder]
    path: Option<PathBuf>,
    /// Look at the files every half second, for a file system that sends no events
    #[arg(long)]
    poll: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
}

pub fn run(Args { path, poll, jobs }: Args) -> Result<Outcome> {
    let request = WatchRequest { path, poll, jobs };
    let Err(error) = watch(request, |indexed| output::print(&indexed.to_string()));
    Err(error)
}
