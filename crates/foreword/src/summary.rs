//! What `index`, `status` and a receipt say about a snapshot.

use foreword_graph::snapshot::Snapshot;
use foreword_graph::{EdgeKind, FileFlags, Kind};
use foreword_index::Note;
use std::fmt;

#[derive(serde::Serialize)]
pub struct Counts {
    pub files: usize,
    pub symbols: usize,
    /// The call sites whose target is known.
    pub calls: usize,
}

#[derive(Default, serde::Serialize)]
pub struct Problems {
    pub skipped: Vec<Note>,
    /// The files that were parsed only in part.
    pub partial: Vec<Note>,
}

impl Counts {
    pub fn of(snapshot: &Snapshot) -> Self {
        let symbols = snapshot.symbols().filter(|it| !matches!(it.kind(), Kind::File | Kind::Impl));
        Self {
            files: snapshot.files().filter(|it| !it.flags().contains(FileFlags::SKIPPED)).count(),
            symbols: symbols.count(),
            calls: snapshot.edges().filter(|edge| edge.kind == EdgeKind::Calls).count(),
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (files, symbols) = (counted(self.files, "file"), counted(self.symbols, "symbol"));
        write!(out, "{files}, {symbols}, {}", counted(self.calls, "call"))
    }
}

impl Problems {
    /// `notes` are the paths that the snapshot does not speak of.
    pub fn of(snapshot: &Snapshot, notes: &[Note]) -> Self {
        let mut problems = Self { skipped: notes.to_vec(), partial: Vec::new() };
        for file in snapshot.files() {
            let Some(reason) = file.problem() else { continue };
            let note = Note { path: file.path().to_owned(), reason: reason.to_owned() };
            match file.flags().contains(FileFlags::SKIPPED) {
                true => problems.skipped.push(note),
                false => problems.partial.push(note),
            }
        }
        problems.skipped.sort();
        problems
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn size(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

/// Text from a repository, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect()
}
