//! Updates stored anchors after the code has changed.

use super::code::AnchorIndex;
use crate::entry::{Anchor, Entry, Kind};
use crate::error::Result;
use crate::time::Time;
use crate::view::keys::ANCHORED;
use crate::view::{Freshness, View};
use crate::writer::Writer;
use foreword_graph::snapshot::Snapshot;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

impl Writer<'_> {
    /// Records where anchored code has moved, and its present marks. Returns how many entries got
    /// a new version. Promote afterwards.
    pub fn follow_code(
        &mut self,
        snapshot: &Snapshot,
        root: &Path,
        project: &str,
    ) -> Result<usize> {
        let view = View::open([self.store], Freshness::Published)?;
        // Not built for a store without anchors, since it reads every symbol.
        let code = LazyCell::new(|| AnchorIndex::new(snapshot));
        let now = Time::now();

        let mut renewed_by_journal = BTreeMap::<u64, Vec<Entry>>::new();
        for layer in view.layers() {
            for posting in layer.segment.anchors.get(ANCHORED) {
                let number = posting.doc();
                let Some(entry) = layer.doc(number).and_then(|doc| layer.segment.entry(doc)) else {
                    continue;
                };
                if !entry.belongs_to(project) || entry.valid_until() <= now {
                    continue;
                }
                if let Some(renewed) = with_renewed_anchors(entry, &code, root)
                    && let Some(name_hash) = layer.journal_of(number)
                {
                    renewed_by_journal
                        .entry(name_hash)
                        .or_default()
                        .push(renewed);
                }
            }
        }

        for (&name_hash, entries) in &renewed_by_journal {
            if let Some(journal) = self.journal_with_hash(name_hash)? {
                self.append(&journal, entries)?;
            }
        }
        Ok(renewed_by_journal.values().map(Vec::len).sum())
    }
}

/// `None` if the entry needs no new version. An anchor whose code is not found stays as it is.
fn with_renewed_anchors(entry: Entry, code: &AnchorIndex, root: &Path) -> Option<Entry> {
    let renew = |anchor: &Anchor| code.renewed(anchor, root).unwrap_or_else(|| anchor.clone());
    let anchors: Vec<_> = entry.anchors.iter().map(renew).collect();

    if anchors == entry.anchors {
        return None;
    }
    // A busy file would otherwise give each of its fixes a new version at every turn.
    let is_urgent = entry
        .anchors
        .iter()
        .zip(&anchors)
        .any(|(old, new)| has_lost_track(old, new));
    if entry.kind == Kind::Fix && !is_urgent {
        return None;
    }
    Some(Entry { anchors, ..entry })
}

/// Whether the file has moved, or none of the old marks would find it after a move.
fn has_lost_track(old: &Anchor, new: &Anchor) -> bool {
    let shares_a_mark = old.mark_hashes().any(|mark| new.has_mark(mark));
    old.path != new.path || (!shares_a_mark && !new.marks.is_empty())
}
