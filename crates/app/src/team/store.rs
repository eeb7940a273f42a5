//! Opens the store of a team server, for `serve` and `keys`.

use crate::home::Home;
use crate::settings::Settings;
use anyhow::Result;
use foreword_server::Backend;
use std::path::{Path, PathBuf};

pub struct ServerStore {
    pub(super) backend: Box<dyn Backend>,
    embedded_folder: Option<PathBuf>,
}

impl ServerStore {
    /// Opens the PostgreSQL database at `database_url`, or else the one that the settings name, or
    /// else the embedded store.
    pub fn open(home: &Home, settings: &Settings, database_url: Option<&str>) -> Result<Self> {
        let url = match database_url {
            Some(url) => Some(url),
            None if settings.database_url.is_empty() => None,
            None => Some(settings.database_url.as_str()),
        };

        let folder = home.server();
        Ok(Self {
            backend: foreword_server::open(url, &folder)?,
            embedded_folder: url.is_none().then_some(folder),
        })
    }

    /// None for PostgreSQL.
    pub fn embedded_folder(&self) -> Option<&Path> {
        self.embedded_folder.as_deref()
    }
}
