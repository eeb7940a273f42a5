//! Uploads the snapshot of a commit to the team server.

use crate::memory::Memory;
use crate::open::Project;
use crate::remote::{self, Connection};
use crate::summary::size;
use anyhow::{Context, Result, bail};
use foreword_index::Source;
use foreword_server::{Client, api};
use serde::Serialize;
use std::fmt;
use std::path::Path;
use std::time::Duration;

const UPLOAD_WAIT: Duration = Duration::from_secs(300);

pub struct PushRequest {
    /// A branch, tag or commit.
    pub revision: String,
    /// By default the one that the project is connected to.
    pub dataset: Option<String>,
    /// The repository's name on the server, by default its folder's.
    pub name: Option<String>,
}

#[derive(Serialize)]
pub struct Pushed {
    /// The server's record of the upload.
    #[serde(flatten)]
    stored: api::Snapshot,
    #[serde(skip)]
    revision: api::Revision,
    #[serde(skip)]
    dataset: String,
}

/// Indexes a commit of the repository around the current folder, and uploads its snapshot.
pub fn push(request: PushRequest) -> Result<Pushed> {
    let (client, dataset) = destination(request.dataset)?;
    api::check_dataset(&dataset)?;

    let project = Project::on_disk(None, Some(&request.revision), None)?;
    let Source::Revision(revision) = &project.source else {
        bail!("--rev names no commit")
    };
    let revision = api::Revision {
        repo: request.name.unwrap_or_else(|| project.source.name()),
        commit: revision.commit(),
    };

    // An empty batch checks the key first. The server refuses a large body without reading it,
    // which a client sees only as a broken connection.
    client.sync(&dataset, &api::Sync::default())?;

    let index = project.update(project.options())?;
    let client = client.within(UPLOAD_WAIT);
    let stored = client.push(&dataset, &revision, index.bytes().to_vec())?;
    Ok(Pushed {
        stored,
        revision,
        dataset,
    })
}

/// The client, and the name of the dataset.
fn destination(dataset: Option<String>) -> Result<(Client, String)> {
    let memory = Memory::open_own(Path::new("."))?;
    if let Some(dataset) = dataset {
        return Ok((remote::client(&memory.settings)?, dataset));
    }

    let connection = Connection::of(&memory.home, &memory.project)?
        .context("this project is connected to no dataset; name one with --dataset")?;
    Ok((connection.client(&memory.settings)?, connection.dataset))
}

impl fmt::Display for Pushed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let api::Revision { repo, commit } = &self.revision;
        let dataset = &self.dataset;
        let size = size(self.stored.bytes);
        write!(f, "Pushed {repo} at {commit:.12} to {dataset} ({size}).")
    }
}
