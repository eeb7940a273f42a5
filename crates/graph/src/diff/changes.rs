//! The changes between two snapshots, and how to find a thing of the old one in the new one.

use super::files::FileChange;
use super::pairing::Unpaired;
use super::symbols::{SymbolChanges, definitions};
use crate::snapshot::{File, Snapshot};
use rustc_hash::FxHashMap;

/// The files and symbols that differ between two snapshots.
pub struct Changes<'a> {
    pub(crate) old: &'a Snapshot<'a>,
    pub(crate) new: &'a Snapshot<'a>,
    pub(crate) files: Vec<FileChange<'a>>,
    pub(crate) symbols: SymbolChanges<'a>,
    /// The new path of each file that has moved, by its old path.
    new_paths: FxHashMap<&'a str, &'a str>,
}

/// Two snapshots cannot be compared, because their content versions differ.
#[derive(Debug, thiserror::Error)]
#[error(
    "the snapshots were made by different extractor versions ({old} and {new}), so they would \
     differ where the code does not; index both with the same foreword"
)]
pub struct Incomparable {
    old: u32,
    new: u32,
}

impl<'a> Changes<'a> {
    pub fn between(old: &'a Snapshot<'a>, new: &'a Snapshot<'a>) -> Result<Self, Incomparable> {
        if old.content_version() != new.content_version() {
            return Err(Incomparable {
                old: old.content_version(),
                new: new.content_version(),
            });
        }

        let files = FileChange::all_between(old, new);
        let symbols = SymbolChanges::in_files(&files);
        let mut changes = Self {
            old,
            new,
            files,
            symbols,
            new_paths: FxHashMap::default(),
        };
        changes.find_files_moved_whole();
        changes.find_files_moved_with_edits();
        Ok(changes)
    }

    /// A removed file has moved to an added one with the same content.
    fn find_files_moved_whole(&mut self) {
        let mut unpaired = Unpaired::default();
        for &change in &self.files {
            match change {
                FileChange::Added(file) => unpaired.added.push(file),
                FileChange::Removed(file) => unpaired.removed.push(file),
                FileChange::Edited { .. } => {}
            }
        }
        for pair in unpaired.take_pairs(|file| Some(file.hash())) {
            self.new_paths.insert(pair.old.path(), pair.new.path());
        }
    }

    /// A removed file has moved to an added one that has most of its definitions.
    fn find_files_moved_with_edits(&mut self) {
        let mut moved_counts = FxHashMap::<_, usize>::default();
        for pair in &self.symbols.moved {
            let paths = (pair.old.file().path(), pair.new.file().path());
            *moved_counts.entry(paths).or_default() += 1;
        }

        for ((from, to), moved) in moved_counts {
            if self.new.file_at(from).is_some() || self.old.file_at(to).is_some() {
                continue;
            }
            let defined = self
                .old
                .file_at(from)
                .map_or(0, |file| definitions(file).len());
            if 2 * moved > defined {
                self.new_paths.entry(from).or_insert(to);
            }
        }
    }

    /// The path in the new snapshot of a file of the old one. Any other text stays as it is.
    pub(crate) fn new_path(&self, path: &'a str) -> &'a str {
        self.new_paths.get(path).copied().unwrap_or(path)
    }

    /// Whether the file at `path` is skipped in the new snapshot, or is parsed only in part there
    /// and was not before. What seems to be gone from such a file may still be in it.
    pub(crate) fn is_obscured(&self, path: &str) -> bool {
        let Some(new) = self.new.file_at(path) else {
            return false;
        };
        let has_problem = |file: File| file.problem().is_some();
        new.is_skipped() || (has_problem(new) && !self.old.file_at(path).is_some_and(has_problem))
    }
}
