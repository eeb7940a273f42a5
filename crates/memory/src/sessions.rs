//! The state of a project's agent sessions: which are running, and what each has been told.
//!
//! Each session has a folder of small files. They hold ids and counts, and never text.

use crate::error::{Error, Result};
use crate::store::Stores;
use crate::time::Time;
use crate::{disk, ids};
use foreword_base::hash::hash;
use rustc_hash::FxHashSet;
use std::fs;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A session with no prompt for this long counts as dead.
const SESSION_TIMEOUT: Duration = Duration::from_secs(12 * 3600);
/// A turn with no event for this long counts as interrupted.
const TURN_TIMEOUT: Duration = Duration::from_secs(600);
const PRUNE_AFTER: Duration = Duration::from_secs(30 * 86_400);

/// Holds the id while the session runs, and is written again at each prompt.
const RUNNING_FILE: &str = "running";
/// Holds one byte for each event of the open turn.
const TURN_FILE: &str = "turn";
const PROMPTED_FILE: &str = "prompted";
const MUTED_FILE: &str = "muted";
const DATASET_FILE: &str = "dataset";
/// Holds a file for each context window: perhaps a line with the time at which it was reset, and
/// then a line with the hash of each id that it was told.
const INJECTED_FOLDER: &str = "told";

/// The sessions of one project.
pub struct SessionStates {
    folder: PathBuf,
}

/// The state of one agent session. What it captured is in a journal.
pub struct SessionState {
    pub id: String,
    folder: PathBuf,
}

/// The entries that were injected into one context window since it began.
#[derive(Default)]
pub struct Injected {
    /// When the context was last compacted or cleared, or else the start of 1970.
    pub since: Time,
    /// The hashes of the entries' ids.
    ids: FxHashSet<u64>,
}

impl Stores {
    pub fn sessions(&self, project: &str) -> SessionStates {
        SessionStates {
            folder: self.folder().join("sessions").join(project),
        }
    }
}

impl SessionStates {
    /// Nothing is created until the session is written.
    pub fn get(&self, id: &str) -> SessionState {
        SessionState {
            id: id.to_owned(),
            folder: self.folder.join(ids::hex_hash(id)),
        }
    }

    pub fn exist(&self) -> bool {
        self.folder.exists()
    }

    /// Those that have not ended or died, the last prompted first.
    pub fn running(&self) -> Vec<SessionState> {
        let mut running = Vec::new();
        for folder in disk::list(&self.folder).unwrap_or_default() {
            let path = folder.path().join(RUNNING_FILE);
            if let Some(idle) = idle_time(&path)
                && idle < SESSION_TIMEOUT
                && let Ok(id) = fs::read_to_string(path)
            {
                running.push((idle, self.get(&id)));
            }
        }
        running.sort_by_key(|(idle, _)| *idle);
        running.into_iter().map(|(_, session)| session).collect()
    }

    /// Removes the state of old sessions, as far as it can.
    pub fn prune(&self) {
        for folder in disk::list(&self.folder).unwrap_or_default() {
            let path = folder.path();
            if idle_time(&path).is_some_and(|idle| idle > PRUNE_AFTER) {
                let _ = disk::remove(&path);
            }
        }
    }
}

impl SessionState {
    pub fn start(&self) -> Result<()> {
        disk::write(&self.folder.join(RUNNING_FILE), self.id.as_bytes())
    }

    pub fn end(&self) -> Result<()> {
        disk::remove(&self.folder.join(RUNNING_FILE))?;
        self.end_turn()
    }

    /// Whether a hook has had any event of it, in the last weeks.
    pub fn is_known(&self) -> bool {
        self.folder.exists()
    }

    pub fn is_running(&self) -> bool {
        idle_time(&self.folder.join(RUNNING_FILE)).is_some_and(|idle| idle < SESSION_TIMEOUT)
    }

    pub fn start_turn(&self) -> Result<()> {
        disk::remove(&self.folder.join(MUTED_FILE))?;
        // On a full disk the turn goes on, so that its prompt is stored or reported as lost.
        let _ = self.start();
        if !self.has_had_turn() {
            let _ = disk::write(&self.folder.join(PROMPTED_FILE), b"");
        }
        let _ = disk::write(&self.folder.join(TURN_FILE), b"");
        Ok(())
    }

    pub fn has_had_turn(&self) -> bool {
        self.folder.join(PROMPTED_FILE).exists()
    }

    /// Counts one more event, and returns how many the turn has had.
    pub fn count_event(&self) -> Result<u64> {
        let path = self.folder.join(TURN_FILE);
        let mut file = disk::append(&path, b".")?;
        file.stream_position().map_err(Error::io("write", &path))
    }

    pub fn end_turn(&self) -> Result<()> {
        disk::remove(&self.folder.join(TURN_FILE))
    }

    pub fn is_in_turn(&self) -> bool {
        idle_time(&self.folder.join(TURN_FILE)).is_some_and(|idle| idle < TURN_TIMEOUT)
    }

    /// Stops capture until the next prompt.
    pub fn mute(&self) -> Result<()> {
        disk::write(&self.folder.join(MUTED_FILE), b"")
    }

    pub fn is_muted(&self) -> bool {
        self.folder.join(MUTED_FILE).exists()
    }

    /// The dataset that it was switched to.
    pub fn dataset(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(DATASET_FILE)).ok()
    }

    pub fn switch(&self, dataset: &str) -> Result<()> {
        disk::write(&self.folder.join(DATASET_FILE), dataset.as_bytes())
    }

    /// `context` names one context window of the session: the main agent's, or a subagent's.
    pub fn injected(&self, context: &str) -> Injected {
        Injected::read(&self.injected_path(context))
    }

    /// Records that these entries were injected into a context window.
    pub fn record_injected<'a>(
        &self,
        context: &str,
        ids: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let lines: String = ids.into_iter().map(|id| ids::hex_hash(id) + "\n").collect();
        disk::append(&self.injected_path(context), lines.as_bytes())?;
        Ok(())
    }

    /// Resets a context window that was compacted or cleared, so that it may be told all again.
    pub fn reset_context(&self, context: &str) -> Result<()> {
        let line = format!("{}\n", Time::now());
        disk::write(&self.injected_path(context), line.as_bytes())
    }

    /// Whether any of its context windows was told one of these entries.
    pub fn was_injected<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> bool {
        let files = disk::list(&self.folder.join(INJECTED_FOLDER)).unwrap_or_default();
        let contexts: Vec<_> = files
            .iter()
            .map(|file| Injected::read(&file.path()))
            .collect();
        ids.into_iter()
            .any(|id| contexts.iter().any(|injected| injected.has(id)))
    }

    fn injected_path(&self, context: &str) -> PathBuf {
        self.folder
            .join(INJECTED_FOLDER)
            .join(ids::hex_hash(context))
    }
}

impl Injected {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_default();
        let since = match text.lines().next() {
            // A time has a colon, and a hash has none.
            Some(first) if first.contains(':') => first.parse().unwrap_or_default(),
            _ => Time::default(),
        };
        Self {
            since,
            ids: text.lines().filter_map(ids::from_hex).collect(),
        }
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids.contains(&hash(id))
    }
}

/// The time since `path` was modified. Unlike [`disk::age`], it is zero for a time in the future,
/// so that a session outlasts a clock that is set back.
fn idle_time(path: &Path) -> Option<Duration> {
    let modified = path.metadata().ok()?.modified().ok()?;
    Some(modified.elapsed().unwrap_or_default())
}
