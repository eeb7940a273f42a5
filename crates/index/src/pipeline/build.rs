//! Turns a listing into a snapshot, and leaves in the cache what the next run can use.

use super::extract::{Extracted, Extractor, Held};
use super::link::{self, Linked};
use super::{Run, Work};
use crate::cache::facts::FactCache;
use crate::cache::pack::Pack;
use crate::cache::stamps::Stamps;
use crate::cache::{self, BUILD};
use crate::listing::{self, Hash, Note};
use crate::source::Content;
use crate::{Error, Result};
use foreword_base::sections::Aligned;
use foreword_grammars::family::{Manifest, Source};
use foreword_graph::snapshot::{self, Entry, Snapshot};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::io;

pub struct Built {
    pub snapshot: Aligned,
    pub stamps: Stamps,
    pub work: Work,
    /// Whether facts from an artifact went into it, so that no later run may rely on it.
    pub is_foreign: bool,
    pub warnings: Vec<String>,
}

/// Facts that travel between machines hold for one release.
fn portable_label() -> Hash {
    listing::hash_of([
        env!("CARGO_PKG_VERSION"),
        &foreword_grammars::VERSION.to_string(),
    ])
}

impl Run<'_> {
    pub(super) fn build(&self) -> Result<Built> {
        let (options, listing) = (self.options, &self.listing);
        let mut warnings = Vec::new();
        let cache = match options.force {
            true => FactCache::default(),
            false => FactCache::open(&self.folder, *BUILD),
        };
        let warm = self.warm_cache(&mut warnings);
        let extractor = Extractor {
            source: self.source,
            stamps: &self.stamps,
            cache: &cache,
            warm: &warm,
        };
        let files = extractor.all(&listing.sources, options.progress)?;
        let reader = self.source.reader();
        let contents: Vec<_> = listing
            .manifests
            .iter()
            .map(|file| reader.read(file))
            .collect::<Result<_>>()?;

        let (mut texts, mut problems) = (Vec::new(), Vec::new());
        for (file, content) in listing.manifests.iter().zip(&contents) {
            match content {
                Content::Bytes(bytes) => {
                    texts.push((&file.path, foreword_grammars::text_of(bytes)))
                }
                Content::TooLarge => problems.push(Note::new(&file.path, "too large")),
                Content::Unreadable(reason) => problems.push(Note::new(&file.path, reason)),
            }
        }
        let manifests: Vec<_> = texts
            .iter()
            .map(|(path, text)| Manifest { path, text })
            .collect();
        let sources: Vec<_> = (listing.sources.par_iter().zip(&files))
            .map(|(it, file)| Source {
                path: &it.path,
                language: file.language,
                facts: file.view(),
            })
            .collect();
        let last = Pack::open(&self.slot("links"))
            .ok()
            .filter(|_| !options.force);
        let linked = link::link(
            &sources,
            &manifests,
            &files,
            last.as_ref(),
            &cache,
            options.progress,
        );
        drop(last);

        let (snapshot, saved) = rayon::join(
            || write_snapshot(&sources, &files, &linked),
            || self.save(&cache, &files, &linked),
        );
        if let Err(error) = saved {
            warnings.push(self.cannot_save(&error));
        }
        if cache.is_damaged() || warm.is_damaged() {
            warnings.push("a cache was damaged, so some files were parsed again".to_owned());
        }
        if let Some(path) = options.facts_out {
            let all = files
                .iter()
                .map(|file| (file.key(), file.bytes()))
                .collect();
            FactCache::write(path, portable_label(), all).map_err(Error::io("write", path))?;
        }

        problems.extend(linked.problems);
        problems.sort();
        let hashes = (files.iter().map(|file| (file.hash, file.was_readable))).chain(
            contents
                .iter()
                .map(|it| (it.hash(), !matches!(it, Content::Unreadable(_)))),
        );
        let checksum = Snapshot::read(snapshot.bytes())
            .expect("it was just written")
            .checksum();
        let stamps = self.stamps_of(&hashes.collect::<Vec<_>>());
        let parsed = files
            .iter()
            .filter(|file| matches!(file.facts, Held::New(_)))
            .count();
        Ok(Built {
            snapshot,
            is_foreign: files
                .iter()
                .any(|file| matches!(file.facts, Held::Foreign(..))),
            stamps: Stamps {
                snapshot: checksum,
                problems,
                ..stamps
            },
            work: Work {
                parsed,
                resolved: linked.resolved,
            },
            warnings,
        })
    }

    fn warm_cache(&self, warnings: &mut Vec<String>) -> FactCache {
        let Some(path) = self.options.facts_in else {
            return FactCache::default();
        };
        let problem = match Pack::open(path) {
            Ok(pack) if pack.label == portable_label() => return FactCache::of(path.into(), pack),
            Ok(_) => "another version of foreword wrote it".to_owned(),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => "it is damaged".to_owned(),
            Err(error) => error.to_string(),
        };
        warnings.push(format!(
            "the warm cache {} is not used: {problem}",
            path.display()
        ));
        FactCache::default()
    }

    /// Neither foreign facts nor links made from them enter the cache.
    fn save(&self, cache: &FactCache, files: &[Extracted], linked: &Linked) -> io::Result<()> {
        self.enter_cache()?;
        let is_foreign = files
            .iter()
            .any(|file| matches!(file.facts, Held::Foreign(..)));
        if let Some(label) = linked.label.filter(|_| !is_foreign) {
            let runs = files
                .iter()
                .zip(&linked.links)
                .map(|(it, links)| (it.key(), links.to_bytes()));
            Pack::write(&self.slot("links"), label, runs)?;
        }
        let new = files
            .iter()
            .filter(|file| matches!(file.facts, Held::New(_)));
        let wanted = || {
            let mut keys: FxHashSet<_> = files.iter().map(Extracted::key).collect();
            for pack in cache::files_in(&self.folder, "links")
                .iter()
                .flat_map(|it| Pack::open(it))
            {
                keys.extend(pack.runs().iter().map(|run| run.key));
            }
            keys
        };
        cache.add(
            &self.folder,
            *BUILD,
            new.map(|it| (it.key(), it.bytes())).collect(),
            wanted,
        )?;
        self.options.cache.trim(&self.folder);
        Ok(())
    }
}

fn write_snapshot(sources: &[Source], files: &[Extracted], linked: &Linked) -> Aligned {
    let entries = sources
        .iter()
        .zip(files)
        .zip(&linked.links)
        .map(|((source, file), links)| {
            let (path, language) = (source.path, source.language.name());
            Entry {
                path,
                language,
                hash: file.hash,
                facts: source.facts,
                links,
            }
        });
    snapshot::write(&entries.collect::<Vec<_>>(), foreword_grammars::VERSION)
}
