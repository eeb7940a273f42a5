//! What hooks and background work leave for `status` and the status line, for one work tree.

use crate::served_maps::name_for;
use foreword_base::files;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const INDEX: &str = "index";
const LINK: &str = "link";
const KEPT: Duration = Duration::from_secs(30 * 86_400);

pub struct StatusFile {
    folder: PathBuf,
}

/// Why the snapshot may lag behind the files.
#[derive(Debug, PartialEq)]
pub enum Lag {
    Changed,
    Failed(String),
    /// It is not indexed unasked.
    Refused(String),
}

/// How the last request to the team server failed.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Link {
    Unreachable,
    Unauthorised,
}

/// What was handed to agents.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Served {
    pub maps: u64,
    pub map_bytes: u64,
    pub memories: u64,
    pub memory_bytes: u64,
}

impl StatusFile {
    pub fn of(state: &Path, root: &Path) -> Self {
        Self {
            folder: state
                .join("boards")
                .join(name_for(root.as_os_str().as_encoded_bytes())),
        }
    }

    pub fn lag(&self) -> Option<Lag> {
        let text = fs::read_to_string(self.folder.join(INDEX)).ok()?;
        Some(match text.split_once(' ') {
            Some(("failed", reason)) => Lag::Failed(reason.to_owned()),
            Some(("refused", reason)) => Lag::Refused(reason.to_owned()),
            _ => Lag::Changed,
        })
    }

    pub fn set_lag(&self, lag: &Lag) -> io::Result<()> {
        let text = match lag {
            Lag::Changed if self.lag().is_some() => return Ok(()),
            Lag::Changed => "changed".to_owned(),
            Lag::Failed(reason) => format!("failed {reason}"),
            Lag::Refused(reason) => format!("refused {reason}"),
        };
        self.write(INDEX)?.write_all(text.as_bytes())
    }

    pub fn clear_lag(&self) {
        let _ = fs::remove_file(self.folder.join(INDEX));
    }

    /// With how long ago that was.
    pub fn link(&self) -> Option<(Link, Duration)> {
        let path = self.folder.join(LINK);
        let age = path
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_default();
        Some((fs::read_to_string(path).ok()?.parse().ok()?, age))
    }

    pub fn set_link(&self, link: Option<Link>) -> io::Result<()> {
        match link {
            Some(link) => self.write(LINK)?.write_all(link.to_string().as_bytes()),
            None if self.link().is_some() => fs::remove_file(self.folder.join(LINK)),
            None => Ok(()),
        }
    }

    /// True the first time that it is asked about `topic`, and again after each `period`.
    pub fn is_due(&self, topic: &str, period: Duration) -> bool {
        let changed = fs::metadata(self.folder.join(topic)).and_then(|it| it.modified());
        !changed.is_ok_and(|time| time.elapsed().unwrap_or_default() < period)
            && self
                .write(topic)
                .and_then(|mut file| file.write_all(b"\n"))
                .is_ok()
    }

    /// Waits for the indexing before it. None if another waits already, and will see the same files.
    pub fn turn_to_index(&self) -> io::Result<Option<File>> {
        let queue = self.write("queue.lock")?;
        if queue.try_lock().is_err() {
            return Ok(None);
        }
        let turn = self.write("index.lock")?;
        turn.lock().map(|()| Some(turn))
    }

    /// In all, or to one session.
    pub fn served(&self, session: Option<&str>) -> Served {
        let bytes = fs::read(self.tally(session)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn count(&self, session: Option<&str>, more: Served) -> io::Result<()> {
        let mut file =
            files::open_private(File::options().read(true).write(true), &self.tally(session))?;
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let old: Served = serde_json::from_slice(&bytes).unwrap_or_default();
        let sum = Served {
            maps: old.maps + more.maps,
            map_bytes: old.map_bytes + more.map_bytes,
            memories: old.memories + more.memories,
            memory_bytes: old.memory_bytes + more.memory_bytes,
        };
        file.rewind()?;
        // Padded, so that one write replaces all of the old text.
        file.write_all(format!("{:160}", serde_json::to_string(&sum)?).as_bytes())
    }

    /// Removes the counts of sessions that are long over.
    pub fn prune(&self) {
        for file in fs::read_dir(self.folder.join("sessions"))
            .into_iter()
            .flatten()
            .flatten()
        {
            if file
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|it| it.elapsed().unwrap_or_default() > KEPT)
            {
                let _ = fs::remove_file(file.path());
            }
        }
    }

    fn tally(&self, session: Option<&str>) -> PathBuf {
        session.map_or(self.folder.join("served"), |id| {
            self.folder.join("sessions").join(name_for(id.as_bytes()))
        })
    }

    fn write(&self, name: &str) -> io::Result<File> {
        files::open_private(
            File::options().write(true).truncate(true),
            &self.folder.join(name),
        )
    }
}
