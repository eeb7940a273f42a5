//! Prepares each family of languages, and hands each file to its own.

use crate::engine::glob_index::GlobIndex;
use crate::engine::resolver::Resolver;
use crate::engine::world::World;
use crate::requests::{self, Outlines};
use crate::resolved::ResolvedFile;
use crate::routes::{self, RouteCalls};
use crate::tracking::{FileKeys, Tracked};
use crate::{by_name, semantics};
use foreword_grammars::Manifest;
use foreword_grammars::family::{Family, FamilyId, Problems, Project, Source};
use foreword_grammars::{FAMILIES, Language};
use foreword_graph::FileId;
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// All files, with what resolution needs to know of them as a whole.
pub struct Program<'a> {
    project: Project<'a>,
    file_keys: FileKeys,
    /// In the order of [`FAMILIES`], with none for a family that has no file or is not typed.
    typed: Vec<Option<TypedFamily<'a>>>,
    /// The declarations of the query-based languages.
    namespaces: by_name::Table<'a>,
    problems: Problems,
}

impl<'a> Program<'a> {
    /// Both lists are sorted by path. Runs on the current `rayon` pool.
    pub fn new(sources: &'a [Source<'a>], manifests: &'a [Manifest<'a>]) -> Self {
        let project = Project { sources, manifests };
        let file_keys = FileKeys::new(sources);
        let (typed, problems): (Vec<_>, Vec<_>) = FAMILIES
            .par_iter()
            .map(|&family| {
                let mut problems = Problems::new();
                let typed = TypedFamily::new(family, project, &file_keys, &mut problems);
                (typed, problems)
            })
            .unzip();
        let namespaces = by_name::Table::new(project, &file_keys);

        let mut problems = problems.concat();
        problems.sort();
        problems.dedup();

        Self {
            project,
            file_keys,
            typed,
            namespaces,
            problems,
        }
    }

    /// Each manifest that could not be read, with the reason.
    pub fn problems(&self) -> &[(String, String)] {
        &self.problems
    }

    /// Resolves one file. The result does not depend on which others were resolved before.
    pub fn resolve(&self, file: FileId) -> ResolvedFile {
        if let Language::QueryBased(_) = self.project.sources[file.index()].language {
            return by_name::resolve(&self.namespaces, file);
        }
        match &self.typed[self.family_index(file)] {
            Some(family) => family.resolve(file),
            None => ResolvedFile::default(),
        }
    }
}

/// What an update compares.
impl Program<'_> {
    pub(crate) fn file_keys(&self) -> &FileKeys {
        &self.file_keys
    }

    /// The position of a file's family in [`FAMILIES`].
    pub(crate) fn family_index(&self, file: FileId) -> usize {
        self.project.sources[file.index()].language.family().index()
    }

    pub(crate) fn family_of(&self, file: FileId) -> Option<&dyn Tracked> {
        self.family_at(self.family_index(file))
    }

    /// See [`Tracked::place_of`]. A panic gives 0: it recurs when the file is resolved, which
    /// reports it.
    pub(crate) fn place_of(&self, file: FileId) -> u64 {
        let Some(family) = self.family_of(file) else {
            return 0;
        };
        catch_unwind(AssertUnwindSafe(|| family.place_of(file))).unwrap_or_default()
    }

    /// For each of [`FAMILIES`], a digest of all that its answers are worked out from.
    pub(crate) fn fingerprints(&self) -> Vec<u64> {
        let mut shared = self.file_keys.digest().and(self.file_keys.all());
        for manifest in self.project.manifests {
            shared = shared.and(manifest.path).and(manifest.text);
        }

        let fingerprint_of = |family: &dyn Tracked| {
            let mut digest = shared.and(family.fingerprint());
            for index in family.indexes() {
                digest = digest.and(index.fingerprint());
            }
            digest.finish()
        };
        (0..FAMILIES.len())
            .map(|index| self.family_at(index).map_or(0, fingerprint_of))
            .collect()
    }

    fn family_at(&self, index: usize) -> Option<&dyn Tracked> {
        if FAMILIES[index].id == FamilyId::QueryBased {
            return Some(&self.namespaces);
        }
        Some(&self.typed[index].as_ref()?.world)
    }
}

/// The files of one typed family, ready to be resolved.
struct TypedFamily<'a> {
    world: World<'a>,
    route_calls: RouteCalls,
    outlines: Outlines,
}

impl<'a> TypedFamily<'a> {
    fn new(
        family: &'static Family,
        project: Project<'a>,
        file_keys: &FileKeys,
        problems: &mut Problems,
    ) -> Option<Self> {
        let semantics = semantics::of(family.id)?;
        // A family with no file is not worth parsing its stubs for.
        project.files_of(family.id).next()?;

        let mut world = World::new(family, semantics, project, file_keys, problems);
        if world.semantics.packaged().is_none() {
            world.globs = GlobIndex::build(&world);
        }
        world.semantics.build_index(&world);
        Some(Self {
            route_calls: RouteCalls::of(family.frameworks),
            outlines: Outlines::new(project.sources.len()),
            world,
        })
    }

    fn resolve(&self, file: FileId) -> ResolvedFile {
        Resolver::run(&self.world, file, |resolver| {
            let mut links = resolver.link();
            routes::trace(resolver, &self.route_calls, &mut links);
            requests::trace(resolver, &self.outlines, &mut links);
            ResolvedFile {
                links,
                dependencies: resolver.world.recorder.finish(&self.world),
            }
        })
    }
}
