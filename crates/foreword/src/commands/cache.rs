//! `foreword cache`

use super::Outcome;
use crate::output;
use anyhow::Result;
use foreword_app::code::cache::{self, CacheListing};
use foreword_app::summary::size;
use foreword_base::text::printable;
use indicatif::HumanDuration;
use std::ffi::OsString;
use std::time::Duration;

/// List or remove fetched repositories and cached facts
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<CacheCommand>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum CacheCommand {
    /// List what is cached for each repository, the most recently used first (the default)
    List,
    /// Remove what is cached for a repository. Its snapshot and your memory stay
    Remove {
        #[arg(
            value_name = "URL|PATH",
            required_unless_present = "all",
            conflicts_with = "all"
        )]
        places: Vec<OsString>,
        /// Remove every entry
        #[arg(long)]
        all: bool,
    },
}

pub fn run(args: Args) -> Result<Outcome> {
    let command = args.command.unwrap_or(CacheCommand::List);
    let listing = match &command {
        CacheCommand::List => cache::list()?,
        CacheCommand::Remove { all: true, .. } => cache::remove_all()?,
        CacheCommand::Remove { places, .. } => cache::remove(places)?,
    };
    if args.json {
        output::json(&listing)?;
    } else {
        output::print(&as_text(&listing, &command))?;
    }
    Ok(Outcome::Success)
}

fn as_text(listing: &CacheListing, command: &CacheCommand) -> String {
    let mut text = String::new();
    for entry in &listing.entries {
        let idle = HumanDuration(Duration::from_secs(entry.idle_seconds));
        let used = format!("used {idle} ago");
        let origin = printable(&entry.origin);
        text += &format!("{:>11}  {used:<20} {origin}\n", size(entry.bytes));
    }

    let total = size(listing.total_bytes());
    let limit = size(listing.limit_bytes);
    text += &match command {
        CacheCommand::List => format!("{total} of {limit} in {}", listing.folder),
        CacheCommand::Remove { .. } => format!("Removed {total}"),
    };
    text
}
