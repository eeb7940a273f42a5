//! `foreword settings`

use super::Outcome;
use anyhow::Result;
use foreword_app::home::Home;
use foreword_app::output;
use foreword_app::settings::Settings;
use foreword_index::WorkTree;
use serde_json::json;
use std::path::Path;

/// Show each setting's value and where it comes from
#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let settings = Settings::of(&Home::find()?, &WorkTree::at(Path::new("."))?)?;
    let chosen = settings.chosen.iter();
    if args.json {
        let rows = chosen.map(|it| json!({"name": it.key, "value": it.value, "origin": it.origin}));
        output::json(&json!({"settings": rows.collect::<Vec<_>>()}))?;
    } else {
        let rows = chosen.map(|it| format!("{} = {}  # {}\n", it.key, it.value, it.origin));
        output::print(&rows.collect::<String>())?;
    }
    Ok(Outcome::Success)
}
