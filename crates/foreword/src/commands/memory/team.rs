//! The part that the team server plays in the memory commands.

use super::{NotFound, memories};
use crate::memory::Memory;
use crate::output;
use crate::remote::Remote;
use anyhow::{Context, Result, ensure};
use foreword_memory::{Entry, Filter, Hit, Plan, Selection, one_line};
use foreword_server::{Trouble, api};
use std::collections::HashSet;

impl Memory {
    /// Adds the server's answer to this machine's. See [`Remote::find`].
    pub(super) fn add_teams(
        &self,
        hits: &mut Vec<Hit>,
        query: Option<&str>,
        filter: &Filter,
        limit: usize,
    ) -> Result<()> {
        let Some(remote) = &self.remote else { return Ok(()) };
        let query = query.map(|query| self.redactor().map(|it| it.redact(query))).transpose()?;
        match remote.find(query.as_deref(), filter, limit, None) {
            Ok(theirs) => remote.merge(&self.store, hits, theirs),
            Err(trouble) => {
                output::warning(format_args!("this is from this machine alone: {trouble}"))
            }
        }
        hits.truncate(limit);
        Ok(())
    }

    /// Ships what a command has just stored. It is safe here, so a failure is only a warning.
    pub(super) fn ship_stored(&self, ids: &[&str]) {
        let Some(remote) = &self.remote else { return };
        let ship = || {
            let mut outbox = self.store.outbox()?;
            outbox.renew(ids)?;
            remote.ship(&self.store, &mut outbox)
        };
        if let Err(error) = ship() {
            output::warning(format_args!("it is stored here, and ships later: {error:#}"));
        }
    }
}

/// The server's part of `forget`.
pub struct Forgetting<'a> {
    remote: &'a Remote,
    asked: api::Forget,
    has_any: bool,
    /// Whether the user has seen what goes there.
    is_shown: bool,
}

impl<'a> Forgetting<'a> {
    pub fn new(remote: &'a Remote, selection: &Selection, matching: Option<String>) -> Self {
        let asked = api::Forget {
            ids: selection.ids.clone(),
            matching,
            session: selection.session.clone(),
            tag: selection.tag.clone(),
            all: selection.is_everything(),
            mask: selection.mask,
            ..<_>::default()
        };
        Self { remote, asked, has_any: false, is_shown: false }
    }

    /// Adds to what the user is shown. If that fails, only this machine's part is carried out.
    pub fn add_to(&mut self, plan: &mut Plan) -> Result<()> {
        let asked = api::Forget { dry_run: true, ..self.asked.clone() };
        let there = self.remote.call(|client, dataset| client.forget(dataset, &asked));
        let there = there.inspect_err(|trouble| output::warning(trouble))?;
        self.has_any = there.forgotten > 0;
        self.is_shown = true;
        let known: HashSet<_> =
            plan.chosen.iter().chain(&plan.related).map(|it| it.id.clone()).collect();
        let unlisted = (there.forgotten + there.related).saturating_sub(there.memories.len());
        if unlisted > 0 {
            output::warning(format_args!(
                "{unlisted} more on the team server are not counted below"
            ));
        }
        for (at, memory) in
            there.memories.into_iter().enumerate().filter(|it| !known.contains(&it.1.id))
        {
            if at < there.forgotten { &mut plan.chosen } else { &mut plan.related }
                .push(memory.into());
        }
        Ok(())
    }

    /// The team's dataset, if anything goes there.
    pub fn dataset(&self) -> Option<&str> {
        self.has_any.then(|| self.remote.dataset())
    }

    pub fn carry_out(&self) -> Result<api::Forgotten> {
        ensure!(self.is_shown, "the team server was not asked");
        Ok(self.remote.call(|client, dataset| client.forget(dataset, &self.asked))?)
    }
}

/// For a note that replaces a teammate's, which only the server has.
pub fn remember_there(remote: &Remote, note: Entry) -> Result<Entry> {
    let api::Memory { id, text, tags, anchors, pinned, replaces, expires, .. } = note.into();
    let (id, replaces) = (Some(id), Some(replaces));
    let note =
        api::Remember { id, text, tags, anchors, pinned, replaces, expires, ..<_>::default() };
    match remote.call(|client, dataset| client.remember(dataset, &note)) {
        Err(Trouble::NotFound(cause)) => Err(NotFound(cause).into()),
        answer => Ok(answer?.into()),
    }
}

pub fn share(memory: &Memory, session: Option<String>) -> Result<()> {
    let remote = memory
        .remote
        .as_ref()
        .context("this project is not in remote mode; see `foreword connect`")?;
    let running = memory.session.as_ref().map(|it| it.id.clone());
    let session = session.or(running).context("no session is running in this project; name one")?;
    let mut outbox = memory.store.outbox()?;
    let shared = remote.call(|client, dataset| client.share(dataset, &session))?.shared;
    let name = one_line(&session, 80);
    let is_running = memory.sessions.get(&session).is_running();
    if shared == 0 && !is_running && !memory.store.has_session(&session) {
        return Err(NotFound(format!("you have no private session {name}")).into());
    }
    outbox.orders.shared.insert(session);
    outbox.keep_orders()?;
    remote.ship(&memory.store, &mut outbox)?;
    output::print(&format!("The team can now see the session {name}, and what is added to it."))
}

pub fn export(remote: &Remote) -> Result<()> {
    let mut lines = std::io::BufReader::new(remote.call(|client, dataset| client.export(dataset))?);
    for line in std::io::BufRead::lines(&mut lines) {
        output::print(&line.context("the export broke off; run it again")?)?;
    }
    Ok(())
}

/// `3 memories and 1 derived from or quoting them`.
pub fn with_related(chosen: usize, related: usize) -> String {
    let related = (related > 0).then(|| format!(" and {related} derived from or quoting them"));
    memories(chosen) + &related.unwrap_or_default()
}
