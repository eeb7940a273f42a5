//! Which line maps each context window already has, and which notices.
//!
//! Each window has a folder. In it is a small record for each source file and an empty file for
//! each notice, all named by a hash. Racing hooks take turns on a lock on the record.
//!
//! A record's first line holds when the whole map was served and the hash of the content. The names
//! that the window knows follow, one a line.

use crate::event::ContextWindow;
use foreword_base::files;
use foreword_base::hash::file_name_for;
use foreword_graph::map::{MapOptions, Outline};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The file whose time of change is that of the last pruning that got to its end.
const PRUNED_STAMP: &str = "pruned";
/// One hook removes no more records than this, and leaves the rest to the next.
const MAX_PRUNED: usize = 200;
/// Ends a record, so that one that a kill cut short counts as empty.
const RECORD_END: &str = "\n\n";

/// The records of all context windows.
pub struct ServedMaps {
    folder: PathBuf,
    lifetime: Duration,
}

/// What one window knows of one file. Other hooks wait until it is dropped.
pub struct ServedMap {
    file: File,
    /// Whether the file holds anything, be it expired or damaged.
    has_bytes: bool,
    record: Option<Record>,
}

struct Record {
    /// When the whole map was served, in milliseconds since 1970.
    served_at: u128,
    content_hash: u128,
    names: BTreeSet<String>,
}

impl ServedMaps {
    /// The records in the user's `state` folder. A map counts as known for `lifetime` after it was
    /// served.
    pub fn new(state: &Path, lifetime: Duration) -> Self {
        Self {
            folder: records_folder(state),
            lifetime,
        }
    }

    /// Makes every map and notice new to `window` again.
    pub fn forget(state: &Path, window: ContextWindow) -> io::Result<()> {
        match fs::remove_dir_all(window_folder(&records_folder(state), window)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    /// Waits for the lock on what `window` knows of the source file at `path`.
    pub fn lock(&self, window: ContextWindow, path: &Path) -> io::Result<ServedMap> {
        let record_path = self.path_of(window, path.as_os_str().as_encoded_bytes());
        let mut file = files::open_private(File::options().read(true).write(true), &record_path)?;
        file.lock()?;

        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(ServedMap {
            file,
            has_bytes: !bytes.is_empty(),
            record: Record::parse(&bytes).filter(|record| record.is_younger_than(self.lifetime)),
        })
    }

    /// Whether `window` has been told about `topic`.
    pub fn has_told(&self, window: ContextWindow, topic: &str) -> bool {
        self.path_of(window, topic.as_bytes()).exists()
    }

    /// True for the one hook that gets to tell `window` about `topic`.
    pub fn claim(&self, window: ContextWindow, topic: &str) -> bool {
        let path = self.path_of(window, topic.as_bytes());
        files::open_private(File::options().write(true).create_new(true), &path).is_ok()
    }

    /// Removes expired records, once in each lifetime. Hooks may race here, so errors are ignored.
    pub fn prune(&self) {
        let stamp = self.folder.join(PRUNED_STAMP);
        if stamp.exists() && !self.has_expired(&stamp) {
            return;
        }

        let mut removed = 0;
        for folder in paths_in(&self.folder) {
            // A folder that has gained a record lately belongs to a live window.
            if !self.has_expired(&folder) {
                continue;
            }
            for record in paths_in(&folder) {
                if self.has_expired(&record) && fs::remove_file(record).is_ok() {
                    removed += 1;
                }
                if removed == MAX_PRUNED {
                    return;
                }
            }
            let _ = fs::remove_dir(folder);
        }
        let _ = fs::write(stamp, now_in_milliseconds().to_string());
    }

    fn has_expired(&self, path: &Path) -> bool {
        let Ok(changed) = fs::metadata(path).and_then(|file| file.modified()) else {
            return false;
        };
        changed.elapsed().is_ok_and(|age| age >= self.lifetime)
    }

    fn path_of(&self, window: ContextWindow, identity: &[u8]) -> PathBuf {
        window_folder(&self.folder, window).join(file_name_for(identity))
    }
}

impl ServedMap {
    /// Whether the window has no map of this file.
    pub fn is_new(&self) -> bool {
        self.record.is_none()
    }

    /// Whether the window has the map of exactly this content.
    pub fn is_current(&self, content_hash: [u8; 16]) -> bool {
        self.record
            .as_ref()
            .is_some_and(|record| record.content_hash == u128::from_be_bytes(content_hash))
    }

    /// Gives what is new to the window, the whole map or only the changes, and records it.
    pub fn serve(
        mut self,
        outline: &Outline,
        content_hash: [u8; 16],
        view: &MapOptions,
    ) -> io::Result<Option<String>> {
        let text = match &self.record {
            Some(old) => outline.render_changes(&old.names, view.budget.unwrap_or(usize::MAX)),
            None if outline.is_empty() => return Ok(None),
            None => Some(outline.render(view)),
        };

        let mut record = self.record.take().unwrap_or_else(Record::starting_now);
        record.content_hash = u128::from_be_bytes(content_hash);
        record.names = outline.known_names(&record.names);

        if self.has_bytes {
            self.file.set_len(0)?;
            self.file.rewind()?;
        }
        self.file.write_all(record.to_text().as_bytes())?;
        Ok(text)
    }
}

impl Record {
    fn starting_now() -> Self {
        Self {
            served_at: now_in_milliseconds(),
            content_hash: 0,
            names: BTreeSet::new(),
        }
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let text = std::str::from_utf8(bytes).ok()?;
        let mut lines = text.strip_suffix(RECORD_END)?.split('\n');
        let (served_at, content_hash) = lines.next()?.split_once(' ')?;
        Some(Self {
            served_at: served_at.parse().ok()?,
            content_hash: u128::from_str_radix(content_hash, 16).ok()?,
            names: lines.map(str::to_owned).collect(),
        })
    }

    fn to_text(&self) -> String {
        let mut text = format!("{} {:x}", self.served_at, self.content_hash);
        for name in &self.names {
            text.push('\n');
            text += name;
        }
        text + RECORD_END
    }

    /// False too for a record from the future, after the clock was set back.
    fn is_younger_than(&self, lifetime: Duration) -> bool {
        let age = now_in_milliseconds().checked_sub(self.served_at);
        age.is_some_and(|age| age < lifetime.as_millis())
    }
}

fn records_folder(state: &Path) -> PathBuf {
    state.join("ledger")
}

fn window_folder(records: &Path, window: ContextWindow) -> PathBuf {
    records.join(file_name_for(window.key().as_bytes()))
}

/// What can be listed of a folder.
fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn now_in_milliseconds() -> u128 {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_millis()
}
