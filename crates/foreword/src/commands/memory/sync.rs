//! `foreword sync`

use super::flags::DatasetFlags;
use crate::commands::Outcome;
use crate::commands::report::Format;
use anyhow::Result;
use foreword_app::memory::sync;
use foreword_app::reporter::Reported;

/// Promote what sessions have recorded into the memory graph, and ship it in remote mode
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    dataset: DatasetFlags,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.dataset.open()?;
    args.format.print(&sync(&memory, &mut Reported)?)
}
