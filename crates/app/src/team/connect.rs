//! Connects a project to a dataset on the team server, and disconnects it.

use crate::memory::Memory;
use crate::notices::Notices;
use crate::remote::{self, Connection, Remote};
use crate::summary::memories;
use anyhow::{Context, Result, ensure};
use foreword_agent::{Agent, StatusFile};
use foreword_base::text::printable;
use foreword_memory::Dataset;
use foreword_server::{Client, api};
use std::fmt;
use std::path::Path;

pub struct Connected {
    connection: Connection,
    /// Whose key it is.
    user: String,
    /// How many memories the dataset holds for this user.
    memories: usize,
    shares_sessions: bool,
}

pub enum Disconnected {
    WasNotConnected,
    From {
        dataset: String,
        /// Whether entries or deletes are left that have not reached the server.
        has_unshipped: bool,
    },
}

/// Connects the project around `folder`, once the server has shown that the key may write there.
pub fn connect(folder: &Path, dataset: String, notices: &mut dyn Notices) -> Result<Connected> {
    let memory = Memory::open_own(folder)?;
    let settings = &memory.settings;
    api::check_dataset(&dataset)?;
    let is_reserved = !matches!(Dataset::named(&dataset, "")?, Dataset::Named(_));
    ensure!(
        !is_reserved,
        "`{dataset}` names a dataset on this machine; choose another name"
    );

    let client = remote::client(settings)?;
    let api::Datasets { user, datasets } = client.datasets()?;
    let existing = datasets.iter().find(|known| known.name == dataset);
    // An empty batch stores nothing, and needs the same rights as shipping.
    client.sync(&dataset, &api::Sync::default())?;

    let connection = Connection {
        server: Client::address(&settings.base_url)?.into(),
        dataset,
    };
    connection.save(&memory.home, &memory.project)?;
    StatusFile::of(&memory.home.state, memory.tree.root()).set_server_fault(None)?;

    if settings_keep_local(&memory, &connection)? {
        notices.warn("the setting `backend` or `dataset` keeps memory local all the same".into());
    }
    Ok(Connected {
        connection,
        user,
        memories: existing.map_or(0, |dataset| dataset.memories as usize),
        shares_sessions: settings.share_sessions,
    })
}

fn settings_keep_local(memory: &Memory, connection: &Connection) -> Result<bool> {
    let settings = &memory.settings;
    let remote = Remote::of(&memory.home, settings, memory.tree.root(), &memory.project)?;
    let names_other_dataset =
        !["", "project", &connection.dataset].contains(&settings.dataset.as_str());
    Ok(remote.is_none() || names_other_dataset)
}

/// Disconnects the project around `folder`. It makes no request, and deletes no memory.
pub fn disconnect(folder: &Path) -> Result<Disconnected> {
    let memory = Memory::open_own(folder)?;
    let Some(connection) = Connection::of(&memory.home, &memory.project)? else {
        return Ok(Disconnected::WasNotConnected);
    };

    Connection::remove(&memory.home, &memory.project)?;
    restore_auto_memory(memory.tree.root(), &memory.home.install_records())?;

    let store = memory
        .stores
        .store(connection.local_dataset(&memory.project));
    Ok(Disconnected::From {
        dataset: connection.dataset,
        has_unshipped: !store.unshipped()?.is_empty()
            || !store.pending_requests().forget.is_empty(),
    })
}

/// Switches each agent's own memory on again, where foreword switched it off.
fn restore_auto_memory(root: &Path, records: &Path) -> Result<()> {
    for agent in Agent::ALL {
        if let Some(setting) = agent.adapter().auto_memory() {
            setting
                .in_project(root, records)
                .restore()
                .with_context(|| {
                    format!("cannot switch {}'s auto-memory on again", setting.owner)
                })?;
        }
    }
    Ok(())
}

impl fmt::Display for Connected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Connection { server, dataset } = &self.connection;
        let user = printable(&self.user);
        let content = match self.memories {
            0 => "nothing yet".to_owned(),
            count => memories(count),
        };
        let sessions = if self.shares_sessions {
            "shared too"
        } else {
            "stored there for you alone"
        };

        write!(
            f,
            "Connected to the dataset {dataset} at {server}, as {user}. It holds {content}.\n\
             New notes reach the team, and new sessions are {sessions}. Nothing earlier is shipped."
        )
    }
}

impl fmt::Display for Disconnected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::From {
            dataset,
            has_unshipped,
        } = self
        else {
            return write!(f, "This project is not connected.");
        };

        write!(
            f,
            "Disconnected. What was shipped stays in the dataset {dataset}."
        )?;
        if *has_unshipped {
            write!(f, " The rest waits here until you connect again.")?;
        }
        Ok(())
    }
}
