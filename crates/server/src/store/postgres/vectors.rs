//! The vectors for recall by meaning, in pgvector. An entry has at most one, from one model.

use super::connect::Pool;
use super::migrate::{VECTORS, migrate};
use super::partition::{PartitionRow, name_column};
use super::rows::{position_after, positioned, to_json, without_positions};
use crate::failure::{Failure, Result};
use crate::store::backend::Partition;
use foreword_memory::{EmbeddingModel, Entry, Near};
use postgres::Client;

const EMBEDDED_AT_ONCE: usize = 64;
/// The approximate index covers all partitions, so one that is no larger than this is better
/// searched whole.
const MAX_EXACT_SEARCH: i64 = 5000;

/// Makes the table, and the index for this model's vectors.
pub fn create_index(client: &mut Client, model: &dyn EmbeddingModel) -> Result<()> {
    migrate(client, &VECTORS).map_err(|failure| {
        Failure::Internal(format!(
            "{failure}; recall by meaning needs pgvector 0.8, and `CREATE EXTENSION vector` run by \
             a superuser"
        ))
    })?;

    // The lock makes copies of the server that start together take turns.
    let id = model.id();
    let dimensions = model.dimensions();
    let is_of_model = model_condition(model);
    let mut transaction = client.transaction()?;
    transaction.batch_execute(&format!(
        "LOCK foreword.migrations; \
         CREATE INDEX IF NOT EXISTS vectors_{id:x} ON foreword.vectors USING hnsw \
         ((embedding::vector({dimensions})) vector_ip_ops) WHERE {is_of_model}"
    ))?;
    Ok(transaction.commit()?)
}

/// Embeds the entries, without holding a connection meanwhile. One that has been changed or
/// forgotten by then gets no vector.
pub fn add(
    pool: &Pool,
    partition_id: i32,
    entries: &[Entry],
    model: &dyn EmbeddingModel,
) -> Result<()> {
    let inputs: Vec<_> = entries.iter().map(Entry::embedded_text).collect();
    let vectors: Vec<_> = model.embed(&inputs)?.iter().map(to_json).collect();
    let texts: Vec<_> = entries.iter().map(|entry| entry.text.as_str()).collect();
    let names: Vec<_> = entries
        .iter()
        .map(|entry| name_column(partition_id, &entry.id))
        .collect();

    pool.get()?.execute(
        "INSERT INTO foreword.vectors SELECT shelf, place, $1, embedding::vector \
         FROM unnest($2::text[], $3::text[], $4::text[]) AS new (name, text, embedding), \
         LATERAL (\
             SELECT shelf, place FROM foreword.memories \
             WHERE name = new.name AND entry::json ->> 'text' = new.text FOR KEY SHARE SKIP LOCKED\
         ) AS found \
         ON CONFLICT (shelf, place) DO UPDATE SET model = $1, embedding = excluded.embedding",
        &[&model.id().cast_signed(), &names, &texts, &vectors],
    )?;
    Ok(())
}

/// Embeds the entries of all partitions that have no vector from this model, in batches, for as
/// long as `is_running`.
pub fn add_missing(
    pool: &Pool,
    model: &dyn EmbeddingModel,
    is_running: &dyn Fn() -> bool,
) -> Result<()> {
    let is_of_model = model_condition(model);
    let select_missing = format!(
        "SELECT place, entry FROM foreword.memories AS memory \
         WHERE shelf = $1 AND place >= $2 AND kind NOT IN ('tool', 'term') AND NOT EXISTS (\
             SELECT FROM foreword.vectors \
             WHERE shelf = memory.shelf AND place = memory.place AND {is_of_model}\
         ) ORDER BY place LIMIT {EMBEDDED_AT_ONCE}"
    );

    let partitions = pool.get()?.query("SELECT id FROM foreword.shelves", &[])?;
    for partition in partitions {
        let partition_id: i32 = partition.get(0);
        let mut start = 0;
        while is_running() {
            let rows = pool
                .get()?
                .query(&select_missing, &[&partition_id, &start])?;
            let missing = positioned(&rows)?;
            let Some(next) = position_after(&missing) else {
                break;
            };
            add(pool, partition_id, &without_positions(missing), model)?;
            start = next;
        }
    }
    Ok(())
}

pub fn nearest(
    client: &mut Client,
    partition: &Partition,
    model: &dyn EmbeddingModel,
    vector: &[f32],
) -> Result<Near> {
    let Some(row) = PartitionRow::read(client, partition)? else {
        return Ok(Near::default());
    };

    // `<#>` is the negative inner product, which for unit vectors is the negative cosine.
    let dimensions = model.dimensions();
    let distance = format!("embedding::vector({dimensions}) <#> $2::text::vector");
    let order = if row.memories > MAX_EXACT_SEARCH {
        distance.clone()
    } else {
        // Adding zero keeps the planner from using the approximate index.
        format!("({distance}) + 0")
    };
    let is_of_model = model_condition(model);
    let limit = Near::LIMIT;
    let sql = format!(
        "SELECT (\
             SELECT entry::json ->> 'id' FROM foreword.memories \
             WHERE shelf = $1 AND place = near.place\
         ), -distance::real FROM (\
             SELECT place, {distance} AS distance FROM foreword.vectors \
             WHERE shelf = $1 AND {is_of_model} ORDER BY {order} LIMIT {limit}\
         ) AS near"
    );

    // The iterative scan goes on through the index until it has enough rows of this partition.
    let mut transaction = client.transaction()?;
    transaction.batch_execute(
        "SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100",
    )?;
    let found = transaction.query(&sql, &[&row.id, &to_json(&vector)])?;
    let ids_and_cosines = found.iter().map(|hit| (hit.get(0), hit.get(1)));
    Ok(Near(ids_and_cosines.collect()))
}

/// The model's id is a literal and not a parameter, so that the model's own index applies.
fn model_condition(model: &dyn EmbeddingModel) -> String {
    format!("model = '{}'::bigint", model.id().cast_signed())
}
