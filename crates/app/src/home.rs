//! Where this user's settings, state and caches live. Nothing is created until it is written.

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Home {
    /// The user's `config.toml`.
    pub config: PathBuf,
    /// The folder for small records of what happened on this machine.
    pub state: PathBuf,
    /// The folder for what can be made again.
    pub cache: PathBuf,
    /// The folder for what cannot.
    pub memory: PathBuf,
}

impl Home {
    pub fn find() -> Result<Self> {
        if let Some(home) = std::env::var_os("FOREWORD_HOME").filter(|home| !home.is_empty()) {
            let home = std::path::absolute(home).context("FOREWORD_HOME is not a usable path")?;
            let config = home.join("config.toml");
            let [state, cache, memory] = ["state", "cache", "memory"].map(|name| home.join(name));
            return Ok(Self {
                config,
                state,
                cache,
                memory,
            });
        }
        let base = etcetera::choose_base_strategy()
            .context("cannot find the home folder; set FOREWORD_HOME")?;
        let state = match base.state_dir() {
            Some(state) => state.join("foreword"),
            None => base.data_dir().join("foreword").join("state"),
        };
        let config = base.config_dir().join("foreword").join("config.toml");
        let memory = base.data_dir().join("foreword").join("memory");
        Ok(Self {
            config,
            state,
            cache: base.cache_dir().join("foreword"),
            memory,
        })
    }

    /// The embedded store of `serve`. It is apart, since removing one's memory must spare a team's.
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
