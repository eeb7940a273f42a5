//! Promotion: brings the graph up to the journals, and publishes the recall view from it.

use crate::derive::{derive, derive_nodes, with_fixes};
use crate::disk;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::journal::{self, JournalFile};
use crate::rules::{Rule, Withdrawal, reconciled};
use crate::store::Store;
use crate::view::{Published, SegmentWriter};
use crate::writer::Writer;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// The recent segment is rebuilt at each promotion. So it joins the base once its journals exceed
/// both this size and one part in [`RECENT_PARTS`] of all journals.
const MIN_RECENT_BYTES: u64 = 1 << 20;
const RECENT_PARTS: u64 = 16;
/// sled leaves old copies behind. A graph is built afresh once it is larger than this multiple of
/// its journals, plus the allowance.
const MAX_GRAPH_FACTOR: u64 = 16;
const GRAPH_ALLOWANCE_BYTES: u64 = 64 << 20;
/// A larger journal of an import goes straight into the view, since sled's memory grows with all
/// that one process writes to it.
const MAX_GRAPH_IMPORT_BYTES: u64 = 1 << 20;

/// The segment that a promotion writes.
enum NextSegment<'a> {
    /// A new base, of all journals.
    Base,
    /// A recent segment, of the journals that have changed since this base.
    Recent {
        base_id: u64,
        journals: Vec<&'a JournalFile>,
    },
}

impl Store {
    /// How many journals hold something that is not promoted.
    pub fn unpromoted_count(&self) -> Result<usize> {
        let published = Published::open(self);
        Ok(published.count_changed(&self.journals()?))
    }

    /// The time since the view was last published, if it ever was.
    pub fn since_promotion(&self) -> Option<Duration> {
        disk::age(&self.view_folder())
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
            Ok(result) => result,
        }
    }

    /// The rules that hold, after promoting.
    pub fn rules(&mut self) -> Result<Vec<Rule>> {
        self.promote()?;
        standing_rules(self.store, self.graph()?)
    }

    fn try_promote(&mut self) -> Result<usize> {
        let store = self.store;
        let journals = store.journals()?;
        let published = Published::open(store).verified();
        let changed = published.count_changed(&journals);
        let has_removed_journal = published.has_other_than(&journals);
        let lacks_graph = !journals.is_empty() && !store.graph_folder().is_dir();
        if changed == 0 && !has_removed_journal && !lacks_graph {
            return Ok(0);
        }

        if has_removed_journal {
            self.discard_graph()?;
        }

        let graph = self.graph()?;
        let journals = update_graph(store, graph)?;
        Published::write_rules(store, &standing_rules(store, graph)?)?;

        let next = if has_removed_journal {
            NextSegment::Base
        } else {
            NextSegment::choose(&published, &journals)
        };
        // Unmap the old segments before they are replaced.
        drop(published);
        let segment = collect_nodes(store, graph, &journals, &next)?;
        match next {
            NextSegment::Base => Published::write_base(store, segment)?,
            NextSegment::Recent { base_id, .. } => {
                Published::write_recent(store, segment, base_id)?
            }
        }

        if graph.bytes() > GRAPH_ALLOWANCE_BYTES + MAX_GRAPH_FACTOR * total_bytes(&journals) {
            self.discard_graph()?;
        }
        Ok(changed)
    }
}

impl<'a> NextSegment<'a> {
    fn choose(published: &Published, all: &'a [JournalFile]) -> Self {
        let Some(base_id) = published.base_id() else {
            return Self::Base;
        };
        let journals: Vec<_> = all
            .iter()
            .filter(|file| !published.base_holds(file))
            .collect();
        let limit = MIN_RECENT_BYTES.max(total_bytes(all) / RECENT_PARTS);
        if total_bytes(journals.iter().copied()) > limit {
            return Self::Base;
        }
        Self::Recent { base_id, journals }
    }

    fn includes(&self, file: &JournalFile) -> bool {
        match self {
            Self::Base => true,
            Self::Recent { journals, .. } => journals.contains(&file),
        }
    }
}

/// Puts the changed journals into the graph, and joins what they observe with all other sessions.
/// Returns the journals, each at the length that the graph has of it.
fn update_graph(store: &Store, graph: &Graph) -> Result<Vec<JournalFile>> {
    loop {
        let mut journals = store.journals()?;
        for file in journals.iter_mut().filter(|file| belongs_in_graph(file)) {
            if graph.holds(file)? {
                continue;
            }
            // A session's journal may have grown since it was listed.
            let content = store.read(&file.name)?;
            file.length = content.length;
            let (nodes, observations) = derive(&file.name, content.entries);
            graph.put(file, &nodes, &observations)?;
        }

        // A withdrawal makes a journal grow. Its fix is then observed no more, so this ends.
        let mut has_withdrawn = false;
        graph.join_changed(|withdrawal| {
            has_withdrawn |= withdraw(store, &withdrawal)?;
            Ok(())
        })?;
        if !has_withdrawn {
            graph.flush()?;
            return Ok(journals);
        }
    }
}

/// Stores a version of the fix that no longer holds, so that it stays withdrawn when the session
/// that disproved it has expired. Says whether there was a fix to withdraw.
fn withdraw(store: &Store, withdrawal: &Withdrawal) -> Result<bool> {
    let entries = with_fixes(store.entries(&withdrawal.journal)?);
    let mut fixes = entries
        .into_iter()
        .filter(|entry| entry.superseded.is_none());
    let Some(mut fix) = fixes.find(|entry| entry.id == withdrawal.fix) else {
        return Ok(false);
    };
    fix.superseded = Some(withdrawal.time);
    store.append(&withdrawal.journal, &[fix])?;
    Ok(true)
}

/// Without those that the user has dismissed.
fn standing_rules(store: &Store, graph: &Graph) -> Result<Vec<Rule>> {
    let dismissed = store.dismissed_rules()?;
    let mut rules = reconciled(graph.rules()?);
    rules.retain(|rule| !dismissed.contains(&rule.id));
    Ok(rules)
}

fn collect_nodes(
    store: &Store,
    graph: &Graph,
    journals: &[JournalFile],
    next: &NextSegment,
) -> Result<SegmentWriter> {
    let mut segment = SegmentWriter::new(store.folder());
    for file in journals.iter().filter(|file| next.includes(file)) {
        let nodes = if belongs_in_graph(file) {
            graph.nodes(&file.name)?
        } else {
            derive_nodes(&file.name, store.entries(&file.name)?)
        };
        segment.add_journal(file, &nodes)?;
    }
    Ok(segment)
}

fn belongs_in_graph(file: &JournalFile) -> bool {
    !journal::is_import(&file.name) || file.length <= MAX_GRAPH_IMPORT_BYTES
}

fn total_bytes<'a>(journals: impl IntoIterator<Item = &'a JournalFile>) -> u64 {
    journals.into_iter().map(|file| file.length).sum()
}
