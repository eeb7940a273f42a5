//! The store's one writer: it promotes journals into the graph, and publishes the recall view.

mod derive;
mod expire;
mod fixes;
mod graph;

pub(crate) use derive::{Link, Node, Relation, derive, end_temporary, with_fixes};
pub use derive::{Thing, mentions};
pub use expire::Retention;

use crate::journal::{self, Listed};
use crate::view::{Builder, Published};
use crate::{Entry, Error, Result, Store, disk};
use graph::Graph;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The recent segment is rebuilt at each promotion, so past this size it joins the base.
const MIN_RECENT_BYTES: u64 = 1 << 20;
/// sled leaves old copies behind. A graph this much larger than its journals is built afresh.
const MAX_GRAPH_WASTE: u64 = 64 << 20;

/// Holds the store's lock. It opens sled, so only a short-lived process should have one.
pub struct Writer<'a> {
    pub(crate) store: &'a Store,
    graph: Option<Graph>,
    _lock: File,
}

impl Store {
    /// Waits for the writer before it.
    pub fn writer(&self) -> Result<Writer<'_>> {
        let lock = disk::lock(&self.folder().join("write.lock"))?;
        // A writer that was killed may have left copies of what is forgotten later.
        for folder in [
            self.folder().to_owned(),
            self.journal_folder(),
            self.view_folder(),
        ] {
            for path in disk::list(&folder)?.iter().map(|file| file.path()) {
                if path.extension().is_some_and(|it| it == disk::UNFINISHED) {
                    disk::remove(&path)?;
                }
            }
        }
        Ok(Writer {
            store: self,
            graph: None,
            _lock: lock,
        })
    }

    /// Like [`Self::writer`], but gives way if another process is waiting already, since that
    /// one will find all that has been written so far.
    pub fn writer_unless_queued(&self) -> Result<Option<Writer<'_>>> {
        disk::unless_queued(self.folder(), || self.writer())
    }

    /// How many journals hold something that is not promoted.
    pub fn unpromoted(&self) -> Result<usize> {
        let published = Published::open(self);
        Ok(self
            .journals()?
            .iter()
            .filter(|journal| !published.holds(journal))
            .count())
    }

    /// The time since the view was last published, if it ever was.
    pub fn since_promotion(&self) -> Option<std::time::Duration> {
        self.view_folder()
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .ok()
    }
}

impl Writer<'_> {
    /// Brings the graph and the view up to the journals, and says how many of those had changed.
    pub fn promote(&mut self) -> Result<usize> {
        // sled may fail or panic on what a kill left behind. It is derived, so it is built again.
        match catch_unwind(AssertUnwindSafe(|| self.try_promote())) {
            Ok(Err(Error::Graph(_))) | Err(_) => {
                self.discard_graph()?;
                self.try_promote()
            }
            Ok(done) => done,
        }
    }

    fn try_promote(&mut self) -> Result<usize> {
        let (store, journals) = (self.store, self.store.journals()?);
        let published = Published::open(store).verified();
        let changed = journals
            .iter()
            .filter(|journal| !published.holds(journal))
            .count();
        let has_extra = published.has_other_than(&journals);
        if changed == 0 && !has_extra && (journals.is_empty() || store.graph_folder().is_dir()) {
            return Ok(0);
        }
        if has_extra {
            self.discard_graph()?;
        }
        let graph = match &mut self.graph {
            Some(graph) => graph,
            closed => closed.insert(Graph::open(&store.graph_folder())?),
        };
        let bytes = |journals: &[&Listed]| journals.iter().map(|it| it.length).sum::<u64>();
        let all: Vec<_> = journals.iter().collect();
        let recent: Vec<_> = journals
            .iter()
            .filter(|it| !published.base_holds(it))
            .collect();
        let is_small = bytes(&recent) <= MIN_RECENT_BYTES.max(bytes(&all) / 16);
        let base = published.base_id().filter(|_| is_small && !has_extra);
        drop(published);

        let mut builder = Builder::default();
        for journal in &journals {
            let is_wanted = base.is_none() || recent.contains(&journal);
            if !graph.holds(journal)? {
                let content = store.read(&journal.name)?;
                let journal = Listed {
                    name: journal.name.clone(),
                    length: content.length,
                };
                let nodes = derive(&journal.name, content.entries);
                graph.put(&journal, &nodes)?;
                if is_wanted {
                    builder.add(&journal, &nodes);
                }
            } else if is_wanted {
                builder.add(journal, &graph.nodes(&journal.name)?);
            }
        }
        graph.flush()?;
        Published::write(store, builder, base)?;
        if graph.bytes() > MAX_GRAPH_WASTE + 16 * bytes(&all) {
            self.discard_graph()?;
        }
        Ok(changed)
    }

    /// Appends entries, or new versions of them, and waits until they are on the disk.
    pub(crate) fn append(&self, journal: &str, entries: &[Entry]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let file = self.store.append(journal, entries)?;
        file.sync_data()
            .map_err(Error::io("write", &self.store.journal(journal)))?;
        foreword_base::files::sync_folder(&self.store.journal_folder());
        Ok(())
    }

    /// Rewrites a journal as `change` leaves it, without the outdated versions of its entries.
    /// Call [`Self::discard_derived`] first.
    pub(crate) fn rewrite(
        &self,
        name: &str,
        change: impl FnOnce(&mut journal::Content),
    ) -> Result<()> {
        // Only sessions are appended to without this writer's lock.
        let lock = journal::is_session(name)
            .then(|| self.store.lock_appending())
            .transpose()?;
        let mut content = self.store.read(name)?;
        let old = self
            .store
            .vectors_path()
            .exists()
            .then(|| content.entries.clone());
        change(&mut content);
        old.map_or(Ok(()), |old| self.drop_vectors(name, old, &content.entries))?;
        journal::write(
            &self.store.journal(name),
            &content.entries,
            &content.damaged,
        )?;
        drop(lock);
        foreword_base::files::sync_folder(&self.store.journal_folder());
        Ok(())
    }

    /// Removes the view and the graph. Until the next promotion, readers read the journals.
    pub(crate) fn discard_derived(&mut self) -> Result<()> {
        disk::remove(&self.store.view_folder())?;
        self.discard_graph()?;
        foreword_base::files::sync_folder(self.store.folder());
        Ok(())
    }

    fn discard_graph(&mut self) -> Result<()> {
        self.graph = None;
        let (folder, old) = (
            self.store.graph_folder(),
            self.store.graph_folder().with_extension(disk::UNFINISHED),
        );
        // Renamed first, so that a kill leaves no half of it to open.
        match std::fs::rename(&folder, &old) {
            Ok(()) => disk::remove(&old),
            Err(_) => disk::remove(&folder),
        }
    }
}
