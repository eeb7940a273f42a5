//! `foreword settings`

use super::Outcome;
use super::report::Format;
use anyhow::Result;
use foreword_app::home::Home;
use foreword_app::settings::Settings;
use foreword_index::WorkTree;
use std::path::Path;

/// Show each setting's value and where it comes from
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let settings = Settings::of(&Home::find()?, &WorkTree::at(Path::new("."))?)?;
    args.format.print(&settings.report())
}
