//! The vectors that a model gave a store's entries, for recall by meaning.
//!
//! They are derived, but costly, so forgetting takes out single ones where it rebuilds the rest.
//! The file is a header with the model's id and the number of dimensions, and then for each entry
//! the hashes of its id and its text, and one signed byte for each dimension.

use crate::promote::derive;
use crate::{Entry, Error, Freshness, Kind, Near, Result, Store, View, Writer, disk};
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::Write;
use std::path::PathBuf;

const MAGIC: [u8; 8] = *b"fwvect01";
const HEADER_BYTES: usize = 24;
const KEY_BYTES: usize = 16;
const EMBEDDED_AT_ONCE: usize = 256;

/// An embedding model.
pub trait Model: Send + Sync {
    /// Vectors of two models cannot be compared.
    fn id(&self) -> u64;
    fn dimensions(&self) -> usize;
    /// One vector of the length 1 for each text.
    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>>;
}

/// What was read from the file. If it is missing, damaged or of another model, there are none.
struct Vectors(Vec<u8>);

impl Entry {
    /// Commands and their output are found by their words alone.
    pub fn has_meaning(&self) -> bool {
        self.kind.has_meaning()
    }

    /// What the model reads. A speaker says "I", where a question names them.
    pub fn meant(&self) -> String {
        if self.author.is_empty() {
            self.text.clone()
        } else {
            format!("{}: {}", self.author, self.text)
        }
    }

    fn vector_key(&self) -> [u8; KEY_BYTES] {
        bytemuck::cast([hash(&self.id), hash(&self.meant())].map(u64::to_le_bytes))
    }
}

impl Kind {
    fn has_meaning(self) -> bool {
        !matches!(self, Self::Tool | Self::Term) && !self.is_marker()
    }
}

impl Store {
    /// The model runs before the store's lock is taken.
    pub fn embed(&self, entries: &[Entry], model: &dyn Model) -> Result<()> {
        let vectors = model.embed(&Vec::from_iter(entries.iter().map(Entry::meant)))?;
        self.writer()?.keep_vectors(model.id(), entries, &vectors)
    }

    /// Gives vectors to some of the newest entries that lack one, and says whether more may.
    pub fn embed_missing(&self, model: &dyn Model) -> Result<bool> {
        let missing = self.without_vectors(model.id(), EMBEDDED_AT_ONCE)?;
        if !missing.is_empty() {
            self.embed(&missing, model)?;
        }
        Ok(missing.len() == EMBEDDED_AT_ONCE)
    }

    fn without_vectors(&self, model: u64, limit: usize) -> Result<Vec<Entry>> {
        let vectors = self.vectors(Some(model))?;
        let known: FxHashSet<_> = vectors.records().map(id_of).collect();
        let (view, mut missing) = (View::open([self], Freshness::Whole)?, Vec::new());
        for layer in view.layers() {
            let docs = layer.docs().map(|(_, doc)| (doc, layer.segment));
            missing
                .extend(docs.filter(|it| it.0.kind().has_meaning() && !known.contains(&it.0.id)));
        }
        missing.sort_by_key(|(doc, _)| std::cmp::Reverse(doc.time));
        Ok(missing
            .iter()
            .filter_map(|(doc, segment)| segment.entry(doc))
            .take(limit)
            .collect())
    }

    /// The entries nearest in meaning. `vector` has the length 1.
    pub fn nearest(&self, model: &dyn Model, vector: &[f32]) -> Result<Near> {
        let closeness = |record: &[u8]| {
            let values = record[KEY_BYTES..]
                .iter()
                .map(|it| f32::from(it.cast_signed()));
            let (product, square) = (values.zip(vector)).fold((0.0, 0.0), |sums, (own, it)| {
                (sums.0 + own * it, sums.1 + own * own)
            });
            product / f32::sqrt(square).max(1.0)
        };
        let vectors = self.vectors(Some(model.id()))?;
        let mut all: Vec<_> = vectors
            .records()
            .map(|it| (id_of(it), closeness(it)))
            .collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best: FxHashMap<_, _> = all.into_iter().take(Near::MOST).collect();
        let entries = View::open([self], Freshness::Whole)?.with_ids(|id| best.contains_key(&id));
        let near = entries
            .into_iter()
            .filter_map(|it| Some((*best.get(&hash(&it.id))?, it.id)));
        Ok(Near(near.map(|(closeness, id)| (id, closeness)).collect()))
    }

    fn vectors(&self, model: Option<u64>) -> Result<Vectors> {
        let bytes = disk::read(&self.vectors_path())?;
        let is_usable = bytes.len() >= HEADER_BYTES
            && bytes.starts_with(&MAGIC)
            && model.is_none_or(|model| bytes[8..16] == model.to_le_bytes());
        Ok(Vectors(if is_usable { bytes } else { Vec::new() }))
    }

    pub(crate) fn vectors_path(&self) -> PathBuf {
        self.folder().join("vectors")
    }
}

impl Writer<'_> {
    /// Keeps the vectors of those entries that have not been forgotten or changed meanwhile.
    fn keep_vectors(&self, model: u64, entries: &[Entry], vectors: &[Vec<f32>]) -> Result<()> {
        let Some(dimensions) = vectors.first().map(Vec::len) else {
            return Ok(());
        };
        let ids: FxHashSet<_> = entries.iter().map(|it| hash(&it.id)).collect();
        let held = View::open([self.store], Freshness::Whole)?.with_ids(|id| ids.contains(&id));
        let held: FxHashSet<_> = held.iter().map(Entry::vector_key).collect();
        let mut bytes = Vec::new();
        for (entry, vector) in entries.iter().zip(vectors) {
            if held.contains(&entry.vector_key()) {
                let scale = 127.0
                    / vector
                        .iter()
                        .fold(f32::MIN_POSITIVE, |most, it| it.abs().max(most));
                bytes.extend(entry.vector_key());
                bytes.extend(
                    vector
                        .iter()
                        .map(|it| ((it * scale).round() as i8).cast_unsigned()),
                );
            }
        }
        let header = [
            MAGIC,
            model.to_le_bytes(),
            (dimensions as u64).to_le_bytes(),
        ]
        .concat();
        let (path, old) = (self.store.vectors_path(), self.store.vectors(Some(model))?);
        let kept: Vec<_> = old
            .records()
            .filter(|it| !ids.contains(&id_of(it)))
            .collect();
        let is_whole = old.0.len() == HEADER_BYTES + kept.len() * (KEY_BYTES + dimensions);
        if is_whole && old.0.starts_with(&header) {
            let mut file = disk::open(std::fs::File::options().append(true), &path)?;
            return file.write_all(&bytes).map_err(Error::io("write", &path));
        }
        disk::replace(&path, &[header, kept.concat(), bytes].concat())
    }

    /// Takes out the vectors of what a rewrite of a journal removes or changes.
    pub(crate) fn drop_vectors(&self, journal: &str, old: Vec<Entry>, new: &[Entry]) -> Result<()> {
        let keys = |entries| {
            derive(journal, entries)
                .into_iter()
                .map(|it| it.entry.vector_key())
        };
        let kept: FxHashSet<_> = keys(new.to_vec()).collect();
        let touched: FxHashSet<_> = keys(old).map(|key| id_of(&key)).collect();
        let is_kept = |record: &&[u8]| {
            !touched.contains(&id_of(record)) || kept.contains(&record[..KEY_BYTES])
        };
        let vectors = self.store.vectors(None)?;
        let header = vectors.0.get(..HEADER_BYTES).into_iter();
        let bytes = header
            .chain(vectors.records().filter(is_kept))
            .collect::<Vec<_>>()
            .concat();
        match bytes.len() {
            ..=HEADER_BYTES => disk::remove(&self.store.vectors_path()),
            length if length == vectors.0.len() => Ok(()),
            _ => disk::replace(&self.store.vectors_path(), &bytes),
        }
    }
}

impl Vectors {
    fn records(&self) -> impl Iterator<Item = &[u8]> {
        let (header, records) = self.0.split_at_checked(HEADER_BYTES).unwrap_or_default();
        let dimensions = header.get(16..).map_or(0, id_of) as usize;
        records.chunks_exact(dimensions.saturating_add(KEY_BYTES))
    }
}

fn id_of(record: &[u8]) -> u64 {
    record.first_chunk().map_or(0, |it| u64::from_le_bytes(*it))
}
