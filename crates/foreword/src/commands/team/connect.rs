//! `foreword connect` and `foreword disconnect`

use crate::commands::Outcome;
use anyhow::{Context, Result, ensure};
use foreword_agent::StatusFile;
use foreword_agent::install::AutoMemory;
use foreword_app::memory::Scope;
use foreword_app::output;
use foreword_app::remote::{self, Connection, Remote};
use foreword_app::summary::memories;
use foreword_memory::Dataset;
use foreword_server::{Client, api};

/// Send this project's memory, from now on, to a dataset on the team server
#[derive(clap::Args)]
pub struct Connect {
    dataset: String,
}

/// Keep this project's memory on this machine again
#[derive(clap::Args)]
pub struct Disconnect {}

pub fn connect(Connect { dataset }: Connect) -> Result<Outcome> {
    let memory = Scope::own().open()?;
    api::check_dataset(&dataset)?;
    let is_free = matches!(Dataset::named(&dataset, "")?, Dataset::Named(_));
    ensure!(
        is_free,
        "`{dataset}` names a dataset on this machine; choose another name"
    );
    let client = remote::client(&memory.settings)?;
    let api::Datasets { user, datasets } = client.datasets()?;
    let count = datasets
        .iter()
        .find(|it| it.name == dataset)
        .map_or(0, |it| it.memories);
    // An empty batch stores nothing, and needs what shipping will.
    client.sync(&dataset, &api::Sync::default())?;
    let server = Client::address(&memory.settings.base_url)?.into();
    let connection = Connection { server, dataset };
    connection.keep(&memory.home, &memory.project)?;
    let root = memory.tree.root();
    StatusFile::of(&memory.home.state, root).set_link(None)?;
    output::print(&format!(
        "Connected to the dataset {} at {}, as {}. It holds {}.\n\
         New notes reach the team, and new sessions are {}. Nothing earlier is shipped.",
        connection.dataset,
        connection.server,
        foreword_base::text::printable(&user),
        if count == 0 {
            "nothing yet".into()
        } else {
            memories(count as usize)
        },
        if memory.settings.share_sessions {
            "shared too"
        } else {
            "stored there for you alone"
        }
    ))?;
    let is_local = Remote::of(&memory.home, &memory.settings, root, &memory.project)?.is_none();
    if is_local || !["", "project", &connection.dataset].contains(&&*memory.settings.dataset) {
        output::warning("the setting `backend` or `dataset` keeps memory local all the same");
    }
    Ok(Outcome::Success)
}

pub fn disconnect(Disconnect {}: Disconnect) -> Result<Outcome> {
    let memory = Scope::own().open()?;
    let Some(connection) = Connection::of(&memory.home, &memory.project)? else {
        output::print("This project is not connected.")?;
        return Ok(Outcome::Success);
    };
    Connection::remove(&memory.home, &memory.project)?;
    let restored = AutoMemory::of(memory.tree.root(), &memory.home.install_records()).restore();
    restored.context("cannot switch Claude's auto-memory on again")?;
    let store = memory.stores.store(connection.outbox(&memory.project));
    let is_waiting = !store.unshipped()?.is_empty() || !store.orders().forget.is_empty();
    output::print(&format!(
        "Disconnected. What was shipped stays in the dataset {}.{}",
        connection.dataset,
        if is_waiting {
            " The rest waits here until you connect again."
        } else {
            ""
        }
    ))?;
    Ok(Outcome::Success)
}
