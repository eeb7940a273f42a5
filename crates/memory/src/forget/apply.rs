//! Carries out forgetting, by rewriting journals.

use super::plan::{Criteria, Removal};
use super::quotes::Quotes;
use super::selection::Selection;
use crate::disk;
use crate::entry::Entry;
use crate::error::Result;
use crate::journal::Content;
use crate::writer::Writer;
use foreword_base::files::sync_folder;
use rustc_hash::FxHashSet;

impl Writer<'_> {
    /// The first half of forgetting. Related entries are found only through the chosen ones, so do
    /// this in all stores before [`Self::forget`] in any. An interrupted run can then be repeated.
    pub fn forget_related(&mut self, plan: &Removal) -> Result<()> {
        let mut ids: FxHashSet<_> = plan.related.iter().map(|entry| &entry.id).collect();
        // A chosen fix lasts only as long as the calls that it is derived from.
        for call in plan.chosen.iter().flat_map(|entry| &entry.from) {
            ids.remove(call);
        }

        self.discard_derived()?;
        for journal in &plan.journals_with_related {
            self.rewrite(journal, |content| {
                content.entries.retain(|entry| !ids.contains(&entry.id))
            })?;
        }
        Ok(())
    }

    /// Plans afresh, so that it also takes what was captured meanwhile, and returns what went.
    /// Promote afterwards.
    pub fn forget(&mut self, selection: Option<&Selection>, quotes: &Quotes) -> Result<Removal> {
        let plan = self.store.plan(selection, quotes)?;
        let criteria = Criteria { selection, quotes };
        if criteria.is_everything() {
            self.remove_all()?;
            return Ok(plan);
        }

        if !plan.is_empty() {
            self.discard_derived()?;
        }
        let planned_ids: FxHashSet<_> = plan.entries().map(|entry| entry.id.as_str()).collect();
        for journal in &plan.journals {
            self.rewrite(journal, |content| {
                forget_in(content, journal, &criteria, &planned_ids)
            })?;
        }
        Ok(plan)
    }

    fn remove_all(&mut self) -> Result<()> {
        self.discard_derived()?;
        let _lock = self.store.lock_appending()?;
        disk::remove(&self.store.vectors_path())?;
        disk::remove(&self.store.journal_folder())?;
        sync_folder(self.store.folder());
        Ok(())
    }
}

/// Applies the criteria again, since a session's journal may have grown after the plan was made.
fn forget_in(
    content: &mut Content,
    journal: &str,
    criteria: &Criteria,
    planned_ids: &FxHashSet<&str>,
) {
    content
        .damaged
        .retain(|line| !criteria.takes_damaged_line(line));

    let is_target = |entry: &Entry| planned_ids.contains(&*entry.id) || criteria.is_chosen(entry);
    let Some(needle) = criteria.selection.and_then(Selection::needle_to_mask) else {
        content
            .entries
            .retain(|entry| !is_target(entry) && !criteria.is_related(entry, journal));
        return;
    };
    for entry in &mut content.entries {
        if is_target(entry)
            && let Some(masked) = needle.mask(entry)
        {
            *entry = masked;
        }
    }
}
