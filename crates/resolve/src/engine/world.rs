//! What is shared by the work on all files of one family.

use super::glob_index::GlobIndex;
use super::semantics::Semantics;
use super::services::Services;
use crate::tracking::{AnyIndex, Digest, FileKeys, LocatorQuery, Tracked};
use foreword_grammars::family::{Family, Locator, Problems, Project, Source};
use foreword_graph::FileId;
use foreword_graph::facts::{Facts, Import, Key};
use rustc_hash::FxHashSet;

/// The files that can import each other, with their library and their language's rules.
///
/// Indexes are built from it. A resolver sees it only through a `WorldView`, which records.
pub struct World<'a> {
    pub family: &'static Family,
    pub semantics: Box<dyn Semantics>,
    pub locator: Box<dyn Locator + 'a>,
    /// Empty until [`GlobIndex::build`] has run, which needs the rest of the world.
    pub globs: GlobIndex,
    pub services: Services,
    pub file_keys: FileKeys,
    /// Holds the files of the other families too, since a [`FileId`] counts them all.
    project: Project<'a>,
    /// Their ids follow those of the sources.
    stubs: Vec<Facts<'a>>,
    standard_names: FxHashSet<Key>,
}

impl<'a> World<'a> {
    pub fn new(
        family: &'static Family,
        semantics: Box<dyn Semantics>,
        project: Project<'a>,
        file_keys: &FileKeys,
        problems: &mut Problems,
    ) -> Self {
        let (stubs, locator) = rayon::join(
            || family.library().iter().map(|facts| facts.view()).collect(),
            || (family.locator)(project, problems),
        );
        let standard_names = family.standard_names.split_whitespace().map(Key::of);
        Self {
            family,
            semantics,
            locator,
            globs: GlobIndex::empty(file_keys),
            services: Services::new(project, file_keys),
            file_keys: file_keys.clone(),
            project,
            stubs,
            standard_names: standard_names.collect(),
        }
    }

    /// The family's source files, then its stubs.
    pub fn files(&self) -> Vec<FileId> {
        let sources = self.project.files_of(self.family.id).map(|(file, _)| file);
        let stubs = (0..self.stubs.len()).map(|index| self.stub(index));
        sources.chain(stubs).collect()
    }

    /// The family's source files, with those of other languages that declare into its packages.
    pub fn sources_sharing_packages(&self) -> impl Iterator<Item = FileId> {
        let own = self.family.stub_language.id().family();
        let files = (0..self.project.sources.len()).map(FileId::at);
        files.filter(move |&file| self.source(file).language.id().family() == own)
    }

    /// `file` must be no stub.
    pub fn source(&self, file: FileId) -> &'a Source<'a> {
        &self.project.sources[file.index()]
    }

    #[inline]
    pub fn facts(&self, file: FileId) -> &Facts<'a> {
        let sources = self.project.sources;
        match sources.get(file.index()) {
            Some(source) => &source.facts,
            None => &self.stubs[file.index() - sources.len()],
        }
    }

    #[inline]
    pub fn is_stub(&self, file: FileId) -> bool {
        file.index() >= self.project.sources.len()
    }

    /// The stub that holds the built-in names.
    pub fn builtins_stub(&self) -> Option<FileId> {
        (!self.stubs.is_empty()).then(|| self.stub(0))
    }

    /// The stub that declares the names of a library's package.
    pub fn stub_of_package(&self, package: &str) -> Option<FileId> {
        let mut stubs = self.family.stubs.iter();
        let index = stubs.position(|stub| stub.packages.contains(&package))?;
        Some(self.stub(index))
    }

    /// The stub for the package at this dotted path, or for one around it.
    pub fn stub_around(&self, path: &str) -> Option<FileId> {
        let is_around = |package: &&str| {
            let inside = path.strip_prefix(package);
            inside.is_some_and(|inside| inside.is_empty() || inside.starts_with('.'))
        };
        let mut stubs = self.family.stubs.iter();
        let index = stubs.position(|stub| stub.packages.iter().any(is_around))?;
        Some(self.stub(index))
    }

    /// Whether the family lists it as a built-in name of which nothing more is known.
    pub fn is_standard_name(&self, name: Key) -> bool {
        self.standard_names.contains(&name)
    }

    fn stub(&self, index: usize) -> FileId {
        FileId::at(self.project.sources.len() + index)
    }
}

impl Tracked for World<'_> {
    fn file_keys(&self) -> &FileKeys {
        &self.file_keys
    }

    /// All that the locator says of the file alone.
    fn place_of(&self, file: FileId) -> u64 {
        let locator = &self.locator;
        let mut digest = self
            .file_keys
            .digest()
            .and(locator.parent(file))
            .and(locator.root(file))
            .and(locator.outer_scope(file))
            .and(locator.unit(file))
            .and(locator.is_test(file));
        for items in self.facts(file).imports.chunk_by(are_of_one_module) {
            digest = digest.and(locator.locate(file, &items[0]));
        }
        digest.finish()
    }

    fn indexes(&self) -> Vec<&dyn AnyIndex> {
        [
            self.globs.indexes(),
            self.services.indexes(),
            self.semantics.indexes(),
        ]
        .concat()
    }

    fn answer<'k>(&self, query: LocatorQuery, digest: Digest<'k>) -> Digest<'k> {
        query.ask(&*self.locator, digest)
    }

    fn fingerprint(&self) -> u64 {
        self.locator.fingerprint()
    }
}

/// Whether two imports differ only in the item that they take, and in their line.
fn are_of_one_module(one: &Import, other: &Import) -> bool {
    let with_same_item = Import {
        expr: one.expr,
        line: one.line,
        ..*other
    };
    *one == with_same_item
}
