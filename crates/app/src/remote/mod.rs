//! Remote mode: a project that the user has connected to a dataset on a team server.
//!
//! Such a project records into a store of its own, all of which is to be shipped. So nothing from
//! before, and nothing recorded in local mode, can leave by accident.

mod ask;
mod ship;

use crate::home::Home;
use crate::settings::{Backend, Settings};
use anyhow::{Context, Result};
use foreword_agent::install::Agent;
use foreword_agent::{Link, StatusFile};
use foreword_memory::{Dataset, disk};
use foreword_server::{Client, ClientError};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const UNCONNECTED: &str = "this project is connected to no dataset; run `foreword connect DATASET`";
const ELSEWHERE: &str = "this project was connected to another server; correct FOREWORD_BASE_URL, or run `foreword connect`";

static AGENT: OnceLock<Agent> = OnceLock::new();

/// Kept with the user's memory, where no clone can put one.
#[derive(Serialize, Deserialize)]
pub struct Connection {
    pub server: String,
    pub dataset: String,
}

pub struct Remote {
    /// None if a setting demands remote mode of a project that is not connected.
    pub connection: Option<Connection>,
    client: Result<Client, &'static str>,
    board: StatusFile,
    shares_sessions: bool,
}

/// Says which agent this process works for.
pub fn work_for(agent: Agent) {
    let _ = AGENT.set(agent);
}

/// A command that an agent runs is not told, but finds its variables.
pub fn agent() -> Option<Agent> {
    let has = |name: &str| std::env::var_os(name).is_some();
    let named = || {
        std::env::var(foreword_agent::AGENT_VARIABLE)
            .ok()?
            .parse()
            .ok()
    };
    (AGENT.get().copied().or_else(named))
        .or_else(|| has("CODEX_THREAD_ID").then_some(Agent::Codex))
        .or_else(|| (has("CLAUDECODE") || has("CLAUDE_CODE_SESSION_ID")).then_some(Agent::Claude))
}

pub fn client(settings: &Settings) -> Result<Client, ClientError> {
    Client::new(&settings.base_url, &settings.api_key, settings.allow_http)
}

impl Connection {
    pub fn of(home: &Home, project: &str) -> Result<Option<Self>> {
        let path = Self::path(home, project);
        let damaged = || {
            format!(
                "{} is damaged; remove it, and connect again",
                path.display()
            )
        };
        match disk::read(&path)? {
            bytes if bytes.is_empty() => Ok(None),
            bytes => serde_json::from_slice(&bytes).with_context(damaged),
        }
    }

    pub fn keep(&self, home: &Home, project: &str) -> Result<()> {
        Ok(disk::replace(
            &Self::path(home, project),
            &serde_json::to_vec(self)?,
        )?)
    }

    pub fn remove(home: &Home, project: &str) -> Result<()> {
        Ok(disk::remove(&Self::path(home, project))?)
    }

    /// The store that the project records into.
    pub fn outbox(&self, project: &str) -> Dataset {
        Dataset::team(&self.dataset, &self.server, project)
    }

    /// The client, if the settings name this connection's server.
    pub fn client(&self, settings: &Settings) -> Result<Client, ClientError> {
        match Client::address(&settings.base_url)?.as_str() == self.server {
            true => client(settings),
            false => Err(ClientError::Unset(ELSEWHERE)),
        }
    }

    fn path(home: &Home, project: &str) -> PathBuf {
        home.memory.join("connections").join(project)
    }
}

impl Remote {
    /// None in local mode.
    pub fn of(
        home: &Home,
        settings: &Settings,
        root: &Path,
        project: &str,
    ) -> Result<Option<Self>> {
        let own = agent().map(|agent| match agent {
            Agent::Claude => settings.claude_backend,
            Agent::Codex => settings.codex_backend,
        });
        let connection = match own
            .filter(|it| *it != Backend::Auto)
            .unwrap_or(settings.backend)
        {
            Backend::Local => return Ok(None),
            backend => match Connection::of(home, project)? {
                None if backend == Backend::Auto => return Ok(None),
                connection => connection,
            },
        };
        let client = match &connection {
            Some(connection) => connection.client(settings),
            None => client(settings).and(Err(ClientError::Unset(UNCONNECTED))),
        };
        let client = client.map_err(|it| {
            if let ClientError::Unset(it) = it {
                it
            } else {
                UNCONNECTED
            }
        });
        let (board, shares_sessions) = (StatusFile::of(&home.state, root), settings.share_sessions);
        Ok(Some(Self {
            connection,
            client,
            board,
            shares_sessions,
        }))
    }

    /// What is wrong with the settings.
    pub fn fault(&self) -> Option<&'static str> {
        self.client.as_ref().err().copied()
    }

    pub fn dataset(&self) -> &str {
        self.connection.as_ref().map_or("", |it| &it.dataset)
    }

    /// Makes a request, and leaves how it went for the status line.
    pub fn call<T>(
        &self,
        request: impl FnOnce(&Client, &str) -> Result<T, ClientError>,
    ) -> Result<T, ClientError> {
        let answer = request(
            self.client.as_ref().map_err(|it| ClientError::Unset(it))?,
            self.dataset(),
        );
        let _ = self.board.set_link(match &answer {
            Err(ClientError::Unreachable(_)) => Some(Link::Unreachable),
            Err(ClientError::Unauthorised(_)) => Some(Link::Unauthorised),
            _ => None,
        });
        answer
    }
}
