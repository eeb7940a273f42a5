//! The figures that commands and receipts give about a snapshot, and how they spell a size.

use foreword_base::text::counted;
use foreword_graph::snapshot::Snapshot;
use foreword_graph::{EdgeKind, FileFlags, Kind};
use foreword_index::Note;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use unit_prefix::NumberPrefix;

#[derive(Serialize)]
pub struct Counts {
    /// The files that were not skipped.
    pub files: usize,
    pub symbols: usize,
    /// The call sites whose target is known.
    pub calls: usize,
}

/// The files that the snapshot lacks, in whole or in part.
#[derive(Default, Serialize)]
pub struct Problems {
    pub skipped: Vec<Note>,
    /// The files that were parsed only in part.
    pub partial: Vec<Note>,
}

impl Counts {
    pub fn of(snapshot: &Snapshot) -> Self {
        let files = snapshot
            .files()
            .filter(|file| !file.flags().contains(FileFlags::SKIPPED));
        let symbols = snapshot
            .symbols()
            .filter(|symbol| !matches!(symbol.kind(), Kind::File | Kind::Impl));
        let calls = snapshot.edges().filter(|edge| edge.kind == EdgeKind::Calls);
        Self {
            files: files.count(),
            symbols: symbols.count(),
            calls: calls.count(),
        }
    }
}

impl Display for Counts {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let files = counted(self.files, "file");
        let symbols = counted(self.symbols, "symbol");
        let calls = counted(self.calls, "call");
        write!(out, "{files}, {symbols}, {calls}")
    }
}

impl Problems {
    /// `notes` are the problems that the snapshot does not record, and count as skipped.
    pub fn of(snapshot: &Snapshot, notes: &[Note]) -> Self {
        let mut skipped = notes.to_vec();
        let mut partial = Vec::new();
        for file in snapshot.files() {
            let Some(reason) = file.problem() else {
                continue;
            };
            let note = Note {
                path: file.path().to_owned(),
                reason: reason.to_owned(),
            };
            if file.flags().contains(FileFlags::SKIPPED) {
                skipped.push(note);
            } else {
                partial.push(note);
            }
        }
        skipped.sort();
        Self { skipped, partial }
    }
}

/// The snapshot's checksum, as `xxh3:` and 32 hex digits.
pub fn content_hash(snapshot: &Snapshot) -> String {
    format!("xxh3:{}", foreword_base::hash::hex(&snapshot.checksum()))
}

/// `512 B` or `1.50 KiB`.
pub fn size(bytes: u64) -> String {
    match NumberPrefix::binary(bytes as f64) {
        NumberPrefix::Standalone(_) => format!("{bytes} B"),
        NumberPrefix::Prefixed(prefix, number) => format!("{number:.2} {prefix}B"),
    }
}

/// `1 memory` or `2 memories`.
pub fn memories(count: usize) -> String {
    let noun = if count == 1 { "memory" } else { "memories" };
    format!("{count} {noun}")
}
