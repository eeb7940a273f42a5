//! The store that several copies of the server can share.

mod connect;
mod shelf;
mod vectors;
mod write;

use super::{Backend, Decide, Shelf};
use crate::Key;
use crate::api::{Revision, Snapshot};
use crate::failure::Result;
use foreword_memory::{Entry, Filter, Hit, Kind, Model, Near, Postings, recall_outside};
use postgres::IsolationLevel;
use postgres::types::ToSql;
use shelf::{Head, Reader, parse, placed, print};
use std::cell::RefCell;
use std::collections::HashSet;
use write::Writer;

const PAGE: i64 = 2000;

pub struct Postgres {
    pool: connect::Pool,
}

impl Postgres {
    pub fn open(url: &str) -> Result<Self> {
        let pool = connect::pool(url)?;
        let mut client = pool.get()?;
        connect::migrate(&mut client, connect::CORE)?;
        let sql = "SELECT dataset, owner FROM foreword.shelves WHERE index_version <> $1";
        for row in client.query(sql, &[&Postings::VERSION])? {
            let shelf = Shelf {
                dataset: row.get(0),
                owner: row.get(1),
            };
            Writer::open(&mut client, &shelf)?.commit()?;
        }
        Ok(Self { pool })
    }

    fn head(&self, shelf: &Shelf) -> Result<Option<Head>> {
        Head::read(&mut *self.pool.get()?, shelf, "")
    }

    /// The last entries that pass, the last first. `chosen` is a condition on `$1`. `by_time` goes by
    /// their time and leaves out repeats; otherwise they are in the order of their arrival.
    fn last(
        &self,
        chosen: &str,
        value: &(dyn ToSql + Sync),
        by_time: bool,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Entry>> {
        let (after, order) = match by_time {
            true => ("(time, place) < ($7, $2)", "time DESC, place DESC"),
            false => ("place < $2 AND $7::bigint IS NOT NULL", "place DESC"),
        };
        let sql = format!(
            "SELECT place, entry, time FROM foreword.memories WHERE {chosen} AND {after} \
             AND (pinned OR NOT $3) AND (kind = ANY($4) OR cardinality($4) = 0 AND kind <> 'term') \
             AND (cardinality($5::text[]) = 0 OR entry::jsonb -> 'tags' ?& $5) \
             ORDER BY {order} LIMIT $6"
        );
        let kinds: Vec<_> = filter.kinds.iter().map(Kind::to_string).collect();
        let (mut entries, mut seen, mut client) = (Vec::new(), HashSet::new(), self.pool.get()?);
        let (mut end, mut page) = (Some((i32::MAX, i64::MAX)), limit.clamp(20, 200) as i64);
        while let Some((place, time)) = end.filter(|_| entries.len() < limit) {
            let values: [&(dyn ToSql + Sync); _] = [
                value,
                &place,
                &filter.pinned,
                &kinds,
                &filter.tags,
                &page,
                &time,
            ];
            let rows = client.query(&sql, &values)?;
            end = rows
                .get(page as usize - 1)
                .map(|row| (row.get(0), row.get(2)));
            let found = placed(rows)?
                .into_iter()
                .map(|it| it.1)
                .filter(|it| filter.admits(it));
            entries.extend(
                found.filter(|it| {
                    !by_time || it.is_of_transcript() || seen.insert(it.fingerprint())
                }),
            );
            page = 200;
        }
        entries.truncate(limit);
        Ok(entries)
    }
}

impl Backend for Postgres {
    fn check(&self) -> Result<()> {
        Ok(self.pool.get().map(drop)?)
    }

    fn key(&self, hash: &str) -> Result<Option<Key>> {
        let sql = "SELECT record FROM foreword.keys WHERE hash = $1";
        self.pool
            .get()?
            .query_opt(sql, &[&hash])?
            .map(|row| parse(row.get(0)))
            .transpose()
    }

    fn keys(&self) -> Result<Vec<Key>> {
        let rows = self
            .pool
            .get()?
            .query("SELECT record FROM foreword.keys", &[])?;
        rows.iter().map(|row| parse(row.get(0))).collect()
    }

    fn put_key(&self, key: &Key) -> Result<()> {
        let sql = "INSERT INTO foreword.keys VALUES ($1, $2) ON CONFLICT (hash) DO UPDATE SET record = $2";
        self.pool.get()?.execute(sql, &[&key.hash, &print(key)])?;
        Ok(())
    }

    fn datasets(&self) -> Result<Vec<String>> {
        let sql =
            "SELECT dataset FROM foreword.shelves UNION SELECT dataset FROM foreword.snapshots";
        Ok(self
            .pool
            .get()?
            .query(sql, &[])?
            .iter()
            .map(|row| row.get(0))
            .collect())
    }

    fn count(&self, shelf: &Shelf) -> Result<u64> {
        Ok(self
            .head(shelf)?
            .map_or(0, |head| head.memories.cast_unsigned()))
    }

    fn get(&self, shelf: &Shelf, ids: &[&str]) -> Result<Vec<Entry>> {
        let Some(head) = self.head(shelf)? else {
            return Ok(Vec::new());
        };
        Ok(head
            .with_ids(&mut *self.pool.get()?, ids)?
            .into_iter()
            .map(|it| it.1)
            .collect())
    }

    fn write(&self, shelf: &Shelf, ids: &[&str], decide: Decide) -> Result<()> {
        let mut client = self.pool.get()?;
        let mut writer = Writer::open(&mut client, shelf)?;
        let mut old = writer.head.with_ids(&mut writer.transaction, ids)?;
        let entries = decide(old.iter().map(|it| it.1.clone()).collect())?;
        let known: HashSet<_> = old.iter().map(|it| it.1.id.clone()).collect();
        let (changed, new): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|it| known.contains(&it.id));
        old.retain(|(_, entry)| changed.iter().any(|it| it.id == entry.id));
        writer.replace(&old, &changed)?;
        writer.add(&new)?;
        writer.commit()
    }

    fn erase(&self, shelf: &Shelf, ids: &[&str], instead: &[Entry]) -> Result<()> {
        let mut client = self.pool.get()?;
        let mut writer = Writer::open(&mut client, shelf)?;
        for ids in ids.chunks(10 * PAGE as usize) {
            let old = writer.head.with_ids(&mut writer.transaction, ids)?;
            writer.replace(&old, instead)?;
        }
        writer.commit()
    }

    fn scan(&self, shelf: &Shelf, visit: &mut dyn FnMut(Entry) -> bool) -> Result<()> {
        let (Some(head), mut next) = (self.head(shelf)?, 0) else {
            return Ok(());
        };
        loop {
            // No connection is held while a slow client reads.
            let page = head.page(&mut *self.pool.get()?, next, PAGE)?;
            let Some((last, _)) = page.last() else {
                return Ok(());
            };
            next = last.cast_signed() + 1;
            if !page.into_iter().all(|(_, entry)| visit(entry)) {
                return Ok(());
            }
        }
    }

    fn session(
        &self,
        shelf: &Shelf,
        id: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Entry>> {
        let Some(head) = self.head(shelf)? else {
            return Ok(Vec::new());
        };
        let mut entries = self.last(
            "thread = $1",
            &head.thread(id, Kind::Prompt),
            false,
            filter,
            limit,
        )?;
        entries.reverse();
        Ok(entries)
    }

    fn newest(&self, shelf: &Shelf, filter: &Filter, limit: usize) -> Result<Vec<Entry>> {
        let Some(head) = self.head(shelf)? else {
            return Ok(Vec::new());
        };
        self.last("shelf = $1", &head.id, true, filter, limit)
    }

    fn recall(
        &self,
        shelves: &[Shelf],
        text: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let mut client = self.pool.get()?;
        // A merge between two statements would otherwise take segments away.
        let start = client
            .build_transaction()
            .isolation_level(IsolationLevel::RepeatableRead);
        let transaction = RefCell::new(start.read_only(true).start()?);
        let readers = shelves
            .iter()
            .filter_map(|it| Reader::open(&transaction, it).transpose());
        recall_outside(
            &mut readers.collect::<Result<Vec<_>>>()?,
            text,
            filter,
            limit,
        )
    }

    fn tidy(&self) -> Result<()> {
        Ok(())
    }

    fn prepare_vectors(&self, model: &dyn Model) -> Result<()> {
        self.make_vector_index(model)
    }

    fn embed(&self, shelf: &Shelf, entries: &[Entry], model: &dyn Model) -> Result<()> {
        self.head(shelf)?
            .map_or(Ok(()), |head| self.add_vectors(head.id, entries, model))
    }

    fn embed_missing(&self, model: &dyn Model, goes_on: &dyn Fn() -> bool) -> Result<()> {
        self.add_missing_vectors(model, goes_on)
    }

    fn nearest(&self, shelf: &Shelf, model: &dyn Model, vector: &[f32]) -> Result<Near> {
        self.near(shelf, model, vector)
    }

    fn put_snapshot(&self, dataset: &str, about: &Snapshot, bytes: &[u8]) -> Result<()> {
        self.pool.get()?.execute(
            "INSERT INTO foreword.snapshots VALUES ($1, $2, $3, $4, $5) \
             ON CONFLICT (dataset, repo, commit) DO UPDATE SET about = $4, bytes = $5",
            &[&dataset, &about.repo, &about.commit, &print(about), &bytes],
        )?;
        Ok(())
    }

    fn snapshots(&self, dataset: &str) -> Result<Vec<Snapshot>> {
        let sql = "SELECT about FROM foreword.snapshots WHERE dataset = $1";
        self.pool
            .get()?
            .query(sql, &[&dataset])?
            .iter()
            .map(|row| parse(row.get(0)))
            .collect()
    }

    fn snapshot(
        &self,
        dataset: &str,
        Revision { repo, commit }: &Revision,
    ) -> Result<Option<Vec<u8>>> {
        let sql =
            "SELECT bytes FROM foreword.snapshots WHERE (dataset, repo, commit) = ($1, $2, $3)";
        Ok(self
            .pool
            .get()?
            .query_opt(sql, &[&dataset, repo, commit])?
            .map(|row| row.get(0)))
    }

    fn remove_snapshot(&self, dataset: &str, Revision { repo, commit }: &Revision) -> Result<()> {
        let sql = "DELETE FROM foreword.snapshots WHERE (dataset, repo, commit) = ($1, $2, $3)";
        self.pool.get()?.execute(sql, &[&dataset, repo, commit])?;
        Ok(())
    }
}
