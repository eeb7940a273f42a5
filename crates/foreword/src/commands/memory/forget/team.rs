//! The team server's part of `forget`.

use super::Reach;
use anyhow::{Result, bail};
use foreword_app::memory::Memory;
use foreword_app::output;
use foreword_app::remote::Remote;
use foreword_memory::{Dataset, Entry, Outbox, Plan, Quotes, Selection, Store};
use foreword_server::{ClientError, api};
use std::collections::HashSet;

pub struct Team<'a> {
    remote: &'a Remote,
    asked: api::Forget,
    /// What would go there. Nothing goes that the user has not been shown.
    pub preview: Result<Plan, ClientError>,
}

impl<'a> Team<'a> {
    /// Adds to `quotes` what only the server has, so that what quotes it here goes too.
    pub fn ask(
        remote: &'a Remote,
        selection: &Selection,
        matching: Option<String>,
        quotes: &mut Quotes,
    ) -> Self {
        let asked = api::Forget {
            ids: selection.ids.clone(),
            matching,
            session: selection.session.clone(),
            tag: selection.tag.clone(),
            all: selection.is_everything(),
            mask: selection.mask,
            ..<_>::default()
        };
        let dry_run = api::Forget {
            dry_run: true,
            ..asked.clone()
        };
        let preview = remote
            .call(|client, dataset| client.forget(dataset, &dry_run))
            .map(|there| {
                if let more @ 1.. =
                    (there.forgotten + there.related).saturating_sub(there.memories.len())
                {
                    output::warning(format_args!(
                        "{more} more on the team server are not counted below"
                    ));
                }
                let (mut plan, mut entries) =
                    (Plan::default(), there.memories.into_iter().map(Entry::from));
                plan.chosen.extend(entries.by_ref().take(there.forgotten));
                plan.related.extend(entries);
                plan.chosen
                    .iter()
                    .filter(|_| !asked.mask && !asked.all)
                    .for_each(|it| quotes.add(it));
                plan
            });
        Self {
            remote,
            asked,
            preview: preview.inspect_err(|trouble| output::warning(trouble)),
        }
    }

    /// The team's dataset, if anything goes there.
    pub fn add_to(&self, plan: &mut Plan) -> Option<&str> {
        let there = self
            .preview
            .as_ref()
            .ok()
            .filter(|it| !it.chosen.is_empty())?;
        let known: HashSet<_> = plan
            .chosen
            .iter()
            .chain(&plan.related)
            .map(|it| it.id.clone())
            .collect();
        let is_new = |it: &&Entry| !known.contains(&it.id);
        plan.chosen
            .extend(there.chosen.iter().filter(is_new).cloned());
        plan.related
            .extend(there.related.iter().filter(is_new).cloned());
        Some(self.remote.dataset())
    }

    /// The server chooses among what it has, and then follows what was chosen here, which may be
    /// more: it lacks the output that a text was found in, or the note that an answer quotes.
    pub fn carry_out(&self, memory: &Memory, outboxes: &mut [Outbox]) -> Result<api::Forgotten> {
        if self.preview.is_err() {
            bail!("the team server was not asked");
        }
        let gone = self
            .remote
            .call(|client, dataset| client.forget(dataset, &self.asked))?;
        for outbox in outboxes.iter_mut().filter(|it| it.is_of(&memory.store)) {
            self.remote.ship_orders(outbox)?;
        }
        Ok(gone)
    }
}

/// Fails if something was forgotten or masked that a server has, and that server was not told.
pub fn check_told(memory: &Memory, reach: &Reach) -> Result<()> {
    let is_untold = |(store, _, plan): &&(Store, bool, Plan)| {
        matches!(store.dataset, Dataset::Team { .. })
            && store.dataset != memory.store.dataset
            && plan.chosen.len() + plan.related.len() > 0
    };
    match reach.iter().find(is_untold) {
        Some((store, ..)) => bail!(
            "it is forgotten on this machine, but stays in the team's dataset {} until `foreword \
             sync` runs in its project, connected and in remote mode",
            store.dataset.name()
        ),
        None => Ok(()),
    }
}

/// Leaves orders for the servers. Nothing is shipped while the outboxes are held.
pub fn withdraw(reach: &Reach, is_masked: bool) -> Result<Vec<Outbox<'_>>> {
    let mut shipping: Vec<_> = reach
        .iter()
        .filter(|it| matches!(it.0.dataset, Dataset::Team { .. }))
        .collect();
    // Two runs take the locks in the same order.
    shipping.sort_by_key(|it| it.0.folder());
    let mut outboxes = Vec::new();
    for (store, _, plan) in shipping {
        let mut outbox = store.outbox()?;
        outbox.withdraw(plan, is_masked)?;
        outboxes.push(outbox);
    }
    Ok(outboxes)
}
