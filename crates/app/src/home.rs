//! Where this user's settings, state and caches live. Nothing is created until it is written.

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Names one folder that holds everything, in place of the system's usual folders.
pub(crate) const HOME_VARIABLE: &str = "FOREWORD_HOME";

#[derive(Clone, Debug)]
pub struct Home {
    /// The user's `config.toml`.
    pub config: PathBuf,
    /// The folder for small records of what happened on this machine.
    pub state: PathBuf,
    /// The folder for what can be made again.
    pub cache: PathBuf,
    /// The folder for the user's memory, which cannot be made again.
    pub memory: PathBuf,
}

impl Home {
    pub fn find() -> Result<Self> {
        let Some(folder) = folder_from_variable() else {
            return Self::in_system_folders();
        };
        let folder = std::path::absolute(folder).context("FOREWORD_HOME is not a usable path")?;
        Ok(Self::in_folder(&folder))
    }

    fn in_folder(folder: &Path) -> Self {
        Self {
            config: folder.join("config.toml"),
            state: folder.join("state"),
            cache: folder.join("cache"),
            memory: folder.join("memory"),
        }
    }

    fn in_system_folders() -> Result<Self> {
        let system = etcetera::choose_base_strategy()
            .context("cannot find the home folder; set FOREWORD_HOME")?;
        let data = system.data_dir().join("foreword");
        let state = match system.state_dir() {
            Some(state) => state.join("foreword"),
            None => data.join("state"),
        };

        Ok(Self {
            config: system.config_dir().join("foreword").join("config.toml"),
            state,
            cache: system.cache_dir().join("foreword"),
            memory: data.join("memory"),
        })
    }

    /// The embedded store of `serve`. It lies outside [`Self::memory`], so that removing the
    /// user's memory leaves the team's.
    pub fn server(&self) -> PathBuf {
        self.memory.with_file_name("server")
    }

    /// The folder in which `install` records what it changed, so that `uninstall` can undo it.
    pub fn install_records(&self) -> PathBuf {
        self.state.join("installed")
    }

    pub fn hook_log(&self) -> PathBuf {
        self.state.join("hook.log")
    }
}

/// The value of [`HOME_VARIABLE`], unless it is empty.
pub(crate) fn folder_from_variable() -> Option<OsString> {
    std::env::var_os(HOME_VARIABLE).filter(|folder| !folder.is_empty())
}
