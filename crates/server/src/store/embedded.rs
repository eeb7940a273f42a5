//! The store that needs no set-up. Each partition has the same journals, graph and view as one
//! person's memory.
//!
//! The folder's layout is a released format:
//!
//! ```text
//! keys.json
//! datasets/dataset-NAME/named-team/          the team's partition
//! datasets/dataset-NAME/named-SHA256/        a private one, by the hash of its owner
//! datasets/dataset-NAME/snapshots/SHA256     a snapshot, with its record in SHA256.json
//! ```

use super::backend::{Backend, Decide, Owner, Partition};
use crate::api::{Revision, Snapshot};
use crate::failure::{Failure, Result};
use crate::keys::{Key, sha256};
use foreword_base::files::sync_folder;
use foreword_memory::{
    Dataset, EmbeddingModel, Entry, Filter, Freshness, Hit, Near, Store, Stores, View, disk,
};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Starts the name of a dataset's folder, which thus avoids the names that Windows reserves.
const DATASET_PREFIX: &str = "dataset-";
/// Of the file that describes a snapshot.
const RECORD_EXTENSION: &str = "json";

pub struct Embedded {
    folder: PathBuf,
    /// The partitions that were written since they were last promoted.
    unpromoted: Mutex<BTreeSet<Partition>>,
}

impl Embedded {
    pub fn open(folder: &Path) -> Result<Self> {
        let embedded = Self {
            folder: folder.to_owned(),
            unpromoted: Mutex::default(),
        };
        embedded.check()?;
        Ok(embedded)
    }

    fn keys_path(&self) -> PathBuf {
        self.folder.join("keys.json")
    }

    fn datasets_folder(&self) -> PathBuf {
        self.folder.join("datasets")
    }

    fn dataset_folder(&self, dataset: &str) -> PathBuf {
        self.datasets_folder()
            .join(format!("{DATASET_PREFIX}{dataset}"))
    }

    fn snapshots_folder(&self, dataset: &str) -> PathBuf {
        self.dataset_folder(dataset).join("snapshots")
    }

    fn snapshot_path(&self, dataset: &str, repo: &str, commit: &str) -> PathBuf {
        let name = sha256(format!("{commit} {repo}").as_bytes());
        self.snapshots_folder(dataset).join(name)
    }

    fn store(&self, partition: &Partition) -> Store {
        let name = match &partition.owner {
            Owner::Team => "team".to_owned(),
            Owner::Private(name) => sha256(name.as_bytes()),
        };
        Stores::new(self.dataset_folder(&partition.dataset)).store(Dataset::Named(name))
    }

    fn view(&self, partition: &Partition) -> Result<View> {
        Ok(View::open([&self.store(partition)], Freshness::All)?)
    }

    /// Held while keys or snapshots are written. Each partition has a lock of its own.
    fn lock(&self) -> Result<File> {
        Ok(disk::lock(&self.folder.join("write.lock"))?)
    }

    fn unpromoted(&self) -> MutexGuard<'_, BTreeSet<Partition>> {
        self.unpromoted
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn promote(&self, partition: &Partition) -> Result<()> {
        self.store(partition).writer()?.promote()?;
        Ok(())
    }
}

impl Backend for Embedded {
    fn check(&self) -> Result<()> {
        self.keys()?;
        Ok(())
    }

    fn key(&self, hash: &str) -> Result<Option<Key>> {
        Ok(self.keys()?.into_iter().find(|key| key.hash == hash))
    }

    fn keys(&self) -> Result<Vec<Key>> {
        let path = self.keys_path();
        let bytes = disk::read(&path)?;
        if bytes.is_empty() {
            return Ok(Vec::new());
        }

        serde_json::from_slice(&bytes).map_err(|error| {
            Failure::Internal(format!(
                "line {} of {} is damaged; mend or remove it",
                error.line(),
                path.display()
            ))
        })
    }

    fn put_key(&self, key: &Key) -> Result<()> {
        let _lock = self.lock()?;
        let mut keys = self.keys()?;
        keys.retain(|stored| stored.hash != key.hash);
        keys.push(key.clone());

        let bytes = serde_json::to_vec_pretty(&keys).map_err(Failure::internal)?;
        disk::replace(&self.keys_path(), &bytes)?;
        sync_folder(&self.folder);
        Ok(())
    }

    fn datasets(&self) -> Result<Vec<String>> {
        let mut datasets = Vec::new();
        for folder in disk::list(&self.datasets_folder())? {
            if let Some(name) = folder.file_name().to_str()
                && let Some(dataset) = name.strip_prefix(DATASET_PREFIX)
            {
                datasets.push(dataset.to_owned());
            }
        }
        Ok(datasets)
    }

    fn count(&self, partition: &Partition) -> Result<u64> {
        Ok(self.view(partition)?.count())
    }

    fn get(&self, partition: &Partition, ids: &[&str]) -> Result<Vec<Entry>> {
        Ok(self.store(partition).get(ids)?)
    }

    fn write(&self, partition: &Partition, ids: &[&str], decide: Decide) -> Result<()> {
        let store = self.store(partition);
        let mut writer = store.writer()?;
        let stored = store.get(ids)?;
        let old_versions: BTreeMap<_, _> = stored.iter().map(|entry| (&entry.id, entry)).collect();

        // An appended version hides the old one, which stays in the journal. If it lacks words of
        // the old one, those could no longer be found to forget them, so the old one is erased.
        let mut rewritten = Vec::new();
        let mut appended = Vec::new();
        for entry in decide(stored.clone())? {
            match old_versions.get(&entry.id) {
                Some(old) if drops_words(old, &entry) => rewritten.push(entry),
                _ => appended.push(entry),
            }
        }

        if !rewritten.is_empty() {
            let ids: Vec<_> = rewritten.iter().map(|entry| entry.id.as_str()).collect();
            writer.erase(&ids, &rewritten)?;
        }
        writer.put(&appended)?;
        self.unpromoted().insert(partition.clone());
        Ok(())
    }

    fn erase(&self, partition: &Partition, ids: &[&str], replacements: &[Entry]) -> Result<()> {
        let store = self.store(partition);
        let mut writer = store.writer()?;
        writer.erase(ids, replacements)?;
        self.unpromoted().insert(partition.clone());
        Ok(())
    }

    fn scan(&self, partition: &Partition, visit: &mut dyn FnMut(Entry) -> bool) -> Result<()> {
        for entry in self.store(partition).export()? {
            if !visit(entry) {
                break;
            }
        }
        Ok(())
    }

    fn session(
        &self,
        partition: &Partition,
        session: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Entry>> {
        let mut entries = self.store(partition).session(session)?;
        entries.retain(|entry| entry.session == session && filter.admits(entry));
        let first_kept = entries.len().saturating_sub(limit);
        Ok(entries.split_off(first_kept))
    }

    fn newest(&self, partition: &Partition, filter: &Filter, limit: usize) -> Result<Vec<Entry>> {
        let (hits, _total) = self.view(partition)?.list(filter, limit);
        Ok(hits.into_iter().map(|hit| hit.entry).collect())
    }

    fn recall(
        &self,
        partitions: &[Partition],
        query: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let stores: Vec<_> = partitions
            .iter()
            .map(|partition| self.store(partition))
            .collect();
        let view = View::open(&stores, Freshness::All)?;
        Ok(view.recall(query, filter, limit))
    }

    fn maintain(&self) -> Result<()> {
        let partitions = std::mem::take(&mut *self.unpromoted());

        // One that fails holds up no other, and is tried again after its next write.
        let mut first_failure = None;
        for partition in &partitions {
            if let Err(failure) = self.promote(partition) {
                first_failure.get_or_insert(failure);
            }
        }
        first_failure.map_or(Ok(()), Err)
    }

    fn prepare_vectors(&self, _: &dyn EmbeddingModel) -> Result<()> {
        Ok(())
    }

    fn embed(
        &self,
        partition: &Partition,
        entries: &[Entry],
        model: &dyn EmbeddingModel,
    ) -> Result<()> {
        Ok(self.store(partition).embed(entries, model)?)
    }

    fn embed_missing(
        &self,
        model: &dyn EmbeddingModel,
        is_running: &dyn Fn() -> bool,
    ) -> Result<()> {
        for dataset in self.datasets()? {
            for store in Stores::new(self.dataset_folder(&dataset)).all()? {
                // Each call embeds one batch, and says whether to go on.
                while is_running() && store.embed_missing(model)? {}
            }
        }
        Ok(())
    }

    fn nearest(
        &self,
        partition: &Partition,
        model: &dyn EmbeddingModel,
        vector: &[f32],
    ) -> Result<Near> {
        Ok(self.store(partition).nearest(model, vector)?)
    }

    fn put_snapshot(&self, dataset: &str, about: &Snapshot, bytes: &[u8]) -> Result<()> {
        let _lock = self.lock()?;
        let path = self.snapshot_path(dataset, &about.repo, &about.commit);
        let record = serde_json::to_vec(about).map_err(Failure::internal)?;

        // The record comes last, so that a listed snapshot is always there.
        disk::replace(&path, bytes)?;
        disk::replace(&path.with_extension(RECORD_EXTENSION), &record)?;
        sync_folder(&self.snapshots_folder(dataset));
        Ok(())
    }

    fn snapshots(&self, dataset: &str) -> Result<Vec<Snapshot>> {
        let mut snapshots = Vec::new();
        for file in disk::list(&self.snapshots_folder(dataset))? {
            let path = file.path();
            if path.extension() != Some(RECORD_EXTENSION.as_ref()) {
                continue;
            }
            // A record that is damaged, or has just been removed, is left out.
            if let Ok(snapshot) = serde_json::from_slice(&disk::read(&path)?) {
                snapshots.push(snapshot);
            }
        }
        Ok(snapshots)
    }

    fn snapshot(&self, dataset: &str, revision: &Revision) -> Result<Option<Vec<u8>>> {
        let path = self.snapshot_path(dataset, &revision.repo, &revision.commit);
        let bytes = disk::read(&path)?;
        if bytes.is_empty() {
            return Ok(None);
        }
        Ok(Some(bytes))
    }

    fn remove_snapshot(&self, dataset: &str, revision: &Revision) -> Result<()> {
        let _lock = self.lock()?;
        let path = self.snapshot_path(dataset, &revision.repo, &revision.commit);
        disk::remove(&path.with_extension(RECORD_EXTENSION))?;
        disk::remove(&path)?;
        Ok(())
    }
}

/// Whether the new version may lack text or tags that the old one has.
fn drops_words(old: &Entry, new: &Entry) -> bool {
    old.embedded_text() != new.embedded_text() || !new.tags.starts_with(&old.tags)
}
