//! Forgets episodes and rules, which no journal holds. They are chosen only by their ids. Any other
//! selection reaches them through the entries that they are made of.

use super::selection::Selection;
use crate::derive::agent_call::AgentCall;
use crate::derive::derive;
use crate::disk;
use crate::entry::{Entry, Kind};
use crate::episode::{Detail, Episode};
use crate::error::Result;
use crate::rules::{Observation, RuleKind, rule_id};
use crate::store::Store;
use crate::view::View;

/// Each has all of its entries as its sources.
pub fn chosen_episodes(entries: &[Entry], selection: &Selection) -> Vec<Entry> {
    if selection.ids.is_empty() || selection.mask {
        return Vec::new();
    }
    let actions: Vec<_> = entries.iter().filter_map(AgentCall::of).collect();
    let episodes = Episode::split(entries, &actions);
    let named = episodes
        .iter()
        .filter(|episode| selection.ids.contains(&episode.id()));
    let summaries = named.map(|episode| Entry {
        from: episode.entries().map(|entry| entry.id.clone()).collect(),
        ..episode.summary(Detail::Usual)
    });
    summaries
        .filter(|summary| selection.chooses(summary))
        .collect()
}

impl Store {
    /// A correction has the prompts that say it as its sources. The runs that show another rule
    /// stay, and it is [dismissed](Self::dismiss_rules) instead.
    pub(super) fn chosen_rules(&self, selection: &Selection) -> Result<Vec<Entry>> {
        if selection.ids.is_empty() || selection.mask {
            return Ok(Vec::new());
        }
        let mut rules = View::of_rules([self]).entries_by_id_hash(|_| true);
        rules.retain(|rule| selection.chooses(rule));
        if !rules.iter().any(is_correction) {
            return Ok(rules);
        }

        for file in self.journals()? {
            let (_, observations) = derive(&file.name, self.entries(&file.name)?);
            for (subject, observed) in observations {
                let id = rule_id(&subject, RuleKind::Correction);
                for rule in rules.iter_mut().filter(|rule| rule.id == id) {
                    rule.from
                        .extend(observed.iter().filter_map(|observation| match observation {
                            Observation::Said { evidence, .. } => Some(evidence.id.clone()),
                            _ => None,
                        }));
                }
            }
        }
        Ok(rules)
    }

    /// Keeps the rules about commands among `entries` from being published again. The caller holds
    /// the store's lock.
    pub(super) fn dismiss_rules(&self, entries: &[Entry]) -> Result<()> {
        let rules = entries
            .iter()
            .filter(|entry| entry.kind == Kind::Rule && !is_correction(entry));
        let lines: String = rules.map(|rule| format!("{}\n", rule.id)).collect();
        if !lines.is_empty() {
            disk::append(&self.dismissed_path(), lines.as_bytes())?;
        }
        Ok(())
    }
}

fn is_correction(rule: &Entry) -> bool {
    RuleKind::of(rule) == Some(RuleKind::Correction)
}
