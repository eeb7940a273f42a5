//! Ties entries to code, and keeps them tied when the code moves.
//!
//! An anchor holds marks: hashes of bodies and files that were unique when it was made. When its
//! place is gone, the code is where those marks are now.

use crate::entry::hex;
use crate::text::one_line;
use crate::view::{ANCHORED, Freshness, View};
use crate::{Anchor, Entry, Kind, Result, Time, Writer};
use foreword_base::hash::hash;
use foreword_graph::snapshot::{File, Snapshot, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

/// A file is also known by this many of its longest symbols.
const SYMBOL_MARKS: usize = 4;
const NOTE_BYTES: usize = 200;
/// A map considers only the latest notes under each key.
const MAX_NOTES: usize = 32;

/// A project's code, to anchor entries in.
pub struct Code<'a> {
    snapshot: &'a Snapshot<'a>,
    /// What each mark stands for, if it stands for one thing.
    marks: FxHashMap<u64, Option<Symbol<'a>>>,
}

/// A file as it is on disk now.
pub struct Current<'a> {
    pub root: &'a Path,
    pub snapshot: Option<&'a Snapshot<'a>>,
    pub project: &'a str,
    pub path: &'a str,
    pub content: [u8; 16],
    /// Qualified names, with the hashes of their bodies.
    pub symbols: &'a [(&'a str, u64)],
}

fn content_mark(content: [u8; 16]) -> u64 {
    u128::from_le_bytes(content) as u64
}

impl Anchor {
    /// An anchor on a whole file that has this content hash.
    pub fn on_content(path: &str, content: [u8; 16]) -> Self {
        let hash = hex(content_mark(content));
        Self {
            path: path.to_owned(),
            symbol: String::new(),
            marks: vec![hash.clone()],
            hash,
        }
    }

    fn marks(&self) -> impl Iterator<Item = u64> {
        self.marks
            .iter()
            .filter_map(|mark| u64::from_str_radix(mark, 16).ok())
    }
}

impl<'a> Code<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>) -> Self {
        let mut marks = FxHashMap::<u64, Option<Symbol>>::default();
        for symbol in snapshot.symbols() {
            marks
                .entry(mark_of(symbol))
                .and_modify(|twin| *twin = None)
                .or_insert(Some(symbol));
        }
        Self { snapshot, marks }
    }

    /// An anchor on the symbol, or on its file if it is the file's own.
    pub fn anchor(&self, symbol: Symbol<'a>) -> Anchor {
        let mut known_by = vec![symbol];
        if is_file(symbol) {
            known_by.extend(symbol.file().symbols().skip(1));
            known_by[1..].sort_by_key(|it| {
                std::cmp::Reverse(it.last_line().saturating_sub(it.first_line()))
            });
        }
        let marks = known_by
            .into_iter()
            .map(mark_of)
            .filter(|mark| self.marks.get(mark).is_some_and(Option::is_some));
        Anchor {
            path: symbol.file().path().to_owned(),
            symbol: symbol.qualified_name().to_owned(),
            hash: hex(mark_of(symbol)),
            marks: marks.take(1 + SYMBOL_MARKS).map(hex).collect(),
        }
    }

    /// The anchor as it should be now, if its code can be found.
    fn renewed(&self, anchor: &Anchor, root: &Path) -> Option<Anchor> {
        let named = |file: File<'a>| {
            file.symbols()
                .find(|it| it.qualified_name() == anchor.symbol)
        };
        let file = self.snapshot.file_at(&anchor.path);
        let marked: Vec<_> = anchor
            .marks()
            .filter_map(|mark| *self.marks.get(&mark)?)
            .collect();
        let symbol = match file.and_then(named) {
            Some(symbol) => symbol,
            None if file.is_none() && root.join(&anchor.path).exists() => return None,
            None if !anchor.symbol.is_empty() => *marked.first()?,
            None => {
                let file = marked.first()?.file();
                let votes = marked.iter().filter(|it| it.file().id == file.id).count();
                (is_file(marked[0]) || 2 * votes + 1 >= anchor.marks.len())
                    .then(|| named(file))??
            }
        };
        Some(Anchor {
            hash: anchor.hash.clone(),
            ..self.anchor(symbol)
        })
    }
}

fn is_file(symbol: Symbol) -> bool {
    symbol.kind() == foreword_graph::Kind::File
}

fn mark_of(symbol: Symbol) -> u64 {
    if is_file(symbol) {
        content_mark(symbol.file().hash())
    } else {
        symbol.body_hash()
    }
}

impl Writer<'_> {
    /// Records where anchored code has moved, and what it is known by now. Promote afterwards.
    pub fn follow_code(
        &mut self,
        snapshot: &Snapshot,
        root: &Path,
        project: &str,
    ) -> Result<usize> {
        let view = View::open([self.store], Freshness::Published)?;
        let (code, mut moved) = (std::cell::LazyCell::new(|| Code::new(snapshot)), Vec::new());
        for layer in view.layers() {
            for posting in layer.segment.anchors.get(ANCHORED) {
                let Some(old) = layer
                    .doc(posting.doc())
                    .and_then(|doc| layer.segment.entry(doc))
                else {
                    continue;
                };
                let mut new = old.clone();
                for anchor in new
                    .anchors
                    .iter_mut()
                    .filter(|_| is_of(&old, project) && old.until() > Time::now())
                {
                    *anchor = code.renewed(anchor, root).unwrap_or_else(|| anchor.clone());
                }
                // A busy file would otherwise give each of its fixes a new version at every turn.
                let is_due = |(old, new): (&Anchor, &Anchor)| {
                    old.path != new.path
                        || old.marks().all(|it| new.marks().all(|kept| kept != it))
                            && !new.marks.is_empty()
                };
                if new != old
                    && (old.kind != Kind::Fix || old.anchors.iter().zip(&new.anchors).any(is_due))
                {
                    moved.push((layer.journal_of(posting.doc()), new));
                }
            }
        }
        moved.sort_by_key(|(journal, _)| *journal);
        for group in moved.chunk_by(|a, b| a.0 == b.0) {
            let entries: Vec<_> = group.iter().map(|(_, entry)| entry.clone()).collect();
            self.journal_named(group[0].0)?
                .map_or(Ok(()), |journal| self.append(&journal, &entries))?;
        }
        Ok(moved.len())
    }
}

fn is_of(entry: &Entry, project: &str) -> bool {
    entry.project.is_empty() || entry.project == project
}

impl View {
    /// The notes and fixes on a file, a line for each: notes first, and newest first.
    pub fn notes_on(&self, file: &Current) -> Vec<String> {
        let (now, mut seen, mut found) = (Time::now(), FxHashSet::default(), Vec::new());
        let keys = [hash(file.path), content_mark(file.content)].into_iter();
        let keys = keys.chain(file.symbols.iter().map(|(_, body)| *body));
        for layer in self.layers() {
            for postings in keys.clone().map(|key| layer.segment.anchors.get(key)) {
                let docs = postings.iter().rev().filter_map(|it| layer.doc(it.doc()));
                let docs = docs.filter(|doc| doc.until > now.0).take(MAX_NOTES);
                for doc in docs.filter(|doc| seen.insert(doc.fingerprint)) {
                    let entry = layer
                        .segment
                        .entry(doc)
                        .filter(|it| is_of(it, file.project));
                    found.extend(entry.and_then(|entry| Some((file.line(&entry)?, entry))));
                }
            }
        }
        found.sort_by_key(|(_, entry)| (entry.kind == Kind::Fix, std::cmp::Reverse(entry.time)));
        found.into_iter().map(|(line, _)| line).collect()
    }
}

impl Current<'_> {
    fn line(&self, entry: &Entry) -> Option<String> {
        let (anchor, name, mark) = entry
            .anchors
            .iter()
            .find_map(|anchor| self.find(anchor).map(|(name, mark)| (anchor, name, mark)))?;
        let state = match mark {
            None => ", code since removed or moved",
            Some(mark) if !anchor.hash.is_empty() && hex(mark) != anchor.hash => {
                ", code changed since"
            }
            Some(_) => "",
        };
        let on = if name.is_empty() {
            String::new()
        } else {
            format!(" on {}", one_line(name, 80))
        };
        let text = one_line(
            &entry.text.replace("\nIt passed", "; it passed"),
            NOTE_BYTES,
        );
        Some(format!(
            "{}{on} ({}{state}): {text}",
            entry.kind,
            entry.time.day()
        ))
    }

    /// What the anchor is on in this file, and that code's hash if it still exists.
    fn find<'a>(&'a self, anchor: &'a Anchor) -> Option<(&'a str, Option<u64>)> {
        let content = content_mark(self.content);
        let is_here = anchor.path == self.path;
        // A copy does not take the notes of its original.
        if !is_here
            && self.root.join(&anchor.path).exists()
            && (anchor.symbol.is_empty() || self.is_still_at(anchor))
        {
            return None;
        }
        let marked = || {
            self.symbols
                .iter()
                .filter(|(_, body)| anchor.marks().any(|it| it == *body))
        };
        if anchor.symbol.is_empty() {
            let is_same = anchor.marks().any(|it| it == content)
                || marked().count() > 0 && 2 * marked().count() + 1 >= anchor.marks.len();
            return (is_here || is_same).then_some(("", Some(content)));
        }
        let named = self
            .symbols
            .iter()
            .find(|(name, _)| is_here && *name == anchor.symbol);
        let found = named
            .or_else(|| marked().next())
            .map(|&(name, body)| (name, Some(body)));
        found.or(is_here.then_some((&anchor.symbol, None)))
    }

    fn is_still_at(&self, anchor: &Anchor) -> bool {
        self.snapshot
            .and_then(|it| it.file_at(&anchor.path))
            .is_none_or(|file| {
                file.symbols()
                    .any(|it| it.qualified_name() == anchor.symbol)
            })
    }
}
