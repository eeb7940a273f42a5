//! The store that needs no set-up. Each shelf is the same journals, graph and view that one
//! person's memory is.

use super::{Backend, Decide, Shelf};
use crate::api::{Revision, Snapshot};
use crate::failure::{Failure, Result};
use crate::keys::{Key, sha256};
use foreword_memory::disk;
use foreword_memory::{Dataset, Entry, Filter, Freshness, Hit, Model, Near, Store, Stores, View};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub struct Embedded {
    folder: PathBuf,
    /// Those written since they were last promoted.
    grown: Mutex<BTreeSet<Shelf>>,
}

impl Embedded {
    pub fn open(folder: &Path) -> Result<Self> {
        let embedded = Self {
            folder: folder.to_owned(),
            grown: Mutex::default(),
        };
        embedded.check().map(|()| embedded)
    }

    fn dataset(&self, name: &str) -> PathBuf {
        // The prefix keeps clear of the names that Windows reserves.
        self.folder.join("datasets").join(format!("dataset-{name}"))
    }

    fn store(&self, Shelf { dataset, owner }: &Shelf) -> Store {
        let name = match owner.is_empty() {
            true => "team".to_owned(),
            false => sha256(owner.as_bytes()),
        };
        Stores::new(self.dataset(dataset)).store(Dataset::Named(name))
    }

    fn snapshot_path(&self, dataset: &str, repo: &str, commit: &str) -> PathBuf {
        self.dataset(dataset)
            .join("snapshots")
            .join(sha256(format!("{commit} {repo}").as_bytes()))
    }

    fn lock(&self) -> Result<std::fs::File> {
        Ok(disk::lock(&self.folder.join("write.lock"))?)
    }

    fn has_grown(&self, shelf: &Shelf) {
        self.grown
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(shelf.clone());
    }
}

impl Backend for Embedded {
    fn check(&self) -> Result<()> {
        self.keys().map(drop)
    }

    fn key(&self, hash: &str) -> Result<Option<Key>> {
        Ok(self.keys()?.into_iter().find(|key| key.hash == hash))
    }

    fn keys(&self) -> Result<Vec<Key>> {
        let path = self.folder.join("keys.json");
        match disk::read(&path)? {
            bytes if bytes.is_empty() => Ok(Vec::new()),
            bytes => serde_json::from_slice(&bytes).map_err(|error| {
                let (path, line) = (path.display(), error.line());
                Failure::Internal(format!(
                    "line {line} of {path} is damaged; mend or remove it"
                ))
            }),
        }
    }

    fn put_key(&self, key: &Key) -> Result<()> {
        let (_lock, mut keys) = (self.lock()?, self.keys()?);
        keys.retain(|it| it.hash != key.hash);
        keys.push(key.clone());
        let bytes = serde_json::to_vec_pretty(&keys).map_err(Failure::internal)?;
        disk::replace(&self.folder.join("keys.json"), &bytes)?;
        foreword_base::files::sync_folder(&self.folder);
        Ok(())
    }

    fn datasets(&self) -> Result<Vec<String>> {
        let folders = disk::list(&self.folder.join("datasets"))?.into_iter();
        let name = |it: std::fs::DirEntry| {
            Some(
                it.file_name()
                    .to_str()?
                    .strip_prefix("dataset-")?
                    .to_owned(),
            )
        };
        Ok(folders.filter_map(name).collect())
    }

    fn count(&self, shelf: &Shelf) -> Result<u64> {
        Ok(View::open([&self.store(shelf)], Freshness::Whole)?.count())
    }

    fn get(&self, shelf: &Shelf, ids: &[&str]) -> Result<Vec<Entry>> {
        Ok(self.store(shelf).get(ids)?)
    }

    fn write(&self, shelf: &Shelf, ids: &[&str], decide: Decide) -> Result<()> {
        let store = self.store(shelf);
        let mut writer = store.writer()?;
        let stored = store.get(ids)?;
        let old: BTreeMap<_, _> = stored
            .iter()
            .map(|it| (&it.id, (it.meant(), &it.tags)))
            .collect();
        // Words that a later version hides could no longer be found to forget them.
        let drops_words = |it: &Entry| {
            old.get(&it.id)
                .is_some_and(|(text, tags)| *text != it.meant() || !it.tags.starts_with(tags))
        };
        let (rewritten, added): (Vec<_>, Vec<_>) =
            decide(stored.clone())?.into_iter().partition(drops_words);
        if !rewritten.is_empty() {
            writer.erase(
                &Vec::from_iter(rewritten.iter().map(|it| it.id.as_str())),
                &rewritten,
            )?;
        }
        writer.put(&added)?;
        self.has_grown(shelf);
        Ok(())
    }

    fn erase(&self, shelf: &Shelf, ids: &[&str], instead: &[Entry]) -> Result<()> {
        let store = self.store(shelf);
        let mut writer = store.writer()?;
        writer.erase(ids, instead)?;
        self.has_grown(shelf);
        Ok(())
    }

    fn scan(&self, shelf: &Shelf, visit: &mut dyn FnMut(Entry) -> bool) -> Result<()> {
        self.store(shelf).export()?.into_iter().all(visit);
        Ok(())
    }

    fn session(
        &self,
        shelf: &Shelf,
        id: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Entry>> {
        let mut entries = self.store(shelf).session(id)?;
        entries.retain(|entry| entry.session == id && filter.admits(entry));
        Ok(entries.split_off(entries.len().saturating_sub(limit)))
    }

    fn newest(&self, shelf: &Shelf, filter: &Filter, limit: usize) -> Result<Vec<Entry>> {
        let hits = View::open([&self.store(shelf)], Freshness::Whole)?
            .list(filter, limit)
            .0;
        Ok(hits.into_iter().map(|hit| hit.entry).collect())
    }

    fn recall(
        &self,
        shelves: &[Shelf],
        text: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let stores: Vec<_> = shelves.iter().map(|shelf| self.store(shelf)).collect();
        Ok(View::open(&stores, Freshness::Whole)?.recall(text, filter, limit))
    }

    fn tidy(&self) -> Result<()> {
        let grown = std::mem::take(&mut *self.grown.lock().unwrap_or_else(PoisonError::into_inner));
        let promote = |shelf| Ok(self.store(shelf).writer()?.promote().map(drop)?);
        // One that fails holds up no other, and is tried again after its next write.
        grown
            .iter()
            .map(promote)
            .collect::<Vec<_>>()
            .into_iter()
            .collect()
    }

    fn prepare_vectors(&self, _: &dyn Model) -> Result<()> {
        Ok(())
    }

    fn embed(&self, shelf: &Shelf, entries: &[Entry], model: &dyn Model) -> Result<()> {
        Ok(self.store(shelf).embed(entries, model)?)
    }

    fn embed_missing(&self, model: &dyn Model, goes_on: &dyn Fn() -> bool) -> Result<()> {
        for name in self.datasets()? {
            for store in Stores::new(self.dataset(&name)).all()? {
                while goes_on() && store.embed_missing(model)? {}
            }
        }
        Ok(())
    }

    fn nearest(&self, shelf: &Shelf, model: &dyn Model, vector: &[f32]) -> Result<Near> {
        Ok(self.store(shelf).nearest(model, vector)?)
    }

    fn put_snapshot(&self, dataset: &str, about: &Snapshot, bytes: &[u8]) -> Result<()> {
        let (_lock, path) = (
            self.lock()?,
            self.snapshot_path(dataset, &about.repo, &about.commit),
        );
        disk::replace(&path, bytes)?;
        let about = serde_json::to_vec(about).map_err(Failure::internal)?;
        disk::replace(&path.with_extension("json"), &about)?;
        path.parent()
            .into_iter()
            .for_each(foreword_base::files::sync_folder);
        Ok(())
    }

    fn snapshots(&self, dataset: &str) -> Result<Vec<Snapshot>> {
        let mut all = Vec::new();
        for file in disk::list(&self.dataset(dataset).join("snapshots"))? {
            if file.path().extension().is_some_and(|it| it == "json") {
                all.extend(serde_json::from_slice::<Snapshot>(&disk::read(
                    &file.path(),
                )?));
            }
        }
        Ok(all)
    }

    fn snapshot(
        &self,
        dataset: &str,
        Revision { repo, commit }: &Revision,
    ) -> Result<Option<Vec<u8>>> {
        let bytes = disk::read(&self.snapshot_path(dataset, repo, commit))?;
        Ok((!bytes.is_empty()).then_some(bytes))
    }

    fn remove_snapshot(&self, dataset: &str, Revision { repo, commit }: &Revision) -> Result<()> {
        let (_lock, path) = (self.lock()?, self.snapshot_path(dataset, repo, commit));
        Ok([path.with_extension("json"), path]
            .iter()
            .try_for_each(|it| disk::remove(it))?)
    }
}
