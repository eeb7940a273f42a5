//! `foreword upkeep`, the hidden command that a hook starts in the background.

use super::Outcome;
use anyhow::Result;
use foreword_app::hook;
use foreword_app::reporter::Reported;
use foreword_app::upkeep::{self, Work};

#[derive(clap::Args)]
pub struct Args {
    /// Update the snapshot
    #[arg(long)]
    index: bool,
    /// The dataset to promote
    #[arg(long)]
    promote: Option<String>,
}

pub fn run(Args { index, promote }: Args) -> Result<Outcome> {
    upkeep::run(Work { index, promote }, hook::log, &mut Reported)?;
    Ok(Outcome::Success)
}
