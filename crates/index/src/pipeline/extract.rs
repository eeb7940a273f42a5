//! Gets each file's facts: from a cache if its content is known there, or else from a parser.

use super::{Progress, Step};
use crate::Result;
use crate::cache::facts::{FactCache, key_of};
use crate::cache::stamps::Stamps;
use crate::listing::{Hash, Listed};
use crate::source::{Content, Reader, Source};
use foreword_grammars::{Language, Strings, extract_keeping};
use foreword_graph::facts::{Facts, FileFacts};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Extractor<'a> {
    pub source: &'a Source,
    pub stamps: &'a Stamps,
    pub cache: &'a FactCache,
    /// Facts that someone else extracted.
    pub warm: &'a FactCache,
}

pub struct Extracted<'a> {
    pub language: Language,
    strings: Strings,
    pub hash: Hash,
    /// False if reading failed, which may not happen the next time.
    pub was_readable: bool,
    pub facts: Held<'a>,
}

pub enum Held<'a> {
    New(FileFacts),
    Cached(&'a [u8], Facts<'a>),
    Foreign(&'a [u8], Facts<'a>),
}

impl Extracted<'_> {
    pub fn key(&self) -> Hash {
        key_of(self.language, self.strings, self.hash)
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.facts {
            Held::New(facts) => facts.bytes(),
            Held::Cached(bytes, _) | Held::Foreign(bytes, _) => bytes,
        }
    }

    pub fn view(&self) -> Facts<'_> {
        match &self.facts {
            Held::New(facts) => facts.view(),
            Held::Cached(_, facts) | Held::Foreign(_, facts) => *facts,
        }
    }
}

impl<'a> Extractor<'a> {
    pub fn all(&self, files: &[Listed], progress: Progress) -> Result<Vec<Extracted<'a>>> {
        // The largest go first, so that no thread is left with one of them at the end.
        let mut order: Vec<_> = files.iter().enumerate().collect();
        order.sort_by_key(|(_, file)| std::cmp::Reverse(file.size));
        let next = AtomicUsize::new(0);
        let batches = rayon::broadcast(|_| -> Result<Vec<_>> {
            let (reader, mut batch) = (self.source.reader(), Vec::new());
            loop {
                let done = next.fetch_add(1, Relaxed);
                let Some(&(index, file)) = order.get(done) else {
                    return Ok(batch);
                };
                batch.push((index, self.one(&reader, file)?));
                progress(Step::Parsing, done + 1, files.len());
            }
        });
        let mut slots: Vec<_> = files.iter().map(|_| None).collect();
        for batch in batches {
            batch?
                .into_iter()
                .for_each(|(index, file)| slots[index] = Some(file));
        }
        Ok(slots.into_iter().flatten().collect())
    }

    fn one(&self, reader: &Reader, file: &Listed) -> Result<Extracted<'a>> {
        let language = Language::of(&file.path).expect("a source has a language");
        let strings = Strings::of(&file.path);
        let known = |hash: Hash| {
            let key = key_of(language, strings, hash);
            let facts = (self
                .cache
                .get(key)
                .map(|(bytes, view)| Held::Cached(bytes, view)))
            .or_else(|| {
                self.warm
                    .get(key)
                    .map(|(bytes, view)| Held::Foreign(bytes, view))
            })?;
            Some(Extracted {
                language,
                strings,
                hash,
                was_readable: true,
                facts,
            })
        };
        if let Some(known) = self.stamps.hash_of(file).and_then(known) {
            return Ok(known);
        }
        let content = reader.read(file)?;
        let (hash, was_readable) = (content.hash(), !matches!(content, Content::Unreadable(_)));
        if let Some(known) = known(hash) {
            return Ok(Extracted {
                was_readable,
                ..known
            });
        }
        let facts = match content {
            Content::TooLarge => foreword_grammars::too_large(),
            Content::Unreadable(reason) => foreword_grammars::skipped(&reason),
            Content::Bytes(bytes) => {
                std::panic::catch_unwind(|| extract_keeping(strings, language, &bytes))
                    .unwrap_or_else(|_| foreword_grammars::skipped(super::OWN_FAULT))
            }
        };
        Ok(Extracted {
            language,
            strings,
            hash,
            was_readable,
            facts: Held::New(facts),
        })
    }
}

/// The hash of each file's content and whether it could be read, without parsing any.
pub fn hashes(source: &Source, stamps: &Stamps, files: &[&Listed]) -> Result<Vec<(Hash, bool)>> {
    let hash = |reader: &mut Option<_>, file: &&Listed| match stamps.hash_of(file) {
        Some(hash) => Ok((hash, true)),
        None => {
            let reader: &mut Reader = reader.get_or_insert_with(|| source.reader());
            let content = reader.read(file)?;
            Ok((content.hash(), !matches!(content, Content::Unreadable(_))))
        }
    };
    files
        .par_iter()
        .with_min_len(64)
        .map_init(|| None, hash)
        .collect()
}
