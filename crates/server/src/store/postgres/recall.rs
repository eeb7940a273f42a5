//! Lets the memory crate's ranking read partitions from PostgreSQL.

use super::partition::PartitionRow;
use super::rows::{Positioned, position_after, positioned, signed_positions};
use crate::failure::{Failure, Result};
use crate::store::backend::Partition;
use foreword_memory::{EntryPostings, ExternalIndex, Filter, Hit, IndexSize, recall_external};
use postgres::{Client, IsolationLevel, Transaction};
use std::cell::RefCell;

pub fn recall(
    client: &mut Client,
    partitions: &[Partition],
    query: &str,
    filter: &Filter,
    limit: usize,
) -> Result<Vec<Hit>> {
    // All statements see one state. A merge between two would otherwise take segments away.
    let transaction = client
        .build_transaction()
        .isolation_level(IsolationLevel::RepeatableRead)
        .read_only(true)
        .start()?;
    let transaction = RefCell::new(transaction);

    let mut readers = Vec::new();
    for partition in partitions {
        if let Some(reader) = PartitionReader::open(&transaction, partition)? {
            readers.push(reader);
        }
    }
    recall_external(&mut readers, query, filter, limit)
}

/// A partition as recall sees it.
struct PartitionReader<'a, 'b> {
    /// Shared by the readers of one recall.
    transaction: &'a RefCell<Transaction<'b>>,
    row: PartitionRow,
    /// The postings of the few entries that are in no segment yet.
    unindexed: EntryPostings,
}

impl<'a, 'b> PartitionReader<'a, 'b> {
    fn open(
        transaction: &'a RefCell<Transaction<'b>>,
        partition: &Partition,
    ) -> Result<Option<Self>> {
        let client = &mut *transaction.borrow_mut();
        let Some(row) = PartitionRow::read(client, partition)? else {
            return Ok(None);
        };

        let mut entries = Vec::new();
        let mut next = row.indexed_until;
        while next < row.next_position {
            let page = row.page(client, next, (row.next_position - next).into())?;
            next = position_after(&page).unwrap_or(row.next_position);
            entries.extend(page);
        }

        Ok(Some(Self {
            transaction,
            row,
            unindexed: EntryPostings::of(&entries),
        }))
    }
}

impl ExternalIndex for PartitionReader<'_, '_> {
    type Error = Failure;

    fn size(&self) -> IndexSize {
        IndexSize {
            positions: self.row.next_position.cast_unsigned(),
            entries: self.row.memories.cast_unsigned(),
            length: self.row.length.cast_unsigned() + self.unindexed.length,
        }
    }

    fn postings(&mut self, keys: &[u64]) -> Result<EntryPostings> {
        let client = &mut *self.transaction.borrow_mut();
        let mut postings = match &self.row.segments[..] {
            [] => EntryPostings::default(),
            segments => self.row.postings(client, segments, keys)?,
        };

        for &key in keys {
            postings.append(key, &self.unindexed.bytes(key));
        }
        Ok(postings)
    }

    fn entries(&mut self, positions: &[u32]) -> Result<Vec<Positioned>> {
        let sql = "SELECT asked.place, entry FROM unnest($2::integer[]) AS asked (place), \
                   LATERAL (\
                       SELECT entry FROM foreword.memories \
                       WHERE shelf = $1 AND place = asked.place LIMIT 1\
                   ) AS found";
        let client = &mut *self.transaction.borrow_mut();
        let rows = client.query(sql, &[&self.row.id, &signed_positions(positions)])?;
        positioned(&rows)
    }

    fn positions_of(&mut self, ids: &[&str]) -> Result<Vec<u32>> {
        let client = &mut *self.transaction.borrow_mut();
        let found = self.row.with_ids(client, ids)?;
        Ok(found.into_iter().map(|(position, _)| position).collect())
    }

    /// For each entry, its position among those of up to `reach` turns on either side in its thread.
    /// Calls and fixes are not turns. A call gets only the turns before it, and a fix none.
    fn windows(&mut self, positions: &[u32], reach: usize) -> Result<Vec<Vec<u32>>> {
        if positions.is_empty() {
            return Ok(Vec::new());
        }

        // The condition on `kind` is spelt as in the index on `thread`, so that the index applies.
        let turns = "SELECT place FROM foreword.memories \
                     WHERE thread = seed.thread AND (kind IN ('tool', 'fix')) = false";
        let before = format!(
            "{turns} AND seed.kind <> 'fix' AND place < seed.place ORDER BY place DESC LIMIT $3"
        );
        let after = format!(
            "{turns} AND seed.kind NOT IN ('tool', 'fix') AND place > seed.place \
             ORDER BY place LIMIT $3"
        );
        let sql = format!(
            "SELECT ARRAY({before}) || seed.place || ARRAY({after}) \
             FROM unnest($2::integer[]) AS asked (place), \
             LATERAL (\
                 SELECT place, thread, kind FROM foreword.memories \
                 WHERE shelf = $1 AND place = asked.place LIMIT 1\
             ) AS seed"
        );

        let client = &mut *self.transaction.borrow_mut();
        let positions = signed_positions(positions);
        let mut windows = Vec::new();
        for row in client.query(&sql, &[&self.row.id, &positions, &(reach as i64)])? {
            let signed: Vec<i32> = row.get(0);
            let mut window: Vec<_> = signed.into_iter().map(i32::cast_unsigned).collect();
            window.sort_unstable();
            windows.push(window);
        }
        Ok(windows)
    }
}
