//! The part that the team server plays in the memory commands.

use anyhow::{Context, Result};
use foreword_app::NotFound;
use foreword_app::memory::Memory;
use foreword_app::output;
use foreword_app::remote::Remote;
use foreword_memory::{Entry, Filter, Hit, one_line};
use foreword_server::{ClientError, api};

pub(super) trait WithTeam {
    fn add_teams(
        &self,
        hits: &mut Vec<Hit>,
        query: Option<&str>,
        filter: &Filter,
        limit: usize,
    ) -> Result<()>;
    fn ship_stored(&self, ids: &[&str]);
}

impl WithTeam for Memory {
    /// Adds the server's answer to this machine's. See [`Memory::join_team`].
    fn add_teams(
        &self,
        hits: &mut Vec<Hit>,
        query: Option<&str>,
        filter: &Filter,
        limit: usize,
    ) -> Result<()> {
        if let Some(trouble) = self.join_team(hits, query, filter, limit, None)? {
            output::warning(format_args!("this is from this machine alone: {trouble}"));
        }
        hits.truncate(limit);
        Ok(())
    }

    /// Ships what a command has just stored. It is safe here, so a failure is only a warning.
    fn ship_stored(&self, ids: &[&str]) {
        let Some(remote) = &self.remote else { return };
        let ship = || {
            let mut outbox = self.store.outbox()?;
            outbox.renew(ids)?;
            remote.ship(&self.store, &mut outbox)
        };
        if let Err(error) = ship() {
            output::warning(format_args!(
                "it is stored here, and ships later: {error:#}"
            ));
        }
    }
}

/// For a note that replaces a teammate's, which only the server has, and for one that is said again
/// after a teammate may have replaced it.
pub fn remember_there(remote: &Remote, note: Entry) -> Result<Entry> {
    let api::Memory {
        id,
        text,
        tags,
        anchors,
        pinned,
        replaces,
        expires,
        ..
    } = note.into();
    let (id, replaces) = (Some(id), Some(replaces));
    let note = api::Remember {
        id,
        text,
        tags,
        anchors,
        pinned,
        replaces,
        expires,
        ..<_>::default()
    };
    match remote.call(|client, dataset| client.remember(dataset, &note)) {
        Err(ClientError::NotFound(cause)) => Err(NotFound(cause).into()),
        answer => Ok(answer?.into()),
    }
}

pub fn share(memory: &Memory, session: Option<String>) -> Result<()> {
    let remote = memory
        .remote
        .as_ref()
        .context("this project is not in remote mode; see `foreword connect`")?;
    // A guess must not decide what is published.
    let running = memory
        .session
        .as_ref()
        .filter(|_| memory.is_session_certain)
        .map(|it| it.id.clone());
    let session = session
        .or(running)
        .context("name the session; `foreword memory list --json` shows each turn's")?;
    let mut outbox = memory.store.outbox()?;
    // What was forgotten here must be gone there before the team sees the rest.
    remote.ship(&memory.store, &mut outbox)?;
    let shared = remote
        .call(|client, dataset| client.share(dataset, &session))?
        .shared;
    let name = one_line(&session, 80);
    let is_running = memory.sessions.get(&session).is_running();
    if shared == 0 && !is_running && !memory.store.has_session(&session) {
        return Err(NotFound(format!("you have no private session {name}")).into());
    }
    outbox.orders.shared.insert(session);
    outbox.keep_orders()?;
    output::print(&format!(
        "The team can now see the session {name}, and what this machine adds to it."
    ))
}

pub fn export(remote: &Remote) -> Result<()> {
    let mut lines = std::io::BufReader::new(remote.call(|client, dataset| client.export(dataset))?);
    for line in std::io::BufRead::lines(&mut lines) {
        output::print(&line.context("the export broke off; run it again")?)?;
    }
    Ok(())
}
