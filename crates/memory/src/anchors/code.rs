//! Makes anchors on the code of a snapshot, and finds the code of an old anchor in it.

use super::marks::{is_file, mark_of};
use crate::entry::Anchor;
use crate::ids;
use foreword_graph::snapshot::{File, Snapshot, Symbol};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::path::Path;

/// Besides its content, a file is known by this many of its longest symbols.
const SYMBOL_MARKS: usize = 4;

/// A project's code, to anchor entries in.
pub struct AnchorIndex<'a> {
    snapshot: &'a Snapshot<'a>,
    /// `None` for a mark that several symbols have.
    symbol_by_mark: FxHashMap<u64, Option<Symbol<'a>>>,
}

impl<'a> AnchorIndex<'a> {
    /// Reads every symbol of the snapshot.
    pub fn new(snapshot: &'a Snapshot<'a>) -> Self {
        let mut symbol_by_mark = FxHashMap::default();
        for symbol in snapshot.symbols() {
            symbol_by_mark
                .entry(mark_of(symbol))
                .and_modify(|only| *only = None)
                .or_insert(Some(symbol));
        }
        Self {
            snapshot,
            symbol_by_mark,
        }
    }

    /// An anchor on the symbol, or on its file if it is the file's own.
    pub fn anchor(&self, symbol: Symbol<'a>) -> Anchor {
        let mut known_by = vec![symbol];
        if is_file(symbol) {
            known_by.extend(longest_first(symbol.file()));
        }
        let unique_marks = known_by
            .into_iter()
            .map(mark_of)
            .filter(|&mark| self.only_symbol_with(mark).is_some());
        Anchor {
            path: symbol.file().path().to_owned(),
            symbol: symbol.qualified_name().to_owned(),
            hash: ids::to_hex(mark_of(symbol)),
            marks: unique_marks
                .take(1 + SYMBOL_MARKS)
                .map(ids::to_hex)
                .collect(),
        }
    }

    /// The anchor with the present path, name and marks of its code, if that can be found. It keeps
    /// its hash, which tells whether the code has changed since the entry was written.
    pub(super) fn renewed(&self, anchor: &Anchor, root: &Path) -> Option<Anchor> {
        let symbol = self.locate(anchor, root)?;
        Some(Anchor {
            hash: anchor.hash.clone(),
            ..self.anchor(symbol)
        })
    }

    fn locate(&self, anchor: &Anchor, root: &Path) -> Option<Symbol<'a>> {
        match self.snapshot.file_at(&anchor.path) {
            Some(file) => {
                symbol_named(file, &anchor.symbol).or_else(|| self.locate_by_marks(anchor))
            }
            // The file has not moved. It is only not indexed.
            None if root.join(&anchor.path).exists() => None,
            None => self.locate_by_marks(anchor),
        }
    }

    fn locate_by_marks(&self, anchor: &Anchor) -> Option<Symbol<'a>> {
        let marked: Vec<_> = anchor
            .mark_hashes()
            .filter_map(|mark| self.only_symbol_with(mark))
            .collect();
        let first = *marked.first()?;
        if !anchor.is_whole_file() {
            return Some(first);
        }

        let file = first.file();
        let has_same_content = is_file(first);
        let marks_in_file = marked
            .iter()
            .filter(|symbol| symbol.file().id == file.id)
            .count();
        if !has_same_content && !anchor.is_matched_by(marks_in_file) {
            return None;
        }
        symbol_named(file, &anchor.symbol)
    }

    fn only_symbol_with(&self, mark: u64) -> Option<Symbol<'a>> {
        self.symbol_by_mark.get(&mark).copied().flatten()
    }
}

/// The file's own symbol has the empty name.
pub fn symbol_named<'a>(file: File<'a>, qualified_name: &str) -> Option<Symbol<'a>> {
    file.symbols()
        .find(|symbol| symbol.qualified_name() == qualified_name)
}

/// The symbols of a file, without its own, which comes first.
fn longest_first(file: File<'_>) -> Vec<Symbol<'_>> {
    let mut symbols: Vec<_> = file.symbols().skip(1).collect();
    symbols.sort_by_key(|symbol| Reverse(symbol.last_line().saturating_sub(symbol.first_line())));
    symbols
}
