//! Vectors, in pgvector.

use super::Postgres;
use super::connect::{VECTORS, migrate};
use super::shelf::{Head, placed, print};
use crate::failure::{Failure, Result};
use crate::store::Shelf;
use foreword_memory::{Entry, Model, Near};

const BATCH: i64 = 64;

impl Postgres {
    pub(super) fn make_vector_index(&self, model: &dyn Model) -> Result<()> {
        let mut client = self.pool.get()?;
        migrate(&mut client, VECTORS).map_err(|failure| {
            Failure::Internal(format!(
                "{failure}; recall by meaning needs pgvector 0.8, and `CREATE EXTENSION vector` \
                 run by a superuser"
            ))
        })?;
        let (id, dimensions) = (model.id(), model.dimensions());
        let mut transaction = client.transaction()?;
        transaction.batch_execute(&format!(
            "LOCK foreword.migrations; \
             CREATE INDEX IF NOT EXISTS vectors_{id:x} ON foreword.vectors USING hnsw \
             ((embedding::vector({dimensions})) vector_ip_ops) WHERE {}",
            is_of(model)
        ))?;
        Ok(transaction.commit()?)
    }

    /// An entry that has been changed or forgotten meanwhile gets none.
    pub(super) fn add_vectors(
        &self,
        shelf: i32,
        entries: &[Entry],
        model: &dyn Model,
    ) -> Result<()> {
        let texts: Vec<_> = entries.iter().map(|entry| entry.text.as_str()).collect();
        let vectors = model.embed(&Vec::from_iter(entries.iter().map(Entry::meant)))?;
        let vectors: Vec<_> = vectors.iter().map(print).collect();
        let names: Vec<_> = entries
            .iter()
            .map(|entry| Head::name_on(shelf, &entry.id))
            .collect();
        self.pool.get()?.execute(
            "INSERT INTO foreword.vectors SELECT shelf, place, $1, embedding::vector \
             FROM unnest($2::text[], $3::text[], $4::text[]) AS new (name, text, embedding), \
             LATERAL (SELECT shelf, place FROM foreword.memories WHERE name = new.name \
             AND entry::json ->> 'text' = new.text FOR KEY SHARE SKIP LOCKED) AS found \
             ON CONFLICT (shelf, place) DO UPDATE SET model = $1, embedding = excluded.embedding",
            &[&model.id().cast_signed(), &names, &texts, &vectors],
        )?;
        Ok(())
    }

    pub(super) fn add_missing_vectors(
        &self,
        model: &dyn Model,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let sql = format!(
            "SELECT place, entry FROM foreword.memories AS it WHERE shelf = $1 AND place >= $2 \
             AND kind NOT IN ('tool', 'term') AND NOT EXISTS (SELECT FROM foreword.vectors \
             WHERE shelf = it.shelf AND place = it.place AND {}) ORDER BY place LIMIT {BATCH}",
            is_of(model)
        );
        let shelves = self
            .pool
            .get()?
            .query("SELECT id FROM foreword.shelves", &[])?;
        for shelf in shelves.iter().map(|row| row.get::<_, i32>(0)) {
            let mut next = 0;
            while goes_on() {
                let missing = placed(self.pool.get()?.query(&sql, &[&shelf, &next])?)?;
                let Some((last, _)) = missing.last() else {
                    break;
                };
                next = last.cast_signed() + 1;
                self.add_vectors(
                    shelf,
                    &Vec::from_iter(missing.into_iter().map(|it| it.1)),
                    model,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn near(&self, shelf: &Shelf, model: &dyn Model, vector: &[f32]) -> Result<Near> {
        let mut client = self.pool.get()?;
        let Some(head) = Head::read(&mut *client, shelf, "")? else {
            return Ok(Near::default());
        };
        // The index is of all shelves, so a small one is better read whole.
        let order = if head.memories > 5000 { "" } else { "+ 0" };
        let (dimensions, most) = (model.dimensions(), Near::MOST);
        let distance = format!("embedding::vector({dimensions}) <#> $2::text::vector");
        let sql = format!(
            "SELECT (SELECT entry::json ->> 'id' FROM foreword.memories WHERE shelf = $1 AND place = near.place), \
             -distance::real FROM (SELECT place, {distance} AS distance FROM foreword.vectors \
             WHERE shelf = $1 AND {} ORDER BY ({distance}) {order} LIMIT {most}) AS near",
            is_of(model)
        );
        let mut transaction = client.transaction()?;
        transaction.batch_execute(
            "SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100",
        )?;
        let rows = transaction.query(&sql, &[&head.id, &print(&vector)])?;
        Ok(Near(
            rows.iter().map(|row| (row.get(0), row.get(1))).collect(),
        ))
    }
}

/// As a literal, so that the model's own index applies.
fn is_of(model: &dyn Model) -> String {
    format!("model = '{}'::bigint", model.id().cast_signed())
}
