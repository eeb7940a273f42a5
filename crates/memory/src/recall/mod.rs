//! Questions to the view.

mod hits;
mod outside;
mod query;
mod rank;
mod search;
mod seeds;
mod widen;

pub use outside::{Outside, Postings, Size, recall_outside};

use crate::entry::hex;
use crate::promote::Thing;
use crate::view::{Doc, Layer, PINNED, View, key};
use crate::{Entry, Kind, Time, failure};
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// Which entries may be found.
#[derive(Clone, Default)]
pub struct Filter {
    /// It must have all of these.
    pub tags: Vec<String>,
    /// If not empty, it must be one of these.
    pub kinds: Vec<Kind>,
    /// Only standing rules.
    pub pinned: bool,
    /// What held then, instead of now.
    pub as_of: Option<Time>,
    /// The session that asks.
    pub session: String,
    /// Nobody asked, so only what is clearly relevant counts, and never a tool's output.
    pub unasked: bool,
    /// The asking session's own turns since this time are in its context already.
    pub own_since: Option<Time>,
    /// These may be found although they share no word with the question.
    pub near: Near,
}

/// The ids of the entries nearest in meaning to a question, each with its cosine.
#[derive(Clone, Debug, Default, Serialize, serde::Deserialize)]
pub struct Near(pub Vec<(String, f32)>);

impl Near {
    /// How many a store is asked for.
    pub const MOST: usize = 60;

    fn by_hash(&self) -> FxHashMap<u64, f32> {
        self.0
            .iter()
            .map(|(id, cosine)| (hash(id), *cosine))
            .collect()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub entry: Entry,
    pub dataset: String,
    /// How many repeats it stands for.
    pub count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
}

impl Hit {
    fn of(layer: &Layer, doc: &Doc) -> Option<Self> {
        let (entry, dataset) = (layer.segment.entry(doc)?, layer.dataset.name().to_owned());
        Some(Self {
            entry,
            dataset,
            count: doc.count,
            score: None,
        })
    }
}

impl Filter {
    fn session_key(&self) -> u64 {
        hash(&self.session)
    }

    fn of_kind(kind: Kind) -> Self {
        Self {
            kinds: vec![kind],
            ..Self::default()
        }
    }

    fn now(&self) -> Time {
        self.as_of.unwrap_or_else(Time::now)
    }

    /// The keys of the lists that an entry must be in.
    fn required(&self) -> Vec<u64> {
        let tags = self.tags.iter().map(|tag| key(Thing::Tag, tag));
        tags.chain(self.pinned.then_some(PINNED)).collect()
    }

    /// Tells whether a document of a layer passes.
    fn test(&self, layers: &[Layer]) -> impl Fn(usize, u32) -> bool {
        let (now, session, required) = (self.now(), self.session_key(), self.required());
        move |layer, place| {
            let layer = &layers[layer];
            let Some(doc) = layer.doc(place) else {
                return false;
            };
            let is_own = doc.session == session;
            doc.until > now.0
                && self.takes(doc.kind(), Time(doc.time), is_own)
                && (is_own || !doc.is(Doc::TEMPORARY) || self.session.is_empty())
                && required
                    .iter()
                    .all(|&it| hits::count_in(layer.segment.links.get(it), place) > 0)
        }
    }

    /// The same for an entry of another store, which holds no temporary ones.
    pub fn admits(&self, entry: &Entry) -> bool {
        let is_own = !entry.session.is_empty() && entry.session == self.session;
        entry.until() > self.now()
            && self.takes(entry.kind, entry.time, is_own)
            && (entry.pinned || !self.pinned)
            && self.tags.iter().all(|tag| entry.tags.contains(tag))
    }

    fn takes(&self, kind: Kind, time: Time, is_own: bool) -> bool {
        let is_turn = matches!(kind, Kind::Prompt | Kind::Answer | Kind::Fix);
        // A vocabulary's terms would come before the memories that they help to find.
        (self.kinds.contains(&kind) || self.kinds.is_empty() && kind != Kind::Term)
            && self.as_of.is_none_or(|then| time <= then)
            && !(self.unasked && kind == Kind::Tool)
            && !(is_own && is_turn && self.own_since.is_some_and(|since| time >= since))
    }
}

impl View {
    /// The newest entries, newest first, and how many there are in all. Repeats are merged.
    pub fn list(&self, filter: &Filter, limit: usize) -> (Vec<Hit>, usize) {
        let layers = self.layers();
        let admits = filter.test(&layers);
        let mut all = Vec::new();
        for (number, layer) in layers.iter().enumerate() {
            all.extend(
                layer
                    .docs()
                    .filter(|it| admits(number, it.0))
                    .map(|(_, doc)| (layer, doc)),
            );
        }
        all.sort_by_key(|(_, doc)| doc.time);
        let mut counts = FxHashMap::<u64, u32>::default();
        all.iter()
            .for_each(|(_, doc)| *counts.entry(doc.fingerprint).or_default() += doc.count);
        let total = counts.len();
        let hits = all.iter().rev().filter_map(|(layer, doc)| {
            Some(Hit {
                count: counts.remove(&doc.fingerprint)?,
                ..Hit::of(layer, doc)?
            })
        });
        (hits.take(limit).collect(), total)
    }

    /// The standing rules, oldest first.
    pub fn pinned(&self, filter: &Filter) -> Vec<Hit> {
        let mut rules = self.linked(PINNED, filter);
        rules.sort_by_key(|rule| rule.entry.time);
        let mut seen = FxHashSet::default();
        rules.retain(|rule| seen.insert(rule.entry.fingerprint()));
        rules
    }

    /// The latest fix of this error.
    pub fn fix_for(&self, error: &str, command: &str) -> Option<Entry> {
        let key = key(Thing::Error, &hex(failure::signature(error, command)));
        let fixes = self.linked(key, &Filter::of_kind(Kind::Fix));
        fixes
            .into_iter()
            .map(|hit| hit.entry)
            .max_by_key(|fix| fix.time)
    }

    /// The sessions that worked at `place`, the latest first.
    pub fn sessions_at(&self, place: &str) -> impl Iterator<Item = String> + use<'_> {
        let (layers, mut prompts, mut seen) = (self.layers(), Vec::new(), FxHashSet::default());
        for layer in &layers {
            let postings = layer.segment.links.get(key("place", place)).iter();
            prompts.extend(postings.filter_map(|it| Some((layer.segment, layer.doc(it.doc())?))));
        }
        prompts.sort_by_key(|(_, doc)| std::cmp::Reverse(doc.time));
        prompts.retain(|(_, doc)| seen.insert(doc.session));
        prompts
            .into_iter()
            .filter_map(|(segment, doc)| Some(segment.entry(doc)?.session))
    }

    fn linked(&self, key: u64, filter: &Filter) -> Vec<Hit> {
        let (layers, mut entries) = (self.layers(), Vec::new());
        let admits = filter.test(&layers);
        for (number, layer) in layers.iter().enumerate() {
            let postings = layer
                .segment
                .links
                .get(key)
                .iter()
                .filter(|it| admits(number, it.doc()));
            entries.extend(postings.filter_map(|it| Hit::of(layer, layer.doc(it.doc())?)));
        }
        entries
    }
}
