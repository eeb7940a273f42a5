//! `foreword upkeep`, the hidden command that a hook starts in the background.

use super::Outcome;
use anyhow::Result;
use foreword_app::hook;
use foreword_app::reporter::Reported;
use foreword_app::upkeep::{self, Work};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Update the snapshot
    #[arg(long)]
    index: bool,
    /// The dataset to promote
    #[arg(long)]
    promote: Option<String>,
    /// The transcript in which to look for rejected tool calls
    #[arg(long, allow_hyphen_values = true)]
    transcript: Option<PathBuf>,
    /// Prepare the notice after an edit, for the context window that this stands for
    #[arg(long)]
    notice_for: Option<String>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let work = Work {
        index: args.index,
        promote: args.promote,
        transcript: args.transcript,
        notice_for: args.notice_for,
    };
    upkeep::run(work, hook::log, &mut Reported)?;
    Ok(Outcome::Success)
}
