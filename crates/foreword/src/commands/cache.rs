//! `foreword cache`

use super::Outcome;
use anyhow::Result;
use foreword_app::NotFound;
use foreword_app::home::Home;
use foreword_app::output;
use foreword_app::settings::Settings;
use foreword_app::summary::size;
use foreword_base::text::printable;
use foreword_index::{Cache, CacheEntry, Remote, WorkTree};
use serde_json::json;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// List or remove fetched repositories and cached facts
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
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
    let home = Home::find()?;
    let cache = Settings::of_user(&home)?.cache(&home);
    let all = cache.entries();
    let (entries, is_removal): (Vec<_>, _) = match &args.action {
        None | Some(Action::List) => (all.iter().collect(), false),
        Some(Action::Remove { all: true, .. }) => (all.iter().collect(), true),
        Some(Action::Remove { places, .. }) => (
            places
                .iter()
                .map(|place| find(&all, place))
                .collect::<Result<_>>()?,
            true,
        ),
    };
    if is_removal {
        entries.iter().try_for_each(|entry| entry.remove())?;
    }
    match args.json {
        true => output::json(&as_json(&cache, &entries))?,
        false => output::print(&as_text(&cache, &entries, is_removal))?,
    }
    Ok(Outcome::Success)
}

fn find<'a>(entries: &'a [CacheEntry], place: &OsStr) -> Result<&'a CacheEntry> {
    let origin = match Remote::parse(place)? {
        Some(remote) => remote.url().to_owned(),
        // The folder of an entry may be gone.
        None => match WorkTree::at(Path::new(place)) {
            Ok(tree) => Cache::origin_of(&tree),
            Err(_) => std::path::absolute(place)?.display().to_string(),
        },
    };
    let found = entries.iter().find(|entry| entry.origin == origin);
    let missing = || {
        NotFound(format!(
            "nothing is cached for {origin}; see `foreword cache list`"
        ))
    };
    Ok(found.ok_or_else(missing)?)
}

fn as_json(cache: &Cache, entries: &[&CacheEntry]) -> serde_json::Value {
    let entries = entries.iter().map(|it| {
        let idle = it.used.elapsed().unwrap_or_default().as_secs();
        json!({"origin": it.origin, "fetched": it.is_fetched, "bytes": it.bytes, "idle_seconds": idle})
    });
    json!({
        "folder": cache.folder.display().to_string(),
        "limit_bytes": cache.limit,
        "entries": entries.collect::<Vec<_>>(),
    })
}

fn as_text(cache: &Cache, entries: &[&CacheEntry], is_removal: bool) -> String {
    let line = |entry: &&CacheEntry| {
        let idle = indicatif::HumanDuration(entry.used.elapsed().unwrap_or_default());
        let used = format!("used {idle} ago");
        format!(
            "{:>11}  {used:<20} {}\n",
            size(entry.bytes),
            printable(&entry.origin)
        )
    };
    let total = size(entries.iter().map(|entry| entry.bytes).sum());
    let last = match is_removal {
        true => format!("Removed {total}"),
        false => format!(
            "{total} of {} in {}",
            size(cache.limit),
            cache.folder.display()
        ),
    };
    entries.iter().map(line).collect::<String>() + &last
}
