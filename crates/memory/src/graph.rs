//! The permanent graph, in sled, where sessions join. Only the holder of the store's lock opens it.
//!
//! A journal gives nodes, and observations on *subjects* such as a command or an error. Promotion
//! replaces those of the journals that have grown, and then joins only the subjects that they touch.
//!
//! | Key | Value |
//! |---|---|
//! | `version` | [`VERSION`] |
//! | `j JOURNAL` | The journal's [`Cursor`] |
//! | `n JOURNAL INDEX` | A node with its edges. The index is a big-endian `u32` |
//! | `s JOURNAL` | The subjects on which the journal has observations |
//! | `o SUBJECT JOURNAL` | Those observations |
//! | `d SUBJECT` | The subject, while it waits to be joined |
//! | `r SUBJECT` | Its rule, with the evidence |
//!
//! `SUBJECT` is a hash, and all values but the first two are JSON.

use crate::derive::Node;
use crate::error::{Error, Result};
use crate::journal::JournalFile;
use crate::rules::{Observation, Observations, Rule, Subject, Withdrawal, join};
use crate::{disk, ids};
use bytemuck::{Pod, Zeroable};
use foreword_base::files::make_private_folder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Raise it when nodes are derived or stored differently. A graph of another version is cleared.
const VERSION: &[u8] = b"3";
const VERSION_KEY: &str = "version";
const DIRTY_PREFIX: &str = "d ";
const RULE_PREFIX: &str = "r ";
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

    /// Replaces what the journal gives. sled skips the writes that change nothing.
    pub fn put(
        &self,
        journal: &JournalFile,
        nodes: &[Node],
        observations: &Observations,
    ) -> Result<()> {
        let name = &journal.name;
        // Without a cursor, a journal whose update is interrupted is promoted again.
        self.db.remove(cursor_key(name))?;

        for (index, node) in (0..).zip(nodes) {
            self.db.insert(node_key(name, index), encode(node))?;
        }
        let surplus = node_key(name, nodes.len() as u32)..=node_key(name, u32::MAX);
        for key in self.db.range(surplus).keys() {
            self.db.remove(key?)?;
        }

        self.put_observations(name, observations)?;

        let cursor = Cursor {
            journal_length: journal.length,
            node_count: nodes.len() as u64,
        };
        self.db
            .insert(cursor_key(name), bytemuck::bytes_of(&cursor))?;
        Ok(())
    }

    /// Marks each subject on which they differ from those before, ahead of the change itself.
    fn put_observations(&self, journal: &str, observations: &Observations) -> Result<()> {
        let list_key = format!("s {journal}");
        let mut subjects: Vec<Subject> = match self.db.get(&list_key)? {
            Some(json) => decode(&json)?,
            None => Vec::new(),
        };
        subjects.retain(|subject| !observations.contains_key(subject));
        subjects.extend(observations.keys().cloned());
        if subjects.is_empty() {
            return Ok(());
        }
        self.db.insert(list_key, encode(&subjects))?;

        for subject in &subjects {
            let name = name_of(subject);
            let key = format!("o {name} {journal}");
            let new = observations.get(subject).map(encode);
            if self.db.get(&key)?.as_deref() == new.as_deref() {
                continue;
            }
            self.db
                .insert(format!("{DIRTY_PREFIX}{name}"), encode(subject))?;
            match new {
                Some(json) => self.db.insert(key, json)?,
                None => self.db.remove(key)?,
            };
        }
        Ok(())
    }

    /// Renews the rule of each subject whose observations have changed, and has `withdraw` record
    /// the fixes that they disprove.
    pub fn join_changed(&self, mut withdraw: impl FnMut(Withdrawal) -> Result<()>) -> Result<()> {
        for subject in self.values::<Subject>(DIRTY_PREFIX)? {
            let name = name_of(&subject);
            let by_journal = self.values::<Vec<Observation>>(&format!("o {name} "))?;
            let joined = join(&subject, &by_journal.concat());
            let key = format!("{RULE_PREFIX}{name}");
            match &joined.rule {
                Some(rule) => self.db.insert(key, encode(rule))?,
                None => self.db.remove(key)?,
            };
            joined.withdrawals.into_iter().try_for_each(&mut withdraw)?;
            self.db.remove(format!("{DIRTY_PREFIX}{name}"))?;
        }
        Ok(())
    }

    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.values(RULE_PREFIX)
    }

    fn values<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>> {
        let values = self.db.scan_prefix(prefix).values();
        values.map(|json| decode(&json?)).collect()
    }

    /// Fails with [`Error::Graph`] if a node is missing or damaged, so that the graph is rebuilt.
    pub fn nodes(&self, journal: &str) -> Result<Vec<Node>> {
        let nodes = self.values::<Node>(&node_prefix(journal))?;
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

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("the graph holds plain data")
}

fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let damaged = |_| sled::Error::Unsupported("a value is damaged".into());
    Ok(serde_json::from_slice(json).map_err(damaged)?)
}

fn name_of(subject: &Subject) -> String {
    ids::hex_hash(&String::from_utf8_lossy(&encode(subject)))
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
