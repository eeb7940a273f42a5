//! Tells how a source differs from a snapshot, without parsing or writing anything.

use super::options::Options;
use super::run::Run;
use crate::cache::Inputs;
use crate::content::ContentHash;
use crate::error::Result;
use crate::listing::{ListedFile, Note};
use crate::source::Source;
use foreword_graph::snapshot::Snapshot;
use std::collections::BTreeMap;

/// How the files differ from a snapshot.
#[derive(Debug, Default)]
pub struct Freshness {
    /// Each source file that differs, with `added`, `changed` or `removed` as the reason.
    pub changes: Vec<Note>,
    /// False also if only a manifest differs, or if the cache that would tell is gone.
    pub is_fresh: bool,
    /// As [`Index::notes`](crate::Index::notes).
    pub notes: Vec<Note>,
}

/// Compares the files with `snapshot`. Needs [`start_threads`](crate::start_threads).
pub fn freshness(source: &Source, snapshot: &Snapshot, options: Options) -> Result<Freshness> {
    let run = Run::start(source, options)?;
    let contents = run.hash_files()?;
    let changes = changed_sources(&run.listing.sources, &contents, snapshot);

    let is_fresh = run.last_stamps.as_ref().is_some_and(|stamps| {
        stamps.snapshot == snapshot.checksum()
            && stamps.inputs.hash == Inputs::new(&run.listing, &contents).hash
    });

    let mut notes = run.listing.left_out;
    if let Some(stamps) = run.last_stamps {
        notes.extend(stamps.problems);
    }
    Ok(Freshness {
        changes,
        is_fresh,
        notes,
    })
}

/// `contents` starts with an entry for each of `sources`.
fn changed_sources(
    sources: &[ListedFile],
    contents: &[ContentHash],
    snapshot: &Snapshot,
) -> Vec<Note> {
    let mut indexed: BTreeMap<_, _> = snapshot
        .files()
        .map(|file| (file.path(), file.hash()))
        .collect();

    let mut changes = Vec::new();
    for (file, content) in sources.iter().zip(contents) {
        match indexed.remove(file.path.as_str()) {
            None => changes.push(Note::new(&file.path, "added")),
            Some(old) if old != content.hash => changes.push(Note::new(&file.path, "changed")),
            Some(_) => {}
        }
    }
    for path in indexed.into_keys() {
        changes.push(Note::new(path, "removed"));
    }
    changes.sort();
    changes
}
