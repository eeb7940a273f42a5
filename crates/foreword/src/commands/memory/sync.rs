//! `foreword sync`

use crate::commands::Outcome;
use anyhow::{Context, Result};
use foreword_app::memory::{Scope, Synced};
use foreword_app::output;

/// Promote what sessions have recorded into the memory graph, and ship it in remote mode
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.scope.open()?;
    let opened = super::code(&memory);
    let (snapshot, mut total) = (opened.as_ref().map(|it| it.snapshot()), Synced::default());
    for store in memory.visible().iter().filter(|store| store.exists()) {
        let synced = memory.sync(&mut store.writer()?, snapshot.as_ref(), true)?;
        total.promoted += synced.promoted;
        total.expired += synced.expired;
        total.moved += synced.moved;
    }
    if let Some(remote) = &memory.remote {
        let mut outbox = memory.store.outbox()?;
        let shipped = remote.ship(&memory.store, &mut outbox).and_then(|count| {
            remote.catch_up(&memory.store)?;
            // With nothing to send, this still tells whether the server would take it.
            remote.call(|client, dataset| client.sync(dataset, &<_>::default()))?;
            Ok(count)
        });
        total.shipped = shipped.context("all is kept here, and ships later")?;
    }
    let mut text = match total.promoted {
        0 => "Memory is up to date.".to_owned(),
        count => format!(
            "Promoted {}.",
            foreword_base::text::counted(count, "journal")
        ),
    };
    for (count, what) in [
        (total.shipped, "shipped"),
        (total.expired, "expired"),
        (total.moved, "followed changes in the code"),
    ] {
        text.extend(
            (count > 0).then(|| format!(" {} {what}.", foreword_app::summary::memories(count))),
        );
    }
    if args.json {
        output::json(&total)
    } else {
        output::print(&text)
    }?;
    Ok(Outcome::Success)
}
