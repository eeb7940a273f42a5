//! Resolves the files that a change can reach, and takes the links of the rest from the last run.

use super::extract::Extracted;
use super::{Progress, Step};
use crate::cache::facts::FactCache;
use crate::cache::pack::Pack;
use crate::listing::{self, Hash, Note};
use foreword_grammars::family::{Manifest, Source};
use foreword_graph::FileId;
use foreword_graph::links::{FileLinks, Located};
use foreword_resolve::Program;
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Linked {
    pub links: Vec<FileLinks>,
    /// Links can be reused only under the same label. None if they may not be at all.
    pub label: Option<Hash>,
    pub resolved: usize,
    pub problems: Vec<Note>,
}

/// `last` has a run of links for each file, under the key of the facts that they came from.
pub fn link(
    sources: &[Source],
    manifests: &[Manifest],
    files: &[Extracted],
    last: Option<&Pack>,
    cache: &FactCache,
    progress: Progress,
) -> Linked {
    let program = Program::new(sources, manifests);
    let fingerprint = program.fingerprint().to_le_bytes();
    let paths = sources.iter().map(|source| source.path.as_bytes());
    let label = listing::hash_of(paths.chain([&fingerprint[..], &crate::cache::BUILD[..]]));
    let last = last.filter(|pack| pack.label == label && pack.runs().len() == sources.len());

    let reshaped = |index: usize| {
        let (before, now) = (
            last.map(|pack| pack.runs()[index].key),
            sources[index].facts,
        );
        before != Some(files[index].key())
            && !before
                .and_then(|key| cache.get(key))
                .is_some_and(|(_, before)| {
                    before.summary.flags == now.summary.flags && before.same_shape(&now)
                })
    };
    let reshaped: Vec<_> = (0..sources.len()).into_par_iter().map(reshaped).collect();
    let reused = |index: usize| {
        let pack = last.filter(|_| !reshaped[index])?;
        let links = FileLinks::read(pack.bytes(&pack.runs()[index])?)?;
        links
            .consulted
            .iter()
            .all(|file| !reshaped[file.index()])
            .then_some(links)
    };

    let (done, resolved) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let links_of = |index: usize| {
        progress(
            Step::Resolving,
            done.fetch_add(1, Relaxed) + 1,
            sources.len(),
        );
        reused(index).or_else(|| {
            resolved.fetch_add(1, Relaxed);
            catch_unwind(AssertUnwindSafe(|| program.resolve(FileId::at(index)))).ok()
        })
    };
    let links: Vec<_> = (0..sources.len())
        .into_par_iter()
        .with_max_len(4)
        .map(links_of)
        .collect();

    let mut problems: Vec<_> = program
        .problems()
        .iter()
        .map(|(path, reason)| Note::new(path, reason))
        .collect();
    let label = links.iter().all(Option::is_some).then_some(label);
    let links = links.into_iter().zip(sources).map(|(links, source)| {
        links.unwrap_or_else(|| {
            problems.push(Note::new(source.path, super::OWN_FAULT));
            let imports = vec![Located::default(); source.facts.imports.len()];
            FileLinks {
                imports,
                ..FileLinks::default()
            }
        })
    });
    Linked {
        links: links.collect(),
        label,
        resolved: resolved.into_inner(),
        problems,
    }
}
