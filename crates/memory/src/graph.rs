//! The permanent graph, in sled. Only the holder of the store's lock opens it.
//!
//! | Key | Value |
//! |---|---|
//! | `version` | [`VERSION`] |
//! | `j JOURNAL` | The journal's [`Cursor`] |
//! | `n JOURNAL INDEX` | A node with its edges, as JSON. The index is a big-endian `u32` |

use crate::derive::Node;
use crate::disk;
use crate::error::{Error, Result};
use crate::journal::JournalFile;
use bytemuck::{Pod, Zeroable};
use foreword_base::files::make_private_folder;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Raise it when nodes are derived or stored differently. A graph of another version is cleared.
const VERSION: &[u8] = b"2";
const VERSION_KEY: &str = "version";
const CACHE_BYTES: u64 = 32 << 20;
const LOCK_RETRIES: usize = 50;
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(20);

pub struct Graph {
    db: sled::Db,
    folder: PathBuf,
}

/// How much of a journal is promoted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cursor {
    journal_length: u64,
    node_count: u64,
}

impl Graph {
    pub fn open(folder: &Path) -> Result<Self> {
        make_private_folder(folder).map_err(Error::io("make", folder))?;
        let db = open_sled(folder)?;
        if db
            .get(VERSION_KEY)?
            .is_none_or(|version| version != VERSION)
        {
            db.clear()?;
            db.insert(VERSION_KEY, VERSION)?;
        }
        Ok(Self {
            db,
            folder: folder.to_owned(),
        })
    }

    /// Whether exactly this much of the journal is promoted.
    pub fn holds(&self, journal: &JournalFile) -> Result<bool> {
        let cursor = self.cursor(&journal.name)?;
        Ok(cursor.is_some_and(|cursor| cursor.journal_length == journal.length))
    }

    /// Replaces the journal's nodes. sled skips the writes that change nothing.
    pub fn put(&self, journal: &JournalFile, nodes: &[Node]) -> Result<()> {
        let name = &journal.name;
        // Without a cursor, a journal whose update is interrupted is promoted again.
        self.db.remove(cursor_key(name))?;

        for (index, node) in (0..).zip(nodes) {
            let json = serde_json::to_vec(node).expect("a node is plain data");
            self.db.insert(node_key(name, index), json)?;
        }
        let surplus = node_key(name, nodes.len() as u32)..=node_key(name, u32::MAX);
        for key in self.db.range(surplus).keys() {
            self.db.remove(key?)?;
        }

        let cursor = Cursor {
            journal_length: journal.length,
            node_count: nodes.len() as u64,
        };
        self.db
            .insert(cursor_key(name), bytemuck::bytes_of(&cursor))?;
        Ok(())
    }

    /// Fails with [`Error::Graph`] if a node is missing or damaged, so that the graph is rebuilt.
    pub fn nodes(&self, journal: &str) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for json in self.db.scan_prefix(node_prefix(journal)).values() {
            if let Ok(node) = serde_json::from_slice::<Node>(&json?) {
                nodes.push(node);
            }
        }
        match self.cursor(journal)? {
            Some(cursor) if cursor.node_count == nodes.len() as u64 => Ok(nodes),
            _ => Err(sled::Error::Unsupported("nodes are missing".into()).into()),
        }
    }

    /// Also restricts the files that sled has made to their owner.
    pub fn flush(&self) -> Result<()> {
        self.db.flush()?;
        disk::make_private(&self.folder);
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.db.size_on_disk().unwrap_or_default()
    }

    fn cursor(&self, journal: &str) -> Result<Option<Cursor>> {
        let value = self.db.get(cursor_key(journal))?;
        Ok(value.and_then(|value| bytemuck::try_pod_read_unaligned(&value).ok()))
    }
}

/// Retries while sled's own lock is held, since that can outlast its last user by a moment.
fn open_sled(folder: &Path) -> sled::Result<sled::Db> {
    let config = sled::Config::new()
        .path(folder)
        .cache_capacity(CACHE_BYTES)
        .flush_every_ms(None);
    for _ in 0..LOCK_RETRIES {
        match config.open() {
            Err(error) if error.to_string().contains("acquire lock") => {
                std::thread::sleep(LOCK_RETRY_DELAY);
            }
            opened => return opened,
        }
    }
    config.open()
}

fn cursor_key(journal: &str) -> String {
    format!("j {journal}")
}

fn node_prefix(journal: &str) -> String {
    format!("n {journal} ")
}

fn node_key(journal: &str, index: u32) -> Vec<u8> {
    [node_prefix(journal).as_bytes(), &index.to_be_bytes()].concat()
}
