//! What is known of a project's running sessions. It holds ids and counts, and never text.

use crate::entry::hex;
use crate::{Error, Result, Stores, Time, disk};
use foreword_base::hash::hash;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A session that has been silent this long has died.
const SILENCE: Duration = Duration::from_secs(12 * 3600);
/// A turn with no event for this long was interrupted.
const TURN_SILENCE: Duration = Duration::from_secs(600);
const KEPT: Duration = Duration::from_secs(30 * 86_400);

/// Holds the id while the session runs.
const RUNNING: &str = "running";
/// One byte for each event of the open turn.
const TURN: &str = "turn";
const MUTED: &str = "muted";
const DATASET: &str = "dataset";
const TOLD: &str = "told";

pub struct Sessions {
    folder: PathBuf,
}

pub struct Session {
    pub id: String,
    folder: PathBuf,
}

/// What one context window has been told since it began.
#[derive(Default)]
pub struct Told {
    /// When the context was last compacted or cleared.
    pub since: Time,
    pub ids: Vec<u64>,
}

impl Stores {
    pub fn sessions(&self, project: &str) -> Sessions {
        Sessions {
            folder: self.folder().join("sessions").join(project),
        }
    }
}

impl Sessions {
    pub fn get(&self, id: &str) -> Session {
        Session {
            id: id.to_owned(),
            folder: self.folder.join(hex(hash(id))),
        }
    }

    pub fn exist(&self) -> bool {
        self.folder.exists()
    }

    /// Those that have not ended or died, the last prompted first.
    pub fn running(&self) -> Vec<Session> {
        let running = |folder: std::fs::DirEntry| {
            let path = folder.path().join(RUNNING);
            let age = age(&path).filter(|age| *age < SILENCE)?;
            Some((age, self.get(&std::fs::read_to_string(path).ok()?)))
        };
        let mut all: Vec<_> = disk::list(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(running)
            .collect();
        all.sort_by_key(|(age, _)| *age);
        all.into_iter().map(|(_, session)| session).collect()
    }

    pub fn prune(&self) {
        for folder in disk::list(&self.folder)
            .into_iter()
            .flatten()
            .map(|it| it.path())
        {
            if age(&folder).is_some_and(|age| age > KEPT) {
                let _ = disk::remove(&folder);
            }
        }
    }
}

impl Session {
    pub fn start(&self) -> Result<()> {
        disk::write(&self.folder.join(RUNNING), self.id.as_bytes())
    }

    pub fn end(&self) -> Result<()> {
        [RUNNING, TURN]
            .iter()
            .try_for_each(|name| disk::remove(&self.folder.join(name)))
    }

    pub fn is_running(&self) -> bool {
        age(&self.folder.join(RUNNING)).is_some_and(|age| age < SILENCE)
    }

    pub fn start_turn(&self) -> Result<()> {
        disk::remove(&self.folder.join(MUTED))?;
        self.start()?;
        disk::write(&self.folder.join(TURN), b"")
    }

    /// Returns how many events the turn has had.
    pub fn count_event(&self) -> Result<u64> {
        let path = self.folder.join(TURN);
        let mut file = disk::open(File::options().append(true), &path)?;
        file.write_all(b".")
            .and_then(|()| file.stream_position())
            .map_err(Error::io("write", &path))
    }

    pub fn end_turn(&self) -> Result<()> {
        disk::remove(&self.folder.join(TURN))
    }

    pub fn is_in_turn(&self) -> bool {
        age(&self.folder.join(TURN)).is_some_and(|age| age < TURN_SILENCE)
    }

    /// Stops capture until the next prompt.
    pub fn mute(&self) -> Result<()> {
        disk::write(&self.folder.join(MUTED), b"")
    }

    pub fn is_muted(&self) -> bool {
        self.folder.join(MUTED).exists()
    }

    /// The dataset that it was switched to.
    pub fn dataset(&self) -> Option<String> {
        std::fs::read_to_string(self.folder.join(DATASET)).ok()
    }

    pub fn switch(&self, dataset: &str) -> Result<()> {
        disk::write(&self.folder.join(DATASET), dataset.as_bytes())
    }

    /// `reader` names one context window of the session.
    pub fn told(&self, reader: &str) -> Told {
        Told::read(&self.told_path(reader))
    }

    pub fn tell<'a>(&self, reader: &str, ids: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let lines: String = ids.into_iter().map(|id| hex(hash(id)) + "\n").collect();
        let path = self.told_path(reader);
        let mut file = disk::open(File::options().append(true), &path)?;
        file.write_all(lines.as_bytes())
            .map_err(Error::io("write", &path))
    }

    /// Makes everything new to a reader whose context was compacted or cleared.
    pub fn untell(&self, reader: &str) -> Result<()> {
        disk::write(
            &self.told_path(reader),
            format!("{}\n", Time::now()).as_bytes(),
        )
    }

    /// Whether any of its readers was told one of these entries.
    pub fn was_told<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> bool {
        let readers = disk::list(&self.folder.join(TOLD)).into_iter().flatten();
        let told = Told {
            ids: readers.flat_map(|it| Told::read(&it.path()).ids).collect(),
            ..Told::default()
        };
        ids.into_iter().any(|id| told.has(id))
    }

    fn told_path(&self, reader: &str) -> PathBuf {
        self.folder.join(TOLD).join(hex(hash(reader)))
    }
}

impl Told {
    fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let since = text
            .lines()
            .next()
            .filter(|it| it.contains(':'))
            .and_then(|it| it.parse().ok());
        let ids = text
            .lines()
            .filter_map(|line| u64::from_str_radix(line, 16).ok())
            .collect();
        Self {
            since: since.unwrap_or_default(),
            ids,
        }
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids.contains(&hash(id))
    }
}

fn age(path: &Path) -> Option<Duration> {
    Some(
        path.metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_default(),
    )
}
