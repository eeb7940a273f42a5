//! Gives a store's entries their vectors, and finds those that are nearest to a query's.
//!
//! Vectors are derived, but costly, so forgetting takes out single ones where it rebuilds the rest.

use crate::entry::Entry;
use crate::error::Result;
use crate::model::EmbeddingModel;
use crate::recall::Near;
use crate::store::Store;
use crate::vector_file::{Header, Record, VectorFile, VectorKey, put_vectors};
use crate::view::{Freshness, View};
use crate::writer::Writer;
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

const EMBEDDED_AT_ONCE: usize = 256;

impl Store {
    /// Stores vectors for these entries. The model runs before the store's lock is taken.
    pub fn embed(&self, entries: &[Entry], model: &dyn EmbeddingModel) -> Result<()> {
        let texts: Vec<_> = entries.iter().map(Entry::embedded_text).collect();
        let vectors = model.embed(&texts)?;
        self.writer()?.store_vectors(model.id(), entries, &vectors)
    }

    /// Gives vectors to some of the newest entries that lack one, and says whether more may.
    pub fn embed_missing(&self, model: &dyn EmbeddingModel) -> Result<bool> {
        let missing = self.without_vectors(model.id(), EMBEDDED_AT_ONCE)?;
        if !missing.is_empty() {
            self.embed(&missing, model)?;
        }
        Ok(missing.len() == EMBEDDED_AT_ONCE)
    }

    /// The entries nearest in meaning, in no order. `vector` has the length 1.
    pub fn nearest(&self, model: &dyn EmbeddingModel, vector: &[f32]) -> Result<Near> {
        let mut cosines = Vec::new();
        if let Some(file) = VectorFile::read_for_model(&self.vectors_path(), model.id())? {
            cosines.extend(
                file.records()
                    .map(|record| (record.key().id_hash, record.cosine(vector))),
            );
        }
        cosines.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let best: FxHashMap<_, _> = cosines.into_iter().take(Near::LIMIT).collect();

        let view = View::open([self], Freshness::All)?;
        let mut near = Vec::new();
        for entry in view.entries_by_id_hash(|id_hash| best.contains_key(&id_hash)) {
            if let Some(&cosine) = best.get(&hash(&entry.id)) {
                near.push((entry.id, cosine));
            }
        }
        Ok(Near(near))
    }

    /// The newest first.
    fn without_vectors(&self, model: u64, limit: usize) -> Result<Vec<Entry>> {
        let mut embedded = FxHashSet::default();
        if let Some(file) = VectorFile::read_for_model(&self.vectors_path(), model)? {
            embedded.extend(file.records().map(|record| record.key().id_hash));
        }

        let view = View::open([self], Freshness::All)?;
        let mut missing = Vec::new();
        for layer in view.layers() {
            for (_, doc) in layer.docs() {
                if doc.kind().is_embedded() && !embedded.contains(&doc.id_hash) {
                    missing.push((layer.segment, doc));
                }
            }
        }
        missing.sort_by_key(|(_, doc)| Reverse(doc.time()));
        Ok(missing
            .iter()
            .filter_map(|(segment, doc)| segment.entry(doc))
            .take(limit)
            .collect())
    }
}

impl Writer<'_> {
    /// Leaves out the vectors of the entries that were forgotten or changed while the model ran.
    fn store_vectors(&self, model: u64, entries: &[Entry], vectors: &[Vec<f32>]) -> Result<()> {
        let Some(dimensions) = vectors.first().map(Vec::len) else {
            return Ok(());
        };
        let ids: FxHashSet<_> = entries.iter().map(|entry| hash(&entry.id)).collect();
        let view = View::open([self.store], Freshness::All)?;
        let stored = view.entries_by_id_hash(|id_hash| ids.contains(&id_hash));
        let stored_keys: FxHashSet<_> = stored.iter().map(VectorKey::of).collect();

        let mut records = Vec::new();
        for (entry, vector) in entries.iter().zip(vectors) {
            let key = VectorKey::of(entry);
            if stored_keys.contains(&key) {
                Record::encode(key, vector, &mut records);
            }
        }
        put_vectors(
            &self.store.vectors_path(),
            Header { model, dimensions },
            &ids,
            &records,
        )
    }
}
