//! What to forget, and which stores that is looked for in.

use crate::memory::open::Memory;
use crate::remote::Connection;
use anyhow::Result;
use foreword_memory::{Dataset, Store};

/// A memory is chosen if it meets every condition that is set.
#[derive(Default)]
pub struct ForgetRequest {
    pub ids: Vec<String>,
    /// Text that it holds.
    pub matching: Option<String>,
    pub session: Option<String>,
    pub tag: Option<String>,
    /// Lets a request with no condition choose every memory. Otherwise that is an error.
    pub allows_everything: bool,
    /// Keeps the memories, and replaces only the `matching` text.
    pub mask: bool,
    /// Keeps the `matching` text out of the plan's listing.
    pub is_matching_secret: bool,
    pub datasets: ForgetIn,
}

/// The datasets in which memories are chosen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ForgetIn {
    /// Those that recall searches, and those that the session wrote to before it was switched. A
    /// request with no condition empties only the one in use.
    #[default]
    SessionDatasets,
    DatasetInUse,
    AllProjects,
}

impl ForgetRequest {
    pub(super) fn has_condition(&self) -> bool {
        !self.ids.is_empty()
            || self.matching.is_some()
            || self.session.is_some()
            || self.tag.is_some()
    }

    pub(super) fn stores_to_search(&self, memory: &Memory) -> Result<Vec<Store>> {
        match self.datasets {
            ForgetIn::AllProjects => {
                // The one in use may not exist on disk yet.
                let mut stores = memory.stores.all()?;
                stores.retain(|store| store.dataset != memory.store.dataset);
                stores.push(memory.store.clone());
                Ok(stores)
            }
            ForgetIn::SessionDatasets if self.has_condition() => stores_of_session(memory),
            ForgetIn::SessionDatasets | ForgetIn::DatasetInUse => Ok(vec![memory.store.clone()]),
        }
    }
}

fn stores_of_session(memory: &Memory) -> Result<Vec<Store>> {
    // A session starts in the dataset that the settings name, or in the team's.
    let mut before_switch = vec![Dataset::named(&memory.settings.dataset, &memory.project)?];
    if let Some(connection) = Connection::of(&memory.home, &memory.project)? {
        before_switch.push(connection.local_dataset(&memory.project));
    }

    let mut stores = memory.visible();
    for dataset in before_switch {
        if stores.iter().all(|store| store.dataset != dataset) {
            stores.push(memory.stores.store(dataset));
        }
    }
    Ok(stores)
}
