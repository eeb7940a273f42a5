//! The [`Table`] as the work on one file sees it. It is the only way to other files, and records
//! all that an update has to check.

use super::table::{Entry, ImportTarget, Namespace, Table};
use crate::tracking::Recorder;
use foreword_grammars::family::Source;
use foreword_graph::FileId;
use foreword_graph::facts::{DefId, Facts, ImportId, Key};

#[derive(Clone, Copy)]
pub struct TableView<'t> {
    table: &'t Table<'t>,
    recorder: &'t Recorder<'t>,
}

impl<'t> TableView<'t> {
    pub fn new(table: &'t Table<'t>, recorder: &'t Recorder<'t>) -> Self {
        Self { table, recorder }
    }

    pub fn source(self, file: FileId) -> &'t Source<'t> {
        self.recorder.record_file(file);
        self.table.source(file)
    }

    pub fn facts(self, file: FileId) -> Facts<'t> {
        self.source(file).facts
    }

    /// The namespace that a definition opens.
    pub fn namespace_of(self, file: FileId, def: DefId) -> Namespace {
        self.recorder.record_file(file);
        self.table.namespaces[file.index()][def.index()]
    }

    /// Where each import of a file leads.
    pub fn import_targets(self, file: FileId) -> &'t [ImportTarget] {
        self.table.imports.get(file, self.recorder)
    }

    pub fn import_target(self, file: FileId, import: ImportId) -> Option<ImportTarget> {
        self.import_targets(file).get(import.index()).copied()
    }

    /// What a namespace declares under a name, in any file.
    pub fn entries(self, namespace: Namespace, name: Key) -> &'t [Entry] {
        self.table.entries.get((namespace, name), self.recorder)
    }

    /// The declarations and extensions of a type.
    pub fn parts(self, class: Namespace) -> &'t [Entry] {
        self.table.parts.get(class, self.recorder)
    }

    /// The namespace around a named namespace or type.
    pub fn outer(self, namespace: Namespace) -> Option<Namespace> {
        let outer = self.table.outer.get(namespace, self.recorder);
        outer.first().copied()
    }

    /// Whether the repository declares a namespace or a type with this path.
    pub fn is_declared(self, namespace: Namespace) -> bool {
        self.outer(namespace).is_some()
    }
}
