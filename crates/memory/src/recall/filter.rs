//! Which entries a search or a listing may find.

use crate::derive::EntityKind;
use crate::entry::{Anchor, Entry, Kind};
use crate::time::Time;
use crate::view::Layer;
use crate::view::keys::{PINNED, edge_key};
use foreword_base::hash::hash;
use foreword_text::count_in;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The default admits all that is neither expired nor superseded, except a vocabulary's terms.
#[derive(Clone, Default)]
pub struct Filter {
    /// An entry must have all of these.
    pub tags: Vec<String>,
    /// If not empty, an entry must be of one of these.
    pub kinds: Vec<Kind>,
    /// Only standing rules.
    pub pinned: bool,
    /// What held at this time, instead of at present.
    pub as_of: Option<Time>,
    /// The session that asks. If there is one, other sessions' temporary notes are left out.
    pub session: String,
    /// Nobody asked, so only what is clearly relevant counts, and never a tool's output.
    pub unasked: bool,
    /// The asking session's own turns since this time are left out: its context has them already.
    pub own_since: Option<Time>,
    /// These may be found although they share no word with the query.
    pub near: Near,
    /// The code that the query is about. What is anchored on it needs no word of the query.
    pub code: Vec<Anchor>,
    /// The id of the project that this code is in.
    pub project: String,
}

/// The ids of the entries nearest in meaning to a query, each with its cosine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Near(pub Vec<(String, f32)>);

impl Near {
    /// How many a store is asked for.
    pub const LIMIT: usize = 60;

    pub(super) fn cosines_by_id_hash(&self) -> FxHashMap<u64, f32> {
        self.0
            .iter()
            .map(|(id, cosine)| (hash(id), *cosine))
            .collect()
    }
}

impl Filter {
    /// Whether an entry of another store passes. Such a store holds no temporary entries.
    pub fn admits(&self, entry: &Entry) -> bool {
        let is_own = !entry.session.is_empty() && entry.session == self.session;
        entry.valid_until() > self.now()
            && self.admits_kind_and_time(entry.kind, entry.time)
            && !(is_own && self.is_in_context(entry.kind, entry.time))
            && (entry.pinned || !self.pinned)
            && self.tags.iter().all(|tag| entry.tags.contains(tag))
    }

    pub(super) fn of_kind(kind: Kind) -> Self {
        Self {
            kinds: vec![kind],
            ..Self::default()
        }
    }

    /// The time at which entries must hold.
    pub(super) fn now(&self) -> Time {
        self.as_of.unwrap_or_else(Time::now)
    }

    /// The keys of the lists that an entry must be in.
    pub(super) fn required_keys(&self) -> Vec<u64> {
        let mut keys: Vec<_> = self
            .tags
            .iter()
            .map(|tag| edge_key(EntityKind::Tag, tag))
            .collect();
        if self.pinned {
            keys.push(PINNED);
        }
        keys
    }

    fn admits_kind_and_time(&self, kind: Kind, time: Time) -> bool {
        let is_wanted_kind = if self.kinds.is_empty() {
            // A vocabulary's terms would come before the memories that they help to find.
            kind != Kind::Term
        } else {
            self.kinds.contains(&kind)
        };
        let is_unasked_output = self.unasked && kind == Kind::Tool;
        is_wanted_kind && !is_unasked_output && self.as_of.is_none_or(|then| time <= then)
    }

    /// Whether the asking session still has such an entry of its own in its context window.
    fn is_in_context(&self, kind: Kind, time: Time) -> bool {
        matches!(
            kind,
            Kind::Prompt | Kind::Answer | Kind::Fix | Kind::Episode
        ) && self.own_since.is_some_and(|since| time >= since)
    }
}

/// A [`Filter`] that is prepared for testing many documents of the view.
pub(super) struct DocFilter<'a> {
    filter: &'a Filter,
    now: Time,
    session_hash: u64,
    required_keys: Vec<u64>,
}

impl<'a> DocFilter<'a> {
    pub fn new(filter: &'a Filter) -> Self {
        Self {
            filter,
            now: filter.now(),
            session_hash: hash(&filter.session),
            required_keys: filter.required_keys(),
        }
    }

    pub fn admits(&self, layer: &Layer, number: u32) -> bool {
        let Some(doc) = layer.doc(number) else {
            return false;
        };
        let filter = self.filter;
        if doc.valid_until() <= self.now || !filter.admits_kind_and_time(doc.kind(), doc.time()) {
            return false;
        }

        let is_left_out = if doc.session() == Some(self.session_hash) {
            filter.is_in_context(doc.kind(), doc.time())
        } else {
            doc.is_temporary() && !filter.session.is_empty()
        };
        let is_listed = |key: &u64| count_in(layer.segment.links.get(*key), number) > 0;
        !is_left_out && self.required_keys.iter().all(is_listed)
    }
}
