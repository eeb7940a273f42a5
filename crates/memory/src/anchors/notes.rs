//! Finds the notes, fixes and episodes on a file that the agent reads, and words each as one line.
//!
//! The file may have changed or moved since the anchors were last renewed, so they are matched
//! against what is on disk.

use super::code::symbol_named;
use super::marks::content_mark;
use crate::derive::fix_as_one_line;
use crate::entry::{Anchor, Entry, Kind};
use crate::episode::as_one_line;
use crate::ids;
use crate::text::one_line;
use crate::time::Time;
use crate::view::View;
use foreword_base::hash::hash;
use foreword_graph::map::Note;
use foreword_graph::snapshot::Snapshot;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::path::Path;

const TEXT_BYTES: usize = 200;
const NAME_BYTES: usize = 80;
/// Only the latest this many entries under each path or mark are considered.
const MAX_NOTES_PER_KEY: usize = 32;
/// Of the episodes, only the latest are told.
const MAX_EPISODES: usize = 2;

/// A file as it is on disk.
pub struct FileOnDisk<'a> {
    pub root: &'a Path,
    /// Tells whether a symbol is still in another file. It may be out of date.
    pub snapshot: Option<&'a Snapshot<'a>>,
    pub project: &'a str,
    /// The session that reads it, which knows its own episodes.
    pub session: Option<&'a str>,
    pub path: &'a str,
    /// The hash of the content.
    pub content: [u8; 16],
    /// Qualified names, with the hashes of their bodies.
    pub symbols: &'a [(&'a str, u64)],
}

/// What an anchor is on in one file.
struct AnchoredCode<'a> {
    /// Empty for the whole file.
    name: &'a str,
    /// The present hash of the code, or `None` if it is gone.
    hash: Option<u64>,
}

impl View {
    /// The memories on a file, a line for each: notes, fixes and episodes, each newest first.
    pub fn notes_on(&self, file: &FileOnDisk) -> Vec<Note> {
        let keys = file.keys();
        let reader = file.session.map(hash);
        let mut entries = self.checked(|view| view.anchored_under(&keys, reader));
        entries.retain(|entry| entry.belongs_to(file.project));
        entries.sort_by_key(|entry| {
            (
                entry.kind == Kind::Episode,
                entry.kind == Kind::Fix,
                Reverse(entry.time),
            )
        });
        entries
            .iter()
            .filter_map(|entry| file.note_for(entry))
            .collect()
    }

    /// The latest entries that still hold under each key of the tables of anchors, without repeats.
    fn anchored_under(&self, keys: &[u64], reader: Option<u64>) -> Vec<Entry> {
        let now = Time::now();
        let mut seen = FxHashSet::default();
        let mut docs = Vec::new();
        for layer in self.layers() {
            for &key in keys {
                let listed = layer.segment.anchors.get(key).iter().rev();
                let mut others = 0;
                for doc in listed.filter_map(|posting| layer.doc(posting.doc())) {
                    let is_episode = doc.kind() == Kind::Episode;
                    let is_known = is_episode && doc.session() == reader;
                    if doc.valid_until() > now && !is_known && seen.insert(doc.fingerprint) {
                        docs.push((layer.segment, doc));
                        others += usize::from(!is_episode);
                    }
                    if others == MAX_NOTES_PER_KEY {
                        break;
                    }
                }
            }
        }

        // A busy file has many episodes, of which only the latest are worth parsing.
        docs.sort_by_key(|(_, doc)| (doc.kind() == Kind::Episode, Reverse(doc.time())));
        let others = docs.partition_point(|(_, doc)| doc.kind() != Kind::Episode);
        docs.truncate(others + MAX_EPISODES);
        docs.iter()
            .filter_map(|(segment, doc)| segment.entry(doc))
            .collect()
    }
}

impl FileOnDisk<'_> {
    /// Its path and marks, as keys of a table of anchors.
    fn keys(&self) -> Vec<u64> {
        let mut keys = vec![hash(self.path), content_mark(self.content)];
        keys.extend(self.symbols.iter().map(|(_, body_hash)| body_hash));
        keys
    }

    /// `None` if no anchor of the entry is on this file.
    fn note_for(&self, entry: &Entry) -> Option<Note> {
        let (anchor, code) = entry
            .anchors
            .iter()
            .find_map(|anchor| Some((anchor, self.find(anchor)?)))?;
        let on = if code.name.is_empty() {
            String::new()
        } else {
            format!(" on {}", one_line(code.name, NAME_BYTES))
        };
        let state = match code.hash {
            None => ", code since removed or moved",
            Some(hash) if !anchor.hash.is_empty() && ids::to_hex(hash) != anchor.hash => {
                ", code changed since"
            }
            Some(_) => "",
        };
        let text = match entry.kind {
            Kind::Episode => as_one_line(&entry.text),
            _ => one_line(&fix_as_one_line(&entry.text), TEXT_BYTES),
        };
        Some(Note {
            symbol: code.name.to_owned(),
            line: format!("{}{on} ({}{state}): {text}", entry.kind, entry.time.day()),
        })
    }

    fn find<'a>(&'a self, anchor: &'a Anchor) -> Option<AnchoredCode<'a>> {
        // A copy does not take the notes of its original.
        if anchor.path != self.path && self.is_still_in_place(anchor) {
            return None;
        }
        if anchor.is_whole_file() {
            self.find_file(anchor)
        } else {
            self.find_symbol(anchor)
        }
    }

    fn find_file(&self, anchor: &Anchor) -> Option<AnchoredCode<'static>> {
        let content = content_mark(self.content);
        let is_this_file = anchor.path == self.path
            || anchor.has_mark(content)
            || anchor.is_matched_by(self.marked_symbols(anchor).count());
        is_this_file.then_some(AnchoredCode {
            name: "",
            hash: Some(content),
        })
    }

    /// By its name if the anchor has this path, or else by its body.
    fn find_symbol<'a>(&'a self, anchor: &'a Anchor) -> Option<AnchoredCode<'a>> {
        let is_here = anchor.path == self.path;
        let by_name = self
            .symbols
            .iter()
            .find(|(name, _)| is_here && *name == anchor.symbol);
        match by_name.or_else(|| self.marked_symbols(anchor).next()) {
            Some(&(name, body_hash)) => Some(AnchoredCode {
                name,
                hash: Some(body_hash),
            }),
            None if is_here => Some(AnchoredCode {
                name: &anchor.symbol,
                hash: None,
            }),
            None => None,
        }
    }

    fn marked_symbols<'a>(
        &'a self,
        anchor: &'a Anchor,
    ) -> impl Iterator<Item = &'a (&'a str, u64)> {
        self.symbols
            .iter()
            .filter(|(_, body_hash)| anchor.has_mark(*body_hash))
    }

    /// Whether the anchor's file still exists and, as far as the snapshot knows, has its symbol.
    fn is_still_in_place(&self, anchor: &Anchor) -> bool {
        if !self.root.join(&anchor.path).exists() {
            return false;
        }
        if anchor.is_whole_file() {
            return true;
        }
        let file = self
            .snapshot
            .and_then(|snapshot| snapshot.file_at(&anchor.path));
        file.is_none_or(|file| symbol_named(file, &anchor.symbol).is_some())
    }
}
