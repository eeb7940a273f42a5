//! Look-ups in the view that need no ranking.

use super::filter::{DocFilter, Filter};
use super::hits::Hit;
use crate::derive::EntityKind;
use crate::entry::{Entry, Kind};
use crate::rules::Trigger;
use crate::view::View;
use crate::view::keys::{PINNED, edge_key, place_key};
use crate::{failure, ids};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

impl View {
    /// The newest entries, newest first, and how many there are in all. Repeats are merged.
    pub fn list(&self, filter: &Filter, limit: usize) -> (Vec<Hit>, usize) {
        self.checked(|view| view.newest(filter, limit))
    }

    fn newest(&self, filter: &Filter, limit: usize) -> (Vec<Hit>, usize) {
        let layers = self.layers();
        // They would repeat the entries that they sum up.
        let has_summaries = !filter.kinds.is_empty();
        let filter = DocFilter::new(filter);
        let mut admitted = Vec::new();
        let mut count_by_fingerprint = FxHashMap::<u64, u32>::default();
        for layer in &layers {
            for (number, doc) in layer.docs() {
                if (has_summaries || !doc.kind().is_summary()) && filter.admits(layer, number) {
                    admitted.push((layer, doc));
                    *count_by_fingerprint.entry(doc.fingerprint).or_default() += doc.count;
                }
            }
        }
        let total = count_by_fingerprint.len();

        admitted.sort_by_key(|(_, doc)| doc.time());
        let mut hits = Vec::new();
        for (layer, doc) in admitted.into_iter().rev() {
            if hits.len() == limit {
                break;
            }
            // The newest of some repeats takes their count, and the others find none.
            if let Some(count) = count_by_fingerprint.remove(&doc.fingerprint)
                && let Some(hit) = Hit::read(layer, doc)
            {
                hits.push(Hit { count, ..hit });
            }
        }
        (hits, total)
    }

    /// The standing rules, oldest first, without repeats.
    pub fn pinned(&self, filter: &Filter) -> Vec<Hit> {
        let mut rules = self.checked(|view| view.linked(PINNED, filter));
        rules.sort_by_key(|rule| rule.entry.time);
        let mut seen = FxHashSet::default();
        rules.retain(|rule| seen.insert(rule.entry.fingerprint()));
        rules
    }

    /// The rules that any of the triggers sets off. Of each trigger, up to `limit` of the first are taken.
    pub fn rules_for(&self, triggers: &[Trigger], project: &str, limit: usize) -> Vec<Entry> {
        let filter = Filter::of_kind(Kind::Rule);
        let mut rules = Vec::<Entry>::new();
        for trigger in triggers {
            let mut hits = self.checked(|view| view.linked(trigger.key(), &filter));
            hits.retain(|hit| hit.entry.belongs_to(project) && !rules.contains(&hit.entry));
            rules.extend(hits.into_iter().take(limit).map(|hit| hit.entry));
        }
        rules
    }

    /// The latest fix of this error.
    pub fn fix_for(&self, error: &str, command: &str) -> Option<Entry> {
        let signature = ids::to_hex(failure::signature(error, command));
        let key = edge_key(EntityKind::Error, &signature);
        let fixes = self.checked(|view| view.linked(key, &Filter::of_kind(Kind::Fix)));
        fixes
            .into_iter()
            .map(|hit| hit.entry)
            .max_by_key(|fix| fix.time)
    }

    /// The sessions that worked at `place`, the latest first. See [`Entry::place`].
    pub fn sessions_at(&self, place: &str) -> impl Iterator<Item = String> + use<'_> {
        let mut found = self.checked(|view| {
            let mut found = Vec::new();
            for layer in view.layers() {
                for posting in layer.segment.links.get(place_key(place)) {
                    if let Some(doc) = layer.doc(posting.doc()) {
                        found.push((layer.segment, doc));
                    }
                }
            }
            found
        });
        found.sort_by_key(|(_, doc)| Reverse(doc.time()));
        let mut seen = FxHashSet::default();
        found.retain(|(_, doc)| seen.insert(doc.session()));
        // A damaged entry ends the list, so that an earlier session does not take its place.
        found
            .into_iter()
            .map_while(|(segment, doc)| Some(segment.entry(doc)?.session))
    }

    /// The entries that are listed under `key` in the tables of links, and pass the filter.
    pub(super) fn linked(&self, key: u64, filter: &Filter) -> Vec<Hit> {
        let filter = DocFilter::new(filter);
        let mut hits = Vec::new();
        for layer in self.layers() {
            for posting in layer.segment.links.get(key) {
                if filter.admits(&layer, posting.doc())
                    && let Some(doc) = layer.doc(posting.doc())
                {
                    hits.extend(Hit::read(&layer, doc));
                }
            }
        }
        hits
    }
}
