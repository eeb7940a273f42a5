//! How commands and receipts word a snapshot, a count and a size.

use foreword_graph::snapshot::Snapshot;
use foreword_graph::{EdgeKind, FileFlags, Kind};
use foreword_index::{Index, Note, Source};
use std::fmt;
use std::time::Duration;

use foreword_base::text::counted;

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
        let symbols = snapshot
            .symbols()
            .filter(|it| !matches!(it.kind(), Kind::File | Kind::Impl));
        Self {
            files: snapshot
                .files()
                .filter(|it| !it.flags().contains(FileFlags::SKIPPED))
                .count(),
            symbols: symbols.count(),
            calls: snapshot
                .edges()
                .filter(|edge| edge.kind == EdgeKind::Calls)
                .count(),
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
        let mut problems = Self {
            skipped: notes.to_vec(),
            partial: Vec::new(),
        };
        for file in snapshot.files() {
            let Some(reason) = file.problem() else {
                continue;
            };
            let note = Note {
                path: file.path().to_owned(),
                reason: reason.to_owned(),
            };
            match file.flags().contains(FileFlags::SKIPPED) {
                true => problems.skipped.push(note),
                false => problems.partial.push(note),
            }
        }
        problems.skipped.sort();
        problems
    }
}

pub fn size(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

pub fn memories(count: usize) -> String {
    counted(count, "memory").replace("memorys", "memories")
}

/// One line on an update.
pub fn summary(source: &Source, index: &Index, time: Duration) -> String {
    let snapshot = index.snapshot();
    let counts = Counts::of(&snapshot);
    let at = match source {
        Source::Tree(_) => String::new(),
        Source::Revision(revision) => format!(" at {:.12}", revision.commit()),
    };
    let seconds = time.as_secs_f64();
    let mut line = match index.work {
        None => format!("Up to date{at}: {counts}"),
        Some(work) => {
            let parsed = counted(work.parsed, "file");
            format!("Indexed {counts}{at} in {seconds:.2} s ({parsed} parsed)")
        }
    };
    let Problems { skipped, partial } = Problems::of(&snapshot, &index.notes);
    let problems = [(skipped.len(), "skipped"), (partial.len(), "partly parsed")];
    for (count, what) in problems.into_iter().filter(|&(count, _)| count > 0) {
        line += &format!("; {count} {what}");
    }
    if !(skipped.is_empty() && partial.is_empty()) {
        line += if at.is_empty() {
            " (see `foreword status`)"
        } else {
            " (--json lists them)"
        };
    }
    line
}

pub fn content_hash(snapshot: &Snapshot) -> String {
    format!("xxh3:{:032x}", u128::from_be_bytes(snapshot.checksum()))
}
