//! Compares a work tree's snapshot with its files, and gathers the rest of what `status` shows.

use crate::open::Project;
use crate::summary::{Counts, Problems};
use anyhow::Result;
use foreword_agent::{ServedCounts, StatusFile, Tally};
use foreword_base::text::counted;
use foreword_graph::snapshot::{Snapshot, Unreadable};
use foreword_index::{Note, Unusable, WatchState, WorkTree};
use serde::Serialize;

/// The state of one work tree. Its fields are those of `status --json`.
#[derive(Default, Serialize)]
pub struct Status {
    pub root: String,
    pub state: SnapshotState,
    /// Why the snapshot is stale or unusable.
    pub reason: Option<String>,
    pub counts: Option<Counts>,
    pub snapshot_bytes: Option<u64>,
    pub age_seconds: Option<u64>,
    /// The files that have changed since the snapshot was written.
    pub changes: Vec<Note>,
    #[serde(flatten)]
    pub problems: Problems,
    /// None if the work tree was never watched.
    pub watcher: Option<WatchState>,
    pub cache: CacheUse,
    pub served: ServedCounts,
    pub hook_log: String,
    pub hook_log_bytes: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SnapshotState {
    Fresh,
    Stale,
    #[default]
    Missing,
    Unusable,
}

#[derive(Default, Serialize)]
pub struct CacheUse {
    pub folder: String,
    pub bytes: u64,
    pub limit_bytes: u64,
}

impl Status {
    /// The status of `tree`, which is the source of `project`. The snapshot is not updated.
    pub fn of(project: &Project, tree: &WorkTree) -> Result<Self> {
        foreword_index::start_threads(project.settings.jobs)?;
        let state_folder = &project.home.state;
        let cache = project.options().cache;
        let log = project.home.hook_log();
        let mut status = Self {
            root: tree.root().display().to_string(),
            watcher: WatchState::of(tree, state_folder),
            cache: CacheUse {
                folder: cache.folder.display().to_string(),
                bytes: cache.entries().iter().map(|entry| entry.bytes).sum(),
                limit_bytes: cache.limit,
            },
            served: StatusFile::of(state_folder, tree.root()).served(Tally::Total),
            hook_log: log.display().to_string(),
            hook_log_bytes: log.metadata().map_or(0, |log| log.len()),
            ..Self::default()
        };

        let verified = tree.snapshot(state_folder).and_then(|mapped| {
            Snapshot::read(mapped.bytes())?.verify()?;
            Ok(mapped)
        });
        match verified {
            Ok(mapped) => status.compare(project, tree, &Snapshot::read(mapped.bytes())?)?,
            Err(Unusable::Missing) => status.state = SnapshotState::Missing,
            Err(Unusable::Unreadable(newer @ Unreadable::Newer)) => {
                status.state = SnapshotState::Unusable;
                status.reason = Some(format!("{newer}; replacing it takes --force"));
            }
            Err(reason) => {
                status.state = SnapshotState::Unusable;
                status.reason = Some(reason.to_string());
            }
        }
        Ok(status)
    }

    fn compare(&mut self, project: &Project, tree: &WorkTree, snapshot: &Snapshot) -> Result<()> {
        let freshness = foreword_index::freshness(&project.source, snapshot, project.options())?;
        if freshness.is_fresh {
            self.state = SnapshotState::Fresh;
        } else {
            self.state = SnapshotState::Stale;
            self.reason = Some(match freshness.changes.len() {
                0 => "a manifest, the cache or foreword itself has changed".to_owned(),
                count => format!("{} changed", counted(count, "file")),
            });
        }
        self.counts = Some(Counts::of(snapshot));
        self.problems = Problems::of(snapshot, &freshness.notes);
        self.changes = freshness.changes;

        if let Ok(file) = tree.snapshot_path().metadata() {
            let age = file.modified().ok().and_then(|time| time.elapsed().ok());
            self.snapshot_bytes = Some(file.len());
            self.age_seconds = age.map(|age| age.as_secs());
        }
        Ok(())
    }
}
