//! Changes one shelf, and keeps its postings true, in one transaction.
//!
//! Postings are written in segments that are merged as they pile up. So a write touches few rows,
//! and a word's whole list is a few rows to read however many memories there are.

use super::shelf::{Head, print};
use crate::failure::{Failure, Result};
use crate::store::Shelf;
use foreword_memory::{Entry, Postings};
use postgres::{Client, Transaction};
use std::collections::{BTreeMap, BTreeSet};

/// This many memories outside any segment are given one.
const MIN_SEGMENT: i32 = 32;
const MERGED_AT_ONCE: usize = 8;
/// The shelf's other writers wait during a merge, so none makes a larger segment than this.
const MAX_SEGMENT: i32 = 150_000;
const PAGE: i64 = 5000;

pub struct Writer<'a> {
    pub transaction: Transaction<'a>,
    pub head: Head,
}

impl<'a> Writer<'a> {
    /// Waits for the writer before it.
    pub fn open(client: &'a mut Client, shelf: &Shelf) -> Result<Self> {
        let mut transaction = client.transaction()?;
        loop {
            if let Some(head) = Head::read(&mut transaction, shelf, "FOR UPDATE")? {
                let mut writer = Self { transaction, head };
                writer.renew_index()?;
                return Ok(writer);
            }
            transaction.execute(
                "INSERT INTO foreword.shelves (dataset, owner, index_version) VALUES ($1, $2, $3) \
                 ON CONFLICT DO NOTHING",
                &[&shelf.dataset, &shelf.owner, &Postings::VERSION],
            )?;
        }
    }

    pub fn add(&mut self, entries: &[Entry]) -> Result<()> {
        let (head, count) = (&mut self.head, entries.len() as i32);
        if (head.places + count).cast_unsigned() > Postings::MAX_PLACES {
            return Err(Failure::TooLarge("the dataset is full; use another".into()));
        }
        if entries.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = entries.iter().map(|it| head.name(&it.id)).collect();
        let threads: Vec<_> = entries
            .iter()
            .map(|it| head.thread(&it.session, it.kind))
            .collect();
        let kinds: Vec<_> = entries.iter().map(|it| it.kind.to_string()).collect();
        let pinned: Vec<_> = entries.iter().map(|it| it.pinned).collect();
        let times: Vec<_> = entries.iter().map(|it| it.time.0).collect();
        let texts: Vec<_> = entries.iter().map(print).collect();
        self.transaction.execute(
            "INSERT INTO foreword.memories SELECT $1, $2::integer + number - 1, name, thread, kind, pinned, entry, time \
             FROM unnest($3::text[], $4::text[], $5::text[], $6::boolean[], $7::text[], $8::bigint[]) \
             WITH ORDINALITY AS new (name, thread, kind, pinned, entry, time, number)",
            &[&head.id, &head.places, &names, &threads, &kinds, &pinned, &texts, &times],
        )?;
        head.places += count;
        head.memories += i64::from(count);
        Ok(())
    }

    /// Takes out `old`, which is in the order of its places, and puts each of `new` in the place
    /// of the one with its id.
    pub fn replace(&mut self, old: &[(u32, Entry)], new: &[Entry]) -> Result<()> {
        let new: BTreeMap<_, _> = new.iter().map(|entry| (&entry.id, entry)).collect();
        let (mut segments, mut gone) = (BTreeMap::<i32, [Vec<_>; 2]>::new(), Vec::new());
        for (place, entry) in old {
            let (at, new) = (place.cast_signed(), new.get(&entry.id).copied());
            if at < self.head.indexed {
                let first = self.head.segments.iter().rfind(|first| **first <= at);
                let [before, after] = segments.entry(*first.unwrap_or(&0)).or_default();
                before.push((*place, entry.clone()));
                after.extend(new.map(|new| (*place, new.clone())));
            }
            // The vector of a text goes with its row.
            match new {
                Some(new) if new.meant() == entry.meant() => self.update(at, new)?,
                Some(new) => self.rewrite(at, new)?,
                None => gone.push(at),
            }
        }
        if !gone.is_empty() {
            let sql = "DELETE FROM foreword.memories WHERE shelf = $1 AND place = ANY($2)";
            self.head.memories -= self.transaction.execute(sql, &[&self.head.id, &gone])? as i64;
        }
        for (segment, [before, after]) in segments {
            let (before, after) = (Postings::of(&before), Postings::of(&after));
            let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
            let keys: Vec<_> = keys
                .into_iter()
                .filter(|&it| before.bytes(it) != after.bytes(it))
                .collect();
            let mut postings = self
                .head
                .postings(&mut self.transaction, &[segment], &keys)?;
            postings.change(&before, &after);
            self.transaction.execute(
                "DELETE FROM foreword.postings WHERE shelf = $1 AND segment = $2 AND key = ANY($3)",
                &[
                    &self.head.id,
                    &segment,
                    &keys.iter().map(|it| it.cast_signed()).collect::<Vec<_>>(),
                ],
            )?;
            self.insert_postings(segment, &postings, keys)?;
            self.head.length += after.length as i64 - before.length as i64;
        }
        Ok(())
    }

    pub fn commit(mut self) -> Result<()> {
        while self.head.places - self.head.indexed >= MIN_SEGMENT {
            self.add_segment()?;
            while self.merge()? {}
        }
        let Head {
            id,
            places,
            memories,
            indexed,
            segments,
            length,
            index_version,
        } = &self.head;
        self.transaction.execute(
            "UPDATE foreword.shelves SET places = $2, memories = $3, indexed = $4, segments = $5, \
             length = $6, index_version = $7 WHERE id = $1",
            &[
                id,
                places,
                memories,
                indexed,
                segments,
                length,
                index_version,
            ],
        )?;
        Ok(self.transaction.commit()?)
    }

    fn update(&mut self, place: i32, entry: &Entry) -> Result<()> {
        let sql = "UPDATE foreword.memories SET pinned = $3, entry = $4, time = $5 WHERE shelf = $1 AND place = $2";
        self.transaction.execute(
            sql,
            &[
                &self.head.id,
                &place,
                &entry.pinned,
                &print(entry),
                &entry.time.0,
            ],
        )?;
        Ok(())
    }

    fn rewrite(&mut self, place: i32, entry: &Entry) -> Result<()> {
        self.transaction.execute(
            "WITH old AS (DELETE FROM foreword.memories WHERE shelf = $1 AND place = $2 RETURNING *) \
             INSERT INTO foreword.memories SELECT shelf, place, name, thread, kind, $3, $4, $5 FROM old",
            &[&self.head.id, &place, &entry.pinned, &print(entry), &entry.time.0],
        )?;
        Ok(())
    }

    /// Postings from another release's tokenizer are made again at the commit.
    fn renew_index(&mut self) -> Result<()> {
        let head = &mut self.head;
        if head.index_version > Postings::VERSION {
            return Err(Failure::Unavailable(
                "a newer foreword has changed it; upgrade".into(),
            ));
        }
        if head.index_version < Postings::VERSION {
            self.transaction.execute(
                "DELETE FROM foreword.postings WHERE shelf = $1",
                &[&head.id],
            )?;
            (head.indexed, head.length, head.index_version) = (0, 0, Postings::VERSION);
            head.segments.clear();
        }
        Ok(())
    }

    fn add_segment(&mut self) -> Result<()> {
        let first = self.head.indexed;
        let entries = self.head.page(&mut self.transaction, first, PAGE)?;
        let postings = Postings::of(&entries);
        self.insert_postings(first, &postings, postings.keys().collect())?;
        let last = entries.last().map(|(place, _)| place.cast_signed() + 1);
        self.head.indexed = last.unwrap_or(self.head.places);
        self.head.segments.push(first);
        self.head.length += postings.length as i64;
        Ok(())
    }

    fn insert_postings(&mut self, segment: i32, postings: &Postings, keys: Vec<u64>) -> Result<()> {
        let mut keys: Vec<_> = keys.into_iter().map(u64::cast_signed).collect();
        keys.sort_unstable();
        let lists: Vec<_> = keys
            .iter()
            .map(|key| postings.bytes(key.cast_unsigned()))
            .collect();
        self.transaction.execute(
            "INSERT INTO foreword.postings SELECT $1, $2, key, list \
             FROM unnest($3::bigint[], $4::bytea[]) AS new (key, list) WHERE list <> ''",
            &[&self.head.id, &segment, &keys, &lists],
        )?;
        Ok(())
    }

    /// Says whether there was anything to merge.
    fn merge(&mut self) -> Result<bool> {
        let head = &mut self.head;
        let Some(kept) = mergeable(&head.segments, head.indexed) else {
            return Ok(false);
        };
        self.transaction.execute(
            "WITH old AS (DELETE FROM foreword.postings WHERE shelf = $1 AND segment >= $2 RETURNING *) \
             INSERT INTO foreword.postings SELECT $1, $2, key, string_agg(list, '' ORDER BY segment) \
             FROM old GROUP BY key",
            &[&head.id, &head.segments[kept]],
        )?;
        head.segments.truncate(kept + 1);
        Ok(true)
    }
}

/// Where the last segments start that are together due for a merge: enough of them, none of a
/// higher order of size than the last.
fn mergeable(firsts: &[i32], end: i32) -> Option<usize> {
    let order = |at: usize| {
        let size = firsts.get(at + 1).unwrap_or(&end) - firsts[at];
        (size / MIN_SEGMENT).max(1).ilog(MERGED_AT_ONCE as i32)
    };
    let last = order(firsts.len().checked_sub(1)?);
    let fits = |at: &usize| order(*at) <= last && end - firsts[*at] <= MAX_SEGMENT;
    let start = (0..firsts.len()).rev().take_while(fits).last()?;
    (firsts.len() - start >= MERGED_AT_ONCE).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_memories_make_few_segments_whatever_the_batches() {
        for sizes in [&[32][..], &[1000], &[32, 1000], &[40, 33, 300, 32, 32, 999]] {
            let (mut firsts, mut end, mut most) = (Vec::new(), 0, 0);
            for size in sizes.iter().cycle() {
                firsts.push(end);
                end += size;
                while let Some(kept) = mergeable(&firsts, end) {
                    firsts.truncate(kept + 1);
                }
                most = most.max(firsts.len());
                if end > 1_000_000 {
                    break;
                }
            }
            assert!(most < 70, "{sizes:?}: {most}");
        }
    }
}
