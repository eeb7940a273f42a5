//! Carries out forgetting, by rewriting journals.

use super::plan::{Criteria, Removal};
use super::quotes::Quotes;
use super::selection::Selection;
use crate::entry::Entry;
use crate::error::Result;
use crate::journal::Content;
use crate::vector_file::drop_vectors;
use crate::writer::Writer;
use foreword_base::hash::hash;
use rustc_hash::FxHashSet;

impl Writer<'_> {
    /// The first half of forgetting. Related entries are found only through the chosen ones, so do
    /// this in all stores before [`Self::forget`] in any. An interrupted run can then be repeated.
    pub fn forget_related(&mut self, plan: &Removal) -> Result<()> {
        let mut ids: FxHashSet<_> = plan.related.iter().map(|entry| &entry.id).collect();
        // A chosen fix or episode lasts only as long as the entries that it is derived from.
        for source in plan.chosen.iter().flat_map(|entry| &entry.from) {
            ids.remove(source);
        }

        self.store.dismiss_rules(&plan.chosen)?;
        self.store.close_transcripts_of(plan.entries())?;
        self.discard_derived()?;
        self.drop_vectors_of(plan)?;
        for journal in &plan.journals_with_related {
            self.rewrite_journal(journal, |content| {
                content.entries.retain(|entry| !ids.contains(&entry.id));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Plans afresh, so that it also takes what was captured meanwhile, and returns what went.
    /// Promote afterwards.
    pub fn forget(&mut self, selection: Option<&Selection>, quotes: &Quotes) -> Result<Removal> {
        let plan = self.store.plan(selection, quotes)?;
        let criteria = Criteria::new(selection, quotes);
        self.store.dismiss_rules(&plan.chosen)?;
        self.store.close_transcripts_of(plan.entries())?;
        if criteria.is_everything() {
            self.remove_all()?;
            return Ok(plan);
        }

        if !plan.is_empty() {
            self.discard_derived()?;
            self.drop_vectors_of(&plan)?;
        }
        let planned_ids: FxHashSet<_> = plan.entries().map(|entry| entry.id.as_str()).collect();
        for journal in &plan.journals {
            self.rewrite_journal(journal, |content| {
                forget_in(content, journal, &criteria, &planned_ids);
                Ok(())
            })?;
        }
        Ok(plan)
    }

    /// Once for all journals, since each time reads the vectors of the whole store.
    fn drop_vectors_of(&self, plan: &Removal) -> Result<()> {
        let ids = plan.entries().map(|entry| &entry.id);
        let id_hashes = ids.chain(&plan.outdated_ids).map(|id| hash(id)).collect();
        drop_vectors(&self.store.vectors_path(), &id_hashes)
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
