//! Resolves each file's references to definitions. It does no I/O and knows no language by name.
//!
//! Types are worked out on demand, backwards from a reference. Each file has a session of its own
//! that remembers what it found and which files it read, so results depend on no order of work,
//! and an update redoes only the files that read a changed one.

mod bindings;
mod by_name;
mod calls;
mod eval;
mod generics;
mod impl_index;
mod impls;
mod inherit;
mod links;
mod members;
mod modules;
mod names;
mod narrow;
mod overloads;
mod reexports;
mod routes;
mod session;
mod ty;

use foreword_grammars::family::{Family, Locator, Manifest, Problems, Project, Source};
use foreword_grammars::{FAMILIES, Language};
use foreword_graph::FileId;
use foreword_graph::facts::{Facts, Key};
use foreword_graph::links::FileLinks;
use impl_index::ImplIndex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use session::Session;
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3;

/// All files, with what resolution needs to know of them as a whole.
pub struct Program<'a> {
    sources: &'a [Source<'a>],
    /// One for each family that has a file.
    worlds: Vec<Option<World<'a>>>,
    /// Serves the query-based languages, in place of a world.
    namespaces: by_name::Table<'a>,
    problems: Problems,
    fingerprint: u64,
}

/// The files that can import each other, with their library.
struct World<'a> {
    family: &'static Family,
    sources: &'a [Source<'a>],
    /// Numbered after the sources.
    stubs: Vec<Facts<'a>>,
    standard_names: FxHashSet<Key>,
    route_calls: FxHashSet<Key>,
    locator: Box<dyn Locator + 'a>,
    impls: ImplIndex,
}

impl<'a> Program<'a> {
    /// Both lists are sorted by path. Runs on the current `rayon` pool.
    pub fn new(sources: &'a [Source<'a>], manifests: &'a [Manifest<'a>]) -> Self {
        let project = Project { sources, manifests };
        let (worlds, problems): (Vec<_>, Vec<_>) = (FAMILIES.par_iter())
            .map(|&family| {
                let mut problems = Problems::new();
                let is_used = project.files_of(family).next().is_some();
                (
                    is_used.then(|| World::new(family, project, &mut problems)),
                    problems,
                )
            })
            .unzip();
        let mut problems = problems.concat();
        problems.sort();
        problems.dedup();

        let mut hasher = Xxh3::new();
        sources
            .iter()
            .for_each(|source| source.path.hash(&mut hasher));
        manifests
            .iter()
            .for_each(|manifest| (manifest.path, manifest.text).hash(&mut hasher));
        for world in worlds.iter().flatten() {
            (world.locator.fingerprint(), world.impls.fingerprint).hash(&mut hasher);
        }
        let namespaces = by_name::Table::new(project);
        namespaces.fingerprint.hash(&mut hasher);
        Self {
            sources,
            worlds,
            namespaces,
            problems,
            fingerprint: hasher.digest(),
        }
    }

    /// A hash of all that a file's links depend on besides its own facts and those it consulted:
    /// the paths, the manifests, the module tree and the `impl` blocks.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Each manifest that could not be read, with the reason.
    pub fn problems(&self) -> &[(String, String)] {
        &self.problems
    }

    /// Resolves one file. The result does not depend on which others were resolved before.
    pub fn resolve(&self, file: FileId) -> FileLinks {
        if let Language::QueryBased(_) = self.sources[file.index()].language {
            return self.namespaces.resolve(file);
        }
        let world = &self.worlds[self.sources[file.index()].language.family().index()];
        let link = |world| Session::run(world, file, |session| session.link());
        world.as_ref().map(link).unwrap_or_default()
    }
}

impl<'a> World<'a> {
    fn new(family: &'static Family, project: Project<'a>, problems: &mut Problems) -> Self {
        let (stubs, locator) = rayon::join(
            || family.library().iter().map(|facts| facts.view()).collect(),
            || (family.locator)(project, problems),
        );
        let mut world = Self {
            family,
            sources: project.sources,
            stubs,
            standard_names: family
                .standard_names
                .split_whitespace()
                .map(Key::of)
                .collect(),
            locator,
            route_calls: routes::call_names(family.frameworks),
            impls: ImplIndex::default(),
        };
        if family.id.eq(&foreword_grammars::family::FamilyId::Rust) {
            let stubs = (0..world.stubs.len()).map(|index| world.stub(index));
            let files: Vec<_> = project
                .files_of(family)
                .map(|(id, _)| id)
                .chain(stubs)
                .collect();
            world.impls = ImplIndex::new(&world, &files);
        }
        world
    }

    fn stub(&self, index: usize) -> FileId {
        FileId::at(self.sources.len() + index)
    }

    fn is_stub(&self, file: FileId) -> bool {
        file.index() >= self.sources.len()
    }

    #[inline]
    fn facts(&self, file: FileId) -> &Facts<'a> {
        match self.sources.get(file.index()) {
            Some(source) => &source.facts,
            None => &self.stubs[file.index() - self.sources.len()],
        }
    }
}
