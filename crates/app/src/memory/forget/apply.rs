//! Carries out a plan: in the stores, on the team server, and wherever else the text may remain.

use super::outcome::{Counts, Forgotten};
use super::plan::{ForgetPlan, StorePlan};
use crate::home::Home;
use crate::memory::write::promote_or_warn;
use crate::notices::Notices;
use anyhow::{Context, Result, bail};
use foreword_memory::{Entry, Kind, Needle, Outbox};
use std::collections::HashSet;
use std::fs;

impl ForgetPlan<'_> {
    /// Forgets on this machine even if the server cannot be reached, and then reports that as an
    /// error. An interrupted run can be repeated.
    pub fn apply(self, notices: &mut dyn Notices) -> Result<Forgotten> {
        let memory = self.memory;
        if !self.is_empty() {
            self.mute_open_turns()?;
        }
        memory.stores.remove_pages()?;

        // The outboxes stay locked to the end, so that nothing is shipped while it is forgotten.
        let mut outboxes = self.queue_server_deletes()?;
        let outbox_in_use = outboxes
            .iter_mut()
            .find(|outbox| outbox.is_of(&memory.store));
        let server = self.server.as_ref();
        let on_server = server.map(|server| server.apply(outbox_in_use));

        let on_this_machine = self.rewrite_stores(notices)?;
        if let Some(needle) = &self.selection.matching {
            mask_in_logs(&memory.home, needle)?;
        }

        let on_server = on_server.transpose().context(
            "it is forgotten on this machine; what this machine shipped follows at the next sync, \
             and for the rest run this again",
        )?;
        self.check_no_other_team()?;

        Ok(Forgotten {
            on_this_machine,
            on_server: on_server.map(|answer| Counts {
                forgotten: answer.forgotten,
                related: answer.related,
            }),
            was_masked: self.selection.mask,
        })
    }

    /// Stops capture for the rest of each turn that is likely to say the text again: the turn that
    /// asked, and those that said it or were told it.
    fn mute_open_turns(&self) -> Result<()> {
        let mut in_turn = self.memory.sessions.running();
        in_turn.retain(|session| session.is_in_turn());

        for session in &in_turn {
            let has_asked = match self.memory.certain_session_id() {
                Some(asker) => asker == session.id,
                None => in_turn.len() == 1,
            };
            let has_said = self.entries().any(|entry| entry.session == session.id);
            let ids = self.entries().map(|entry| entry.id.as_str());
            if has_asked || has_said || session.was_injected(ids) {
                session.mute()?;
            }
        }
        Ok(())
    }

    /// Records in each team store's outbox what its server must delete, and returns the outboxes.
    fn queue_server_deletes(&self) -> Result<Vec<Outbox<'_>>> {
        let mut of_teams: Vec<_> = self
            .stores
            .iter()
            .filter(|plan| plan.is_of_team())
            .collect();
        // Two runs take the locks in the same order, and so cannot deadlock.
        of_teams.sort_by_key(|plan| plan.store.folder());

        let mut outboxes = Vec::new();
        for StorePlan { store, plan, .. } in of_teams {
            let mut outbox = store.outbox()?;
            outbox.withdraw(plan, &self.selection)?;
            outboxes.push(outbox);
        }
        Ok(outboxes)
    }

    fn rewrite_stores(&self, notices: &mut dyn Notices) -> Result<Counts> {
        // Related entries are found through the chosen ones. They go first, in all stores, so that
        // a second run can find what an interrupted one left.
        for StorePlan { store, plan, .. } in &self.stores {
            if !plan.related.is_empty() {
                store.writer()?.forget_related(plan)?;
            }
        }

        let mut counts = Counts::default();
        for planned in self.stores.iter().filter(|plan| plan.store.exists()) {
            let selection = planned.is_searched.then_some(&self.selection);
            let mut writer = planned.store.writer()?;
            let removed = writer.forget(selection, &self.quotes)?;
            promote_or_warn(&mut writer, notices);

            // The writer plans afresh, and may find related entries that were captured meanwhile.
            let related = planned.plan.related.iter();
            let planned_ids: HashSet<_> = related.map(|entry| &entry.id).collect();
            let found_since = removed
                .related
                .iter()
                .filter(|entry| !planned_ids.contains(&entry.id));
            // A rule is found in the view, which the first step may have discarded.
            let is_rule = |entry: &&Entry| entry.kind == Kind::Rule;
            counts.forgotten += planned.plan.chosen.iter().filter(is_rule).count();
            counts.forgotten += removed
                .chosen
                .iter()
                .filter(|entry| !is_rule(entry))
                .count();
            counts.related += planned.plan.related.len() + found_since.count();
        }
        Ok(counts)
    }

    /// Fails if entries went from a team store other than the one in use. Its server has not been
    /// told, and still has them.
    fn check_no_other_team(&self) -> Result<()> {
        for planned in &self.stores {
            let dataset = &planned.store.dataset;
            let is_in_use = *dataset == self.memory.store.dataset;
            if planned.is_of_team() && !is_in_use && planned.affects_entries() {
                bail!(
                    "it is forgotten on this machine, but stays in the team's dataset {} until \
                     `foreword sync` runs in its project, connected and in remote mode",
                    dataset.name()
                );
            }
        }
        Ok(())
    }
}

fn mask_in_logs(home: &Home, needle: &Needle) -> Result<()> {
    let log = home.hook_log();
    let rotated = log.with_extension("log.old");
    for path in [log, rotated] {
        let bytes = fs::read(&path).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        if needle.is_in(&text) {
            fs::write(&path, &*needle.masked(&text))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}
