//! One shelf's row, and reading its memories within a transaction.

use crate::failure::{Failure, Result};
use crate::store::Shelf;
use foreword_memory::{Entry, Kind, Outside, Postings, Size};
use postgres::{GenericClient, Row, Transaction};
use std::cell::RefCell;

pub struct Head {
    pub id: i32,
    pub places: i32,
    pub memories: i64,
    pub indexed: i32,
    pub segments: Vec<i32>,
    pub length: i64,
    pub index_version: i32,
}

impl Head {
    const COLUMNS: &str = "id, places, memories, indexed, segments, length, index_version";

    fn of(row: &Row) -> Self {
        Self {
            id: row.get(0),
            places: row.get(1),
            memories: row.get(2),
            indexed: row.get(3),
            segments: row.get(4),
            length: row.get(5),
            index_version: row.get(6),
        }
    }

    pub fn read(
        client: &mut impl GenericClient,
        shelf: &Shelf,
        lock: &str,
    ) -> Result<Option<Self>> {
        let columns = Self::COLUMNS;
        let sql = format!(
            "SELECT {columns} FROM foreword.shelves WHERE dataset = $1 AND owner = $2 {lock}"
        );
        Ok(client
            .query_opt(&sql, &[&shelf.dataset, &shelf.owner])?
            .as_ref()
            .map(Self::of))
    }

    pub fn name(&self, id: &str) -> String {
        Self::name_on(self.id, id)
    }

    pub fn name_on(shelf: i32, id: &str) -> String {
        format!("{shelf} {id}")
    }

    /// The notes of an imported conversation follow each other, and not a session's turns.
    pub fn thread(&self, session: &str, kind: Kind) -> Option<String> {
        let mark = if kind == Kind::Note { 'n' } else { 's' };
        (!session.is_empty() && kind != Kind::Term).then(|| format!("{}{mark} {session}", self.id))
    }

    pub fn with_ids(
        &self,
        client: &mut impl GenericClient,
        ids: &[&str],
    ) -> Result<Vec<(u32, Entry)>> {
        let names: Vec<_> = ids.iter().map(|id| self.name(id)).collect();
        let sql = "SELECT place, entry FROM foreword.memories WHERE name = ANY($1) ORDER BY place";
        placed(client.query(sql, &[&names])?)
    }

    /// Up to `limit` entries from `place` on, and up to 32 MiB, which is more than any one has.
    pub fn page(
        &self,
        client: &mut impl GenericClient,
        place: i32,
        limit: i64,
    ) -> Result<Vec<(u32, Entry)>> {
        let sql = "SELECT place, entry FROM (SELECT place, entry, sum(octet_length(entry)) OVER (ORDER BY place) AS bytes \
                   FROM foreword.memories WHERE shelf = $1 AND place >= $2 ORDER BY place LIMIT $3) AS page \
                   WHERE bytes < 32 << 20 ORDER BY place";
        placed(client.query(sql, &[&self.id, &place, &limit])?)
    }

    pub fn postings(
        &self,
        client: &mut impl GenericClient,
        segments: &[i32],
        keys: &[u64],
    ) -> Result<Postings> {
        let sql = "SELECT asked.key, list FROM unnest($2::integer[]) AS held (segment), \
                   unnest($3::bigint[]) AS asked (key), LATERAL (SELECT list FROM foreword.postings \
                   WHERE shelf = $1 AND segment = held.segment AND key = asked.key LIMIT 1) AS found";
        let keys: Vec<_> = keys.iter().map(|key| key.cast_signed()).collect();
        let rows = client.query(sql, &[&self.id, &segments, &keys])?;
        let mut lists: Vec<(i64, &[u8])> =
            rows.iter().map(|row| (row.get(0), row.get(1))).collect();
        // Sorting here spares the database from copying the lists.
        lists.sort_by_key(|(_, list)| list.first_chunk().map(|it| u32::from_le_bytes(*it)));
        let mut postings = Postings::default();
        lists
            .into_iter()
            .for_each(|(key, list)| postings.append(key.cast_unsigned(), list));
        Ok(postings)
    }
}

/// Rows of a place and an entry.
pub fn placed(rows: Vec<Row>) -> Result<Vec<(u32, Entry)>> {
    rows.iter()
        .map(|row| Ok((row.get::<_, i32>(0).cast_unsigned(), parse(row.get(1))?)))
        .collect()
}

pub fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).or(Err(Failure::Internal(
        "a row of the database is damaged".into(),
    )))
}

pub fn print(record: &impl serde::Serialize) -> String {
    serde_json::to_string(record).expect("a record is plain data")
}

fn signed(places: &[u32]) -> Vec<i32> {
    places.iter().map(|place| place.cast_signed()).collect()
}

/// A shelf as recall sees it.
pub struct Reader<'a, 'b> {
    transaction: &'a RefCell<Transaction<'b>>,
    head: Head,
    /// Of the memories that are in no segment yet.
    recent: Postings,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn open(transaction: &'a RefCell<Transaction<'b>>, shelf: &Shelf) -> Result<Option<Self>> {
        let client = &mut *transaction.borrow_mut();
        let Some(head) = Head::read(client, shelf, "")? else {
            return Ok(None);
        };
        let (mut next, mut entries) = (head.indexed, Vec::new());
        while next < head.places {
            let page = head.page(client, next, (head.places - next).into())?;
            next = page
                .last()
                .map_or(head.places, |(place, _)| place.cast_signed() + 1);
            entries.extend(page);
        }
        let recent = Postings::of(&entries);
        Ok(Some(Self {
            transaction,
            head,
            recent,
        }))
    }
}

impl Outside for Reader<'_, '_> {
    type Error = Failure;

    fn size(&self) -> Size {
        Size {
            places: self.head.places.cast_unsigned(),
            entries: self.head.memories.cast_unsigned(),
            length: self.head.length.cast_unsigned() + self.recent.length,
        }
    }

    fn postings(&mut self, keys: &[u64]) -> Result<Postings> {
        let client = &mut *self.transaction.borrow_mut();
        let mut postings = match &self.head.segments[..] {
            [] => Postings::default(),
            segments => self.head.postings(client, segments, keys)?,
        };
        keys.iter()
            .for_each(|&key| postings.append(key, &self.recent.bytes(key)));
        Ok(postings)
    }

    fn entries(&mut self, places: &[u32]) -> Result<Vec<(u32, Entry)>> {
        let sql = "SELECT asked.place, entry FROM unnest($2::integer[]) AS asked (place), LATERAL \
                   (SELECT entry FROM foreword.memories WHERE shelf = $1 AND place = asked.place \
                   LIMIT 1) AS found";
        placed(
            self.transaction
                .borrow_mut()
                .query(sql, &[&self.head.id, &signed(places)])?,
        )
    }

    fn places_of(&mut self, ids: &[&str]) -> Result<Vec<u32>> {
        let found = self
            .head
            .with_ids(&mut *self.transaction.borrow_mut(), ids)?;
        Ok(found.into_iter().map(|(place, _)| place).collect())
    }

    fn windows(&mut self, places: &[u32], reach: usize) -> Result<Vec<Vec<u32>>> {
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let turns = "SELECT place FROM foreword.memories \
                     WHERE thread = seed.thread AND (kind IN ('tool', 'fix')) = false";
        let sql = format!(
            "SELECT ARRAY({turns} AND seed.kind <> 'fix' AND place < seed.place ORDER BY place DESC LIMIT $3) \
             || seed.place \
             || ARRAY({turns} AND seed.kind NOT IN ('tool', 'fix') AND place > seed.place ORDER BY place LIMIT $3) \
             FROM unnest($2::integer[]) AS asked (place), LATERAL (SELECT place, thread, kind \
             FROM foreword.memories WHERE shelf = $1 AND place = asked.place LIMIT 1) AS seed"
        );
        let client = &mut *self.transaction.borrow_mut();
        let rows = client.query(&sql, &[&self.head.id, &signed(places), &(reach as i64)])?;
        let window = |row: Row| {
            let mut window: Vec<_> = row
                .get::<_, Vec<i32>>(0)
                .into_iter()
                .map(i32::cast_unsigned)
                .collect();
            window.sort_unstable();
            window
        };
        Ok(rows.into_iter().map(window).collect())
    }
}
