//! The permanent graph, in sled. Only the holder of the store's lock opens it.
//!
//! `j NAME` holds how much of a journal is promoted and how many nodes that gave, and
//! `n NAME PLACE` holds a node with its edges.

use super::Node;
use crate::journal::Listed;
use crate::{Error, Result, disk};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Raise it when nodes are derived or stored differently.
const VERSION: &[u8] = b"2";
const CACHE_BYTES: u64 = 32 << 20;

pub struct Graph {
    db: sled::Db,
    folder: PathBuf,
}

impl Graph {
    pub fn open(folder: &Path) -> Result<Self> {
        foreword_base::files::make_private_folder(folder).map_err(Error::io("make", folder))?;
        let config = sled::Config::new()
            .path(folder)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None);
        // sled's own lock can outlast its last user by a moment.
        let mut opened = config.open();
        for _ in 0..50 {
            if !opened
                .as_ref()
                .is_err_and(|error| error.to_string().contains("acquire lock"))
            {
                break;
            }
            std::thread::sleep(Duration::from_millis(20));
            opened = config.open();
        }
        let db = opened?;
        if db.get("version")?.is_none_or(|version| version != VERSION) {
            db.clear()?;
            db.insert("version", VERSION)?;
        }
        Ok(Self {
            db,
            folder: folder.to_owned(),
        })
    }

    /// Whether exactly this much of the journal is promoted.
    pub fn holds(&self, journal: &Listed) -> Result<bool> {
        Ok(self
            .cursor(&journal.name)?
            .is_some_and(|[length, _]| length == journal.length))
    }

    /// Makes `nodes` the journal's, and writes only those that differ.
    pub fn put(&self, journal: &Listed, nodes: &[Node]) -> Result<()> {
        let key = |place: usize| {
            [
                prefix(&journal.name).as_bytes(),
                &(place as u32).to_be_bytes(),
            ]
            .concat()
        };
        self.db.remove(format!("j {}", journal.name))?;
        for (place, node) in nodes.iter().enumerate() {
            // sled skips a write that changes nothing.
            self.db.insert(
                key(place),
                serde_json::to_vec(node).expect("a node is plain data"),
            )?;
        }
        for stale in self
            .db
            .range(key(nodes.len())..=key(u32::MAX as usize))
            .keys()
        {
            self.db.remove(stale?)?;
        }
        let cursor = [journal.length, nodes.len() as u64];
        self.db
            .insert(format!("j {}", journal.name), bytemuck::bytes_of(&cursor))?;
        Ok(())
    }

    pub fn nodes(&self, journal: &str) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for value in self.db.scan_prefix(prefix(journal)).values() {
            nodes.extend(serde_json::from_slice::<Node>(&value?));
        }
        match self.cursor(journal)? {
            Some([_, count]) if count == nodes.len() as u64 => Ok(nodes),
            _ => Err(sled::Error::Unsupported("nodes are missing".into()).into()),
        }
    }

    pub fn flush(&self) -> Result<()> {
        self.db.flush()?;
        disk::make_private(&self.folder);
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.db.size_on_disk().unwrap_or_default()
    }

    fn cursor(&self, journal: &str) -> Result<Option<[u64; 2]>> {
        let value = self.db.get(format!("j {journal}"))?;
        Ok(value.and_then(|value| bytemuck::try_pod_read_unaligned(&value).ok()))
    }
}

fn prefix(journal: &str) -> String {
    format!("n {journal} ")
}
