//! Lists the datasets that a project can use, and switches a session to one.

use super::open::Memory;
use super::render::session_name;
use crate::notices::Notices;
use crate::remote::Remote;
use crate::summary::{memories, size};
use anyhow::{Result, bail};
use foreword_memory::{Dataset, Filter, Freshness, Store, View};
use serde::Serialize;
use std::fmt;

#[derive(Serialize)]
pub struct DatasetList {
    datasets: Vec<DatasetRow>,
}

#[derive(Serialize)]
struct DatasetRow {
    /// Whether it is the one in use.
    active: bool,
    /// The size of its journals on this machine.
    bytes: u64,
    memories: usize,
    name: String,
    /// Whether it is on the team server.
    team: bool,
}

pub struct Switched {
    session: String,
    dataset: String,
}

/// The project's own dataset, those that projects share, and the one in use.
pub fn list_datasets(memory: &Memory, notices: &mut dyn Notices) -> Result<DatasetList> {
    let own = Dataset::Project(memory.project.clone());
    let mut stores = vec![memory.stores.store(own)];
    for store in memory.stores.all()? {
        if store.exists() && matches!(store.dataset, Dataset::Named(_) | Dataset::Global) {
            stores.push(store);
        }
    }
    let is_in_use = |store: &Store| store.dataset == memory.store.dataset;
    if !stores.iter().any(is_in_use) {
        stores.push(memory.store.clone());
    }

    let mut datasets = Vec::new();
    for store in &stores {
        let (_, count) = View::open([store], Freshness::All)?.list(&Filter::default(), 0);
        let mut row = DatasetRow {
            active: is_in_use(store),
            bytes: store.bytes()?,
            memories: count,
            name: store.dataset.name().to_owned(),
            team: false,
        };
        if row.active
            && let Some(remote) = &memory.remote
        {
            row.team = true;
            row.memories = count_on_server(remote, &row.name, notices).unwrap_or(count);
        }
        datasets.push(row);
    }
    Ok(DatasetList { datasets })
}

fn count_on_server(remote: &Remote, name: &str, notices: &mut dyn Notices) -> Option<usize> {
    match remote.call(|client, _| client.datasets()) {
        Ok(answer) => {
            let dataset = answer
                .datasets
                .iter()
                .find(|dataset| dataset.name == name)?;
            Some(dataset.memories as usize)
        }
        Err(error) => {
            notices.warn(error.to_string());
            None
        }
    }
}

/// Switches the running session to the dataset that `memory` was opened with.
pub fn switch_dataset(memory: &Memory) -> Result<Switched> {
    let dataset = memory.store.dataset.name();
    let Some(session) = &memory.session else {
        bail!("no session is running in this project; start one with FOREWORD_DATASET={dataset}");
    };

    session.switch(dataset)?;
    Ok(Switched {
        session: session.id.clone(),
        dataset: dataset.to_owned(),
    })
}

impl fmt::Display for DatasetList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for row in &self.datasets {
            let mark = if row.active { '*' } else { ' ' };
            write!(f, "{mark} {}", row.name)?;
            if row.team {
                write!(f, " (team)")?;
            }
            writeln!(f, ": {}, {}", memories(row.memories), size(row.bytes))?;
        }
        Ok(())
    }
}

impl fmt::Display for Switched {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let session = session_name(&self.session);
        let dataset = &self.dataset;
        write!(f, "Session {session} now uses the dataset {dataset}.")
    }
}
