//! Which maps each reader already has.
//!
//! There is one folder for each reader and one small page in it for each file, both named by a
//! hash. Racing hooks take turns on a lock on the page. A page holds when the whole map was
//! served, the content's hash, and the names that the reader knows, one a line.

use crate::Reader;
use foreword_base::files;
use foreword_graph::map::{Outline, View};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::xxh3_128;

/// Its time of change is that of the last whole pruning.
const PRUNED: &str = "pruned";
/// One hook removes no more pages than this, and leaves the rest to the next.
const MAX_PRUNED: usize = 200;
/// Ends a page, so that one cut short by a kill counts as empty.
const END: &str = "\n\n";

pub struct ServedMaps {
    folder: PathBuf,
    lifetime: Duration,
}

/// What one reader knows of one file. Other hooks wait until it is dropped.
pub struct Page {
    file: File,
    length: usize,
    served: Option<Served>,
}

struct Served {
    /// Milliseconds since 1970.
    time: u128,
    content: u128,
    names: BTreeSet<String>,
}

impl ServedMaps {
    /// A map counts as known for `lifetime` after it was served.
    pub fn new(folder: PathBuf, lifetime: Duration) -> Self {
        Self { folder, lifetime }
    }

    fn folder_of(&self, reader: Reader) -> PathBuf {
        self.folder.join(name_for(reader.key().as_bytes()))
    }

    pub fn page(&self, reader: Reader, path: &Path) -> io::Result<Page> {
        let path = self
            .folder_of(reader)
            .join(name_for(path.as_os_str().as_encoded_bytes()));
        let mut file = files::open_private(File::options().read(true).write(true), &path)?;
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let is_current = |served: &Served| {
            now()
                .checked_sub(served.time)
                .is_some_and(|age| age < self.lifetime.as_millis())
        };
        Ok(Page {
            file,
            length: bytes.len(),
            served: Served::parse(&bytes).filter(is_current),
        })
    }

    /// Whether `reader` has been told about `topic`.
    pub fn has_told(&self, reader: Reader, topic: &str) -> bool {
        self.folder_of(reader)
            .join(name_for(topic.as_bytes()))
            .exists()
    }

    /// True for the one hook that gets to tell `reader` about `topic`.
    pub fn claim(&self, reader: Reader, topic: &str) -> bool {
        let path = self.folder_of(reader).join(name_for(topic.as_bytes()));
        files::open_private(File::options().write(true).create_new(true), &path).is_ok()
    }

    /// Makes every map new to `reader` again.
    pub fn forget(&self, reader: Reader) -> io::Result<()> {
        match fs::remove_dir_all(self.folder_of(reader)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    /// Removes expired pages, once in each lifetime. Hooks may race here, so errors are expected.
    pub fn prune(&self) {
        let is_old = |path: &Path| {
            let changed = fs::metadata(path).and_then(|file| file.modified());
            changed.map(|time| time.elapsed().is_ok_and(|age| age >= self.lifetime))
        };
        let stamp = self.folder.join(PRUNED);
        if !is_old(&stamp).unwrap_or(true) {
            return;
        }
        let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let mut removed = 0;
        // A folder that has gained a page lately belongs to a live reader.
        for folder in list(&self.folder).map(|entry| entry.path()) {
            if !is_old(&folder).unwrap_or(false) {
                continue;
            }
            for page in list(&folder).map(|entry| entry.path()) {
                removed +=
                    usize::from(is_old(&page).unwrap_or(false) && fs::remove_file(page).is_ok());
                if removed == MAX_PRUNED {
                    return;
                }
            }
            let _ = fs::remove_dir(folder);
        }
        let _ = fs::write(stamp, now().to_string());
    }
}

impl Page {
    /// Whether the reader has had no map of this file.
    pub fn is_blank(&self) -> bool {
        self.served.is_none()
    }

    /// Whether the reader has the map of exactly this content.
    pub fn knows(&self, content: [u8; 16]) -> bool {
        self.served
            .as_ref()
            .is_some_and(|served| served.content == u128::from_be_bytes(content))
    }

    /// Gives what is new to the reader, the whole map or only the changes, and records it.
    pub fn serve(
        mut self,
        outline: &Outline,
        content: [u8; 16],
        view: &View,
    ) -> io::Result<Option<String>> {
        let (text, time, before) = match self.served {
            Some(Served { time, names, .. }) => (
                outline.render_changes(&names, view.budget.unwrap_or(usize::MAX)),
                time,
                names,
            ),
            None if outline.is_empty() => return Ok(None),
            None => (Some(outline.render(view)), now(), BTreeSet::new()),
        };
        let mut page = format!("{time} {:x}", u128::from_be_bytes(content));
        page.extend(
            outline
                .known_names(&before)
                .iter()
                .flat_map(|name| ["\n", name]),
        );
        page += END;
        if self.length > 0 {
            self.file.set_len(0)?;
            self.file.rewind()?;
        }
        self.file.write_all(page.as_bytes())?;
        Ok(text)
    }
}

impl Served {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut lines = std::str::from_utf8(bytes)
            .ok()?
            .strip_suffix(END)?
            .split('\n');
        let (time, content) = lines.next()?.split_once(' ')?;
        let (time, content) = (time.parse().ok()?, u128::from_str_radix(content, 16).ok()?);
        Some(Self {
            time,
            content,
            names: lines.map(str::to_owned).collect(),
        })
    }
}

fn now() -> u128 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis()
}

pub fn name_for(identity: &[u8]) -> String {
    format!("{:032x}", xxh3_128(identity))
}
