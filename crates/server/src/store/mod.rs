//! Where the server keeps things. A store knows nothing of who may see what.

mod embedded;
mod postgres;

use crate::Key;
use crate::api::{Revision, Snapshot};
use crate::failure::Result;
use foreword_memory::{Entry, Filter, Hit, Model, Near};
use std::path::Path;

/// The part of a dataset that one audience sees. Each has an index of its own, so that neither a
/// result nor a score can tell of another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shelf {
    pub dataset: String,
    /// Empty for the team.
    pub owner: String,
}

/// Turns those of some ids that are stored into the entries to store.
pub type Decide<'a> = &'a mut dyn FnMut(Vec<Entry>) -> Result<Vec<Entry>>;

/// All methods block.
pub trait Backend: Send + Sync {
    fn check(&self) -> Result<()>;

    fn key(&self, hash: &str) -> Result<Option<Key>>;
    fn keys(&self) -> Result<Vec<Key>>;
    /// Adds it, or replaces the one with its hash.
    fn put_key(&self, key: &Key) -> Result<()>;

    fn datasets(&self) -> Result<Vec<String>>;
    fn count(&self, shelf: &Shelf) -> Result<u64>;
    fn get(&self, shelf: &Shelf, ids: &[&str]) -> Result<Vec<Entry>>;
    /// No other write to the shelf comes between reading and storing, and what is stored outlasts
    /// a crash. A new version must keep the kind and the session.
    fn write(&self, shelf: &Shelf, ids: &[&str], decide: Decide) -> Result<()>;
    /// Removes the entries with their vectors, and leaves those of `instead` in their places.
    fn erase(&self, shelf: &Shelf, ids: &[&str], instead: &[Entry]) -> Result<()>;
    /// Every entry, each session's in order, until `visit` says false.
    fn scan(&self, shelf: &Shelf, visit: &mut dyn FnMut(Entry) -> bool) -> Result<()>;
    /// The last `limit` of a session's entries that pass, in order.
    fn session(&self, shelf: &Shelf, id: &str, filter: &Filter, limit: usize)
    -> Result<Vec<Entry>>;
    fn newest(&self, shelf: &Shelf, filter: &Filter, limit: usize) -> Result<Vec<Entry>>;
    fn recall(
        &self,
        shelves: &[Shelf],
        text: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Hit>>;
    /// Work that no request should wait for.
    fn tidy(&self) -> Result<()>;

    fn prepare_vectors(&self, model: &dyn Model) -> Result<()>;
    fn embed(&self, shelf: &Shelf, entries: &[Entry], model: &dyn Model) -> Result<()>;
    /// Gives a vector to all that lacks one, for as long as `goes_on`.
    fn embed_missing(&self, model: &dyn Model, goes_on: &dyn Fn() -> bool) -> Result<()>;
    fn nearest(&self, shelf: &Shelf, model: &dyn Model, vector: &[f32]) -> Result<Near>;

    fn put_snapshot(&self, dataset: &str, about: &Snapshot, bytes: &[u8]) -> Result<()>;
    fn snapshots(&self, dataset: &str) -> Result<Vec<Snapshot>>;
    fn snapshot(&self, dataset: &str, revision: &Revision) -> Result<Option<Vec<u8>>>;
    fn remove_snapshot(&self, dataset: &str, revision: &Revision) -> Result<()>;
}

/// PostgreSQL, brought up to this release's schema, if there is a URL, and else the folder.
pub fn open(url: Option<&str>, folder: &Path) -> Result<Box<dyn Backend>> {
    Ok(match url {
        Some(url) => Box::new(postgres::Postgres::open(url)?),
        None => Box::new(embedded::Embedded::open(folder)?),
    })
}
