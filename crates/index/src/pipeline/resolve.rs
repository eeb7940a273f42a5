//! Resolves the files that a change can reach, and takes the links of the rest from the last run.

use super::extract::ExtractedFile;
use super::run::{PANIC_REASON, Run};
use crate::cache::{CacheFile, FactCache, Pack, build_label};
use crate::hash::{Hash, hash_parts};
use crate::listing::Note;
use crate::progress::Phase;
use foreword_grammars::Manifest;
use foreword_grammars::family::Source;
use foreword_graph::FileId;
use foreword_graph::links::{FileLinks, LocatedImport};
use foreword_resolve::Program;
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A thread takes at most this many files at a time, since their costs differ widely.
const MAX_FILES_PER_TASK: usize = 4;

pub struct Resolution<'a> {
    pub run: &'a Run<'a>,
    /// These two have an entry for each source file.
    pub sources: &'a [Source<'a>],
    pub files: &'a [ExtractedFile<'a>],
    pub manifests: &'a [Manifest<'a>],
    /// Has the facts that the last run's links came from.
    pub cache: &'a FactCache,
}

pub struct Resolved {
    /// For each source file.
    pub links: Vec<FileLinks>,
    /// The links can be reused only under the same label. None if they may not be at all, because
    /// the resolver panicked on a file.
    pub label: Option<Hash>,
    /// How many files were resolved anew.
    pub resolved_count: usize,
    pub problems: Vec<Note>,
}

/// The links of the last run, which saw the same paths, manifests and module tree.
struct LastLinks {
    /// A record for each source file, under the key of the facts that its links came from.
    pack: Pack,
    /// For each source file, whether it has changed in a way that the resolver can observe.
    has_new_shape: Vec<bool>,
}

impl Resolution<'_> {
    pub fn resolve_all(&self) -> Resolved {
        let program = Program::new(self.sources, self.manifests);
        let label = self.label(&program);
        let last = self.last_links(label);

        let total = self.sources.len();
        let started_count = AtomicUsize::new(0);
        let resolved_count = AtomicUsize::new(0);
        // Gives None if the resolver panics.
        let links_of = |index: usize| {
            let started = started_count.fetch_add(1, Relaxed) + 1;
            (self.run.options.progress)(Phase::Resolving, started, total);
            if let Some(links) = last.as_ref().and_then(|last| last.still_valid(index)) {
                return Some(links);
            }
            resolved_count.fetch_add(1, Relaxed);
            catch_unwind(AssertUnwindSafe(|| program.resolve(FileId::at(index)))).ok()
        };
        let outcomes: Vec<_> = (0..total)
            .into_par_iter()
            .with_max_len(MAX_FILES_PER_TASK)
            .map(links_of)
            .collect();

        let mut resolved = Resolved {
            links: Vec::with_capacity(total),
            label: Some(label),
            resolved_count: resolved_count.into_inner(),
            problems: Vec::new(),
        };
        for (path, reason) in program.problems() {
            resolved.problems.push(Note::new(path, reason));
        }
        for (outcome, source) in outcomes.into_iter().zip(self.sources) {
            match outcome {
                Some(links) => resolved.links.push(links),
                None => {
                    resolved.links.push(no_links(source));
                    resolved.problems.push(Note::new(source.path, PANIC_REASON));
                    resolved.label = None;
                }
            }
        }
        resolved
    }

    /// Hashes all that links depend on besides the files that they record as consulted. Links hold
    /// files by their position in the list, so that includes every path.
    fn label(&self, program: &Program) -> Hash {
        let fingerprint = program.fingerprint().to_le_bytes();
        let build = build_label();
        let paths = self.sources.iter().map(|source| source.path.as_bytes());
        hash_parts(paths.chain([&fingerprint[..], &build[..]]))
    }

    fn last_links(&self, label: Hash) -> Option<LastLinks> {
        if self.run.options.force {
            return None;
        }
        let pack = Pack::open(&self.run.last_run_path(CacheFile::Links)).ok()?;
        if pack.label != label || pack.records().len() != self.sources.len() {
            return None;
        }

        let has_new_shape = pack
            .records()
            .par_iter()
            .enumerate()
            .map(|(index, record)| self.has_new_shape(index, record.key))
            .collect();
        Some(LastLinks {
            pack,
            has_new_shape,
        })
    }

    /// Whether a file differs from the facts under `old_key` in more than comments and layout.
    fn has_new_shape(&self, index: usize, old_key: Hash) -> bool {
        if old_key == self.files[index].key() {
            return false;
        }
        let Some(old) = self.cache.get(old_key) else {
            return true;
        };
        let new = self.sources[index].facts;
        old.facts.summary.flags != new.summary.flags || !old.facts.same_shape(&new)
    }
}

impl LastLinks {
    /// A file's links, unless it or a file that was consulted for them has a new shape.
    fn still_valid(&self, index: usize) -> Option<FileLinks> {
        if self.has_new_shape[index] {
            return None;
        }
        let record = &self.pack.records()[index];
        let links = FileLinks::read(self.pack.bytes(record)?)?;
        let mut consulted = links.consulted.iter();
        if consulted.any(|file| self.has_new_shape[file.index()]) {
            return None;
        }
        Some(links)
    }
}

/// Links in which nothing leads anywhere. The snapshot needs an entry for each import all the same.
fn no_links(source: &Source) -> FileLinks {
    FileLinks {
        imports: vec![LocatedImport::default(); source.facts.imports.len()],
        ..FileLinks::default()
    }
}
