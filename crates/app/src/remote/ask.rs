//! Joins what the server knows to what this machine does.

use super::Remote;
use crate::memory::Memory;
use foreword_agent::Link;
use foreword_memory::{Entry, Filter, Hit, Kind, Store, Time};
use foreword_server::{Client, ClientError, api};
use std::time::Duration;

/// After a request has failed, hooks make none for this long.
const PAUSE: Duration = Duration::from_secs(30);
const COMMAND_WAIT: Duration = Duration::from_secs(10);

impl Memory {
    /// In remote mode, joins the server's answer to `hits`, or gives the reason why there is none.
    /// With a deadline it is for a hook. Without a query, the newest are listed.
    pub fn join_team(
        &self,
        hits: &mut Vec<Hit>,
        query: Option<&str>,
        filter: &Filter,
        limit: usize,
        deadline: Option<Duration>,
    ) -> anyhow::Result<Option<ClientError>> {
        let Some(remote) = &self.remote else {
            return Ok(None);
        };
        let query = query
            .map(|query| self.redactor().map(|it| it.redact(query)))
            .transpose()?;
        let theirs = remote.find(query.as_deref(), filter, limit, deadline);
        Ok(theirs
            .map(|theirs| remote.merge(&self.store, hits, theirs))
            .err())
    }
}

impl Remote {
    fn find(
        &self,
        query: Option<&str>,
        filter: &Filter,
        limit: usize,
        deadline: Option<Duration>,
    ) -> Result<Vec<Hit>, ClientError> {
        let kinds: Vec<_> = filter
            .kinds
            .iter()
            .filter_map(|kind| api::Kind::of(*kind))
            .collect();
        if kinds.is_empty() && !filter.kinds.is_empty() {
            return Ok(Vec::new());
        }
        if deadline.is_some()
            && matches!(self.board.link(), Some((Link::Unreachable, age)) if age < PAUSE)
        {
            return Err(ClientError::Unreachable("it has just failed".into()));
        }
        let (limit, tags) = (Some(limit.min(api::MAX_RESULTS)), filter.tags.clone());
        let list = api::List {
            limit,
            tags,
            kinds,
            pinned: filter.pinned,
            ..<_>::default()
        };
        let recall = query.map(|query| api::Recall {
            query: query[..query.floor_char_boundary(4000)].to_owned(),
            limit,
            tags: list.tags.clone(),
            kinds: list.kinds.clone(),
            as_of: filter.as_of,
            relevant_only: filter.unasked,
            skip_session: filter.own_since.map(|_| filter.session.clone()),
            skip_since: filter.own_since,
            end_user: None,
        });
        let found = self.call(|client, dataset| {
            let name = dataset.to_owned();
            within(
                client,
                deadline.unwrap_or(COMMAND_WAIT),
                move |client| match recall {
                    Some(recall) => client.recall(&name, &recall),
                    None => client.list(&name, &list),
                },
            )
        })?;
        let dataset = self.dataset();
        let hit = |api::Hit {
                       memory,
                       count,
                       score,
                   }| Hit {
            entry: memory.into(),
            dataset: dataset.into(),
            count,
            score,
        };
        Ok(found.results.into_iter().map(hit).collect())
    }

    /// Lets the notes here lapse that a teammate has replaced, forgotten or masked, so that line
    /// maps and an outage do not bring them back. None is deleted: the server may have lost it.
    /// The caller holds the outbox.
    pub fn catch_up(&self, store: &Store) -> anyhow::Result<()> {
        let mut changed = Vec::new();
        for notes in store.shipped_notes()?.chunks(api::MAX_RESULTS) {
            let asked = api::List {
                ids: notes.iter().map(|it| it.id.clone()).collect(),
                ..<_>::default()
            };
            let theirs = self
                .call(|client, dataset| client.list(dataset, &asked))?
                .results;
            for note in notes {
                let there = theirs
                    .iter()
                    .map(|hit| &hit.memory)
                    .find(|it| it.id == note.id);
                let superseded = there.map_or(Some(Time::now()), |it| it.superseded);
                let text = there.map_or(&note.text, |it| &it.text).clone();
                changed.extend(
                    Some(Entry {
                        superseded,
                        text,
                        ..note.clone()
                    })
                    .filter(|it| it != note),
                );
            }
        }
        if !changed.is_empty() {
            let mut writer = store.writer()?;
            writer.revise_notes(&changed)?;
            writer.promote()?;
        }
        Ok(())
    }

    /// The server decides on what was shipped, since a teammate may have replaced or forgotten it.
    /// Calls and fixes are fuller here than there.
    fn merge(&self, store: &Store, own: &mut Vec<Hit>, mut theirs: Vec<Hit>) {
        let is_plain = |hit: &Hit| !matches!(hit.entry.kind, Kind::Tool | Kind::Fix);
        let is_copy = |hit: &Hit| hit.dataset == self.dataset() && is_plain(hit);
        let shipped = store.shipped(own.iter().filter(|it| is_copy(it)).map(|it| &it.entry));
        own.retain(|hit| !is_copy(hit) || !shipped.contains(&hit.entry.id));
        let forgotten = store.orders().forget;
        theirs.retain(|Hit { entry, .. }| {
            let is_same = |it: &Hit| it.entry.id == entry.id || it.entry.text == entry.text;
            !forgotten.contains(&entry.id) && !own.iter().any(is_same)
        });
        own.extend(theirs);
        own.sort_by(|a, b| match a.score.zip(b.score) {
            Some((a, b)) => b.total_cmp(&a),
            None => b.entry.time.cmp(&a.entry.time),
        });
    }
}

/// A client's own timeout holds for each step, and not for looking up a name.
fn within<T: Send + 'static>(
    client: &Client,
    deadline: Duration,
    request: impl FnOnce(Client) -> Result<T, ClientError> + Send + 'static,
) -> Result<T, ClientError> {
    let (client, (sender, answer)) = (client.clone(), std::sync::mpsc::channel());
    let started = std::thread::Builder::new().spawn(move || drop(sender.send(request(client))));
    let late = || ClientError::Unreachable(format!("no answer in {} ms", deadline.as_millis()));
    started
        .ok()
        .and_then(|_| answer.recv_timeout(deadline).ok())
        .ok_or_else(late)?
}
