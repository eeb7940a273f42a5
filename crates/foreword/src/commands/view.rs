//! `foreword view`

use super::Outcome;
use super::report::Format;
use super::target::TargetFlags;
use anyhow::Result;
use foreword_app::code::view::{ViewRequest, write_view};
use std::path::PathBuf;

/// Write one HTML file in which to explore the repository offline
#[derive(clap::Args)]
pub struct Args {
    /// The file to write [default: .enola/foreword/view.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the memory graph too; the default file is then private, and `forget` removes it
    #[arg(long)]
    memory: bool,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let page = write_view(&ViewRequest {
        target: args.target.into(),
        out: args.out,
        with_memory: args.memory,
    })?;
    args.format.print(&page)
}
