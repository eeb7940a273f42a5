//! Finds what forgetting would remove from a store. It changes nothing.

use super::quotes::Quotes;
use super::selection::{Chooser, Selection};
use super::summaries::chosen_episodes;
use crate::derive::with_fixes;
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::journal;
use crate::store::Store;
use std::collections::BTreeSet;

/// What forgetting would do in one store.
#[derive(Default)]
pub struct Removal {
    pub chosen: Vec<Entry>,
    /// Their repeats, the fixes derived from them, and what quotes them.
    pub related: Vec<Entry>,
    /// The entries of which an earlier version is chosen.
    pub(super) outdated_ids: Vec<String>,
    /// The journals that must be rewritten.
    pub(super) journals: BTreeSet<String>,
    /// Those of them that hold related entries.
    pub(super) journals_with_related: Vec<String>,
}

impl Removal {
    pub fn is_empty(&self) -> bool {
        self.journals.is_empty() && self.chosen.is_empty()
    }

    /// The chosen entries, and then the related ones.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.chosen.iter().chain(&self.related)
    }

    pub(crate) fn rewrites(&self, journal: &str) -> bool {
        self.journals.contains(journal)
    }
}

impl Store {
    /// Adds what `selection` chooses here to `quotes`, and says whether there is any. A note of
    /// one dataset may be quoted in another, so do this for all of them before planning for any.
    pub fn choose(&self, selection: &Selection, quotes: &mut Quotes) -> Result<bool> {
        let journals = self.journals()?;
        // Masked entries stay, and so does what quotes them.
        if selection.mask {
            return Ok(false);
        }

        let chooser = selection.chooser();
        let mut has_any = false;
        for rule in self.chosen_rules(selection)? {
            has_any = true;
            quotes.add_sources(&rule);
        }
        for file in journals {
            let entries = self.entries(&file.name)?;
            for episode in chosen_episodes(&entries, selection) {
                has_any = true;
                quotes.add_sources(&episode);
                let turns = entries
                    .iter()
                    .filter(|entry| episode.from.contains(&entry.id));
                turns.for_each(|turn| quotes.add(turn));
            }
            for entry in with_fixes(entries) {
                if !chooser.chooses(&entry) {
                    continue;
                }
                has_any = true;
                quotes.add(&entry);
                // Only in an import is a note with a session a line of some conversation.
                if entry.kind == Kind::Note && !journal::is_import(&file.name) {
                    quotes.add_short_note(&entry);
                } else if !selection.ids.is_empty() {
                    quotes.add_short_turn(&entry);
                }
                // Repeats are shown as one entry under one id, except those that were imported.
                if !selection.ids.is_empty() && !journal::is_import(&file.name) {
                    quotes.add_repeats(&entry);
                }
                // A fix would be derived again from the failure and the pass, which come last.
                for id in entry.from.iter().rev().take(2) {
                    quotes.add_id(id);
                }
            }
        }
        Ok(has_any)
    }

    /// Without a selection, it finds only what quotes the entries chosen elsewhere.
    pub fn plan(&self, selection: Option<&Selection>, quotes: &Quotes) -> Result<Removal> {
        let criteria = Criteria::new(selection, quotes);
        let mut plan = Removal::default();
        if let Some(selection) = selection {
            plan.chosen = self.chosen_rules(selection)?;
        }
        for file in self.journals()? {
            let content = self.read(&file.name)?;
            let mut outdated = content.outdated;
            outdated.retain(|entry| criteria.is_chosen(entry));
            let mut needs_rewrite = criteria.is_everything()
                || !outdated.is_empty()
                || content
                    .damaged
                    .iter()
                    .any(|line| criteria.takes_damaged_line(line));
            plan.outdated_ids
                .extend(outdated.into_iter().map(|entry| entry.id));

            let mut has_related = false;
            if let Some(selection) = selection {
                plan.chosen
                    .extend(chosen_episodes(&content.entries, selection));
            }
            for entry in with_fixes(content.entries) {
                if criteria.is_chosen(&entry) {
                    plan.chosen.push(entry);
                    needs_rewrite = true;
                } else if criteria.is_related(&entry, &file.name) {
                    plan.related.push(entry);
                    has_related = true;
                }
            }

            if has_related {
                plan.journals_with_related.push(file.name.clone());
            }
            if needs_rewrite || has_related {
                plan.journals.insert(file.name);
            }
        }
        Ok(plan)
    }
}

/// Decides which entries and lines of one store go.
pub(super) struct Criteria<'a> {
    /// `None` in a store that is searched only for quotes.
    pub selection: Option<&'a Selection>,
    chooser: Option<Chooser<'a>>,
    quotes: &'a Quotes,
}

impl<'a> Criteria<'a> {
    pub fn new(selection: Option<&'a Selection>, quotes: &'a Quotes) -> Self {
        Self {
            selection,
            chooser: selection.map(Selection::chooser),
            quotes,
        }
    }

    pub fn is_everything(&self) -> bool {
        self.selection.is_some_and(Selection::is_everything)
    }

    pub fn is_chosen(&self, entry: &Entry) -> bool {
        let chooser = self.chooser.as_ref();
        chooser.is_some_and(|chooser| chooser.chooses(entry))
    }

    pub fn is_related(&self, entry: &Entry, journal: &str) -> bool {
        // Each imported line is a record of its own, even if it repeats another.
        let is_imported_note = journal::is_import(journal) && entry.kind == Kind::Note;
        if entry.kind.is_marker() || is_imported_note {
            return false;
        }
        let is_captured = matches!(entry.kind, Kind::Tool | Kind::Prompt | Kind::Answer);
        let is_source_of_chosen =
            self.selection.is_some() && is_captured && self.quotes.has_id(&entry.id);
        is_source_of_chosen || self.quotes.matches(entry)
    }

    /// Whether a line that cannot be read may hold part of what goes.
    pub fn takes_damaged_line(&self, line: &[u8]) -> bool {
        let text = String::from_utf8_lossy(line).replace("\\n", " ");
        if let Some(selection) = self.selection {
            let matches = selection
                .matching
                .as_ref()
                .is_some_and(|needle| needle.is_in(&text));
            // A truncated line may end in the middle of a match.
            if matches || journal::is_truncated(line) {
                return true;
            }
        }
        // Of all kinds, an answer is the most readily taken for a quote.
        self.quotes.matches(&Entry {
            kind: Kind::Answer,
            text,
            ..Entry::default()
        })
    }
}
