//! The world as the work on one file sees it. It is the resolver's only way to other files, and
//! records all that an update has to check.
//!
//! A new question to the locator gets a method here. If it is about a file alone, add its answer to
//! `World::place_of`. If it involves a name, give it a [`LocatorQuery`].

use super::glob_index::GlobIndex;
use super::services::Services;
use super::world::World;
use crate::tracking::{LocatorQuery, Recorder};
use foreword_grammars::family::{AutoImport, Locator, Module, Source, Unit};
use foreword_graph::FileId;
use foreword_graph::facts::{DefId, Facts, Import, Key, Name, Space};

#[derive(Clone, Copy)]
pub struct WorldView<'s> {
    world: &'s World<'s>,
    /// What a look-up in an [`Index`](crate::tracking::Index) takes.
    pub recorder: &'s Recorder<'s>,
}

impl<'s> WorldView<'s> {
    pub fn new(world: &'s World<'s>, recorder: &'s Recorder<'s>) -> Self {
        Self { world, recorder }
    }

    #[inline]
    pub fn facts(self, file: FileId) -> &'s Facts<'s> {
        self.recorder.record_file(file);
        self.world.facts(file)
    }

    /// `file` must be no stub.
    pub fn source(self, file: FileId) -> &'s Source<'s> {
        self.recorder.record_file(file);
        self.world.source(file)
    }

    pub fn globs(self) -> &'s GlobIndex {
        &self.world.globs
    }

    pub fn services(self) -> &'s Services {
        &self.world.services
    }
}

/// The library, which is the same in every run.
impl WorldView<'_> {
    #[inline]
    pub fn is_stub(self, file: FileId) -> bool {
        self.world.is_stub(file)
    }

    pub fn builtins_stub(self) -> Option<FileId> {
        self.world.builtins_stub()
    }

    pub fn stub_of_package(self, package: &str) -> Option<FileId> {
        self.world.stub_of_package(package)
    }

    pub fn stub_around(self, path: &str) -> Option<FileId> {
        self.world.stub_around(path)
    }

    pub fn is_standard_name(self, name: Key) -> bool {
        self.world.is_standard_name(name)
    }
}

/// The questions of [`Locator`], which describes them.
impl<'s> WorldView<'s> {
    pub fn locate(self, file: FileId, import: &Import) -> Module<'s> {
        self.locator_for(file).locate(file, import)
    }

    pub fn parent(self, file: FileId) -> Option<(FileId, DefId)> {
        self.locator_for(file).parent(file)
    }

    pub fn root(self, file: FileId) -> FileId {
        self.locator_for(file).root(file)
    }

    pub fn outer_scope(self, file: FileId) -> Option<FileId> {
        self.locator_for(file).outer_scope(file)
    }

    pub fn unit(self, file: FileId) -> Unit<'s> {
        self.locator_for(file).unit(file)
    }

    pub fn is_test(self, file: FileId) -> bool {
        self.locator_for(file).is_test(file)
    }

    pub fn child(self, parent: Module, name: &str) -> Option<Module<'s>> {
        let query = match parent {
            Module::Scope(file, scope) => {
                self.recorder.record_file(file);
                LocatorQuery::ChildOfScope { file, scope, name }
            }
            Module::Folder(folder) => LocatorQuery::ChildOfFolder { folder, name },
            Module::Package(_) | Module::External(_) | Module::Standard(_) | Module::Missing => {
                return None;
            }
        };
        self.recorder.record_query(query);
        self.world.locator.child(parent, name)
    }

    pub fn global(self, file: FileId, name: Name, space: Space) -> Option<Module<'s>> {
        self.record_unbound(file, name.text, space);
        self.locator_for(file).global(file, name, space)
    }

    pub fn ambient(self, file: FileId, name: Name, space: Space) -> &'s [(FileId, DefId)] {
        self.record_unbound(file, name.text, space);
        self.locator_for(file).ambient(file, name, space)
    }

    pub fn auto_imports(self, file: FileId, name: Name<'s>, space: Space) -> Vec<AutoImport<'s>> {
        self.record_unbound(file, name.text, space);
        self.locator_for(file).auto_imports(file, name, space)
    }

    pub fn package_with(self, file: FileId, dependency: &str) -> Option<&'s str> {
        let query = LocatorQuery::PackageWith { file, dependency };
        self.recorder.record_query(query);
        self.locator_for(file).package_with(file, dependency)
    }

    fn record_unbound(self, file: FileId, name: &str, space: Space) {
        let query = LocatorQuery::Unbound { file, name, space };
        self.recorder.record_query(query);
    }

    /// The locator, for a question about `file`.
    #[inline]
    fn locator_for(self, file: FileId) -> &'s dyn Locator {
        self.recorder.record_file(file);
        &*self.world.locator
    }
}
