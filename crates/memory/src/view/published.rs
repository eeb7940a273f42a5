//! The segments that the writer publishes, as files that are replaced by rename.

use super::builder::SegmentBuilder;
use super::segment::Segment;
use super::writer::SegmentWriter;
use crate::disk;
use crate::error::Result;
use crate::journal::JournalFile;
use crate::rules::Rule;
use crate::store::Store;
use foreword_base::Mapped;
use foreword_base::hash::hash;
use foreword_base::sealed::{Sealed, seal};
use rustc_hash::FxHashSet;
use std::fs::File;

const BASE_FILE: &str = "base";
const RECENT_FILE: &str = "recent";
const RULES_FILE: &str = "rules";

#[derive(Default)]
pub struct Published {
    base: Option<Sealed<Mapped>>,
    recent: Option<Sealed<Mapped>>,
    /// They come from all journals together, and so belong to neither of the others.
    rules: Option<Sealed<Mapped>>,
}

impl Published {
    /// It counts as empty if a file is of another version, or is too damaged to open.
    pub fn open(store: &Store) -> Self {
        let folder = store.view_folder();
        let optional = |name| match File::open(folder.join(name)) {
            Ok(file) => map_segment(&file).map(Some),
            Err(_) => Some(None),
        };
        let open_all = || {
            // In this order, a base that is published in between is newer than `recent`.
            let recent = optional(RECENT_FILE)?;
            let base = Some(optional(BASE_FILE)??);
            let rules = optional(RULES_FILE)?;
            Some(Self {
                base,
                recent,
                rules,
            })
        };
        open_all().unwrap_or_default()
    }

    /// The rules alone, which is all that a hook needs before a command.
    pub fn open_rules(store: &Store) -> Self {
        let file = File::open(store.view_folder().join(RULES_FILE)).ok();
        Self {
            rules: file.and_then(|file| map_segment(&file)),
            ..Self::default()
        }
    }

    /// Reads every byte, and counts as empty if any has changed.
    pub fn verified(self) -> Self {
        if self.files().all(Sealed::verify) {
            self
        } else {
            Self::default()
        }
    }

    /// Whether any read so far has met damage.
    pub fn is_damaged(&self) -> bool {
        self.files().any(Sealed::is_damaged)
    }

    /// Removes the files, so that the next promotion writes them again. This needs no lock: at
    /// worst it removes what a writer has just published, which can be made again as well.
    pub fn discard(store: &Store) {
        for name in [BASE_FILE, RECENT_FILE, RULES_FILE] {
            // If they stay, the next promotion finds the damage itself.
            let _ = disk::remove(&store.view_folder().join(name));
        }
    }

    /// Publishes a segment of all journals, which replaces both files.
    pub fn write_base(store: &Store, writer: SegmentWriter) -> Result<()> {
        let folder = store.view_folder();
        writer.publish(&folder.join(BASE_FILE), None)?;
        disk::remove(&folder.join(RECENT_FILE))
    }

    /// Publishes a segment of the journals that have changed since the base with this id.
    pub fn write_recent(store: &Store, writer: SegmentWriter, base_id: u64) -> Result<()> {
        let path = store.view_folder().join(RECENT_FILE);
        writer.publish(&path, Some(base_id))
    }

    pub fn write_rules(store: &Store, rules: &[Rule]) -> Result<()> {
        let path = store.view_folder().join(RULES_FILE);
        if rules.is_empty() {
            return disk::remove(&path);
        }
        let mut builder = SegmentBuilder::default();
        for rule in rules {
            builder.add_rule(rule);
        }
        let sealed = seal(builder.finish(None));
        if disk::read(&path)? == sealed.bytes() {
            return Ok(());
        }
        disk::replace(&path, sealed.bytes())
    }

    pub fn rules(&self) -> Option<Segment<'_>> {
        Segment::read(self.rules.as_ref()?)
    }

    pub fn base_id(&self) -> Option<u64> {
        Some(self.base()?.id())
    }

    /// The newest first. A recent segment counts only with the base that it adds to.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let base = self.base();
        let recent = base.and_then(|base| self.recent().filter(|recent| recent.adds_to(&base)));
        [recent, base].into_iter().flatten()
    }

    /// Whether it has the journal at its present length.
    pub fn holds(&self, journal: &JournalFile) -> bool {
        let name_hash = hash(&journal.name);
        let row = self
            .segments()
            .find_map(|segment| segment.journal(name_hash));
        row.is_some_and(|row| row.length == journal.length)
    }

    pub fn base_holds(&self, journal: &JournalFile) -> bool {
        let row = self
            .base()
            .and_then(|base| base.journal(hash(&journal.name)));
        row.is_some_and(|row| row.length == journal.length)
    }

    /// How many of the journals it lacks, or has at another length.
    pub fn count_changed(&self, journals: &[JournalFile]) -> usize {
        journals
            .iter()
            .filter(|journal| !self.holds(journal))
            .count()
    }

    /// Whether it holds a journal besides these, as it does after one was removed by hand.
    pub fn has_other_than(&self, journals: &[JournalFile]) -> bool {
        let names: FxHashSet<_> = journals.iter().map(|journal| hash(&journal.name)).collect();
        let mut rows = self.segments().flat_map(|segment| segment.journals);
        rows.any(|row| !names.contains(&row.name_hash))
    }

    fn files(&self) -> impl Iterator<Item = &Sealed<Mapped>> {
        self.base.iter().chain(&self.recent).chain(&self.rules)
    }

    fn base(&self) -> Option<Segment<'_>> {
        Segment::read(self.base.as_ref()?)
    }

    fn recent(&self) -> Option<Segment<'_>> {
        Segment::read(self.recent.as_ref()?)
    }
}

/// `None` unless [`Segment::read`] accepts it.
fn map_segment(file: &File) -> Option<Sealed<Mapped>> {
    let sealed = Sealed::open(Mapped::new(file).ok()?)?;
    Segment::read(&sealed)?;
    Some(sealed)
}
