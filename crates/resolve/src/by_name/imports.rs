//! Tells what an import names, and where it leads.

use super::files::FileSearch;
use super::lookup::Lookup;
use super::meaning::{Meaning, Usage};
use super::table::{ImportTarget, Namespace};
use foreword_grammars::query_based::Beyond;
use foreword_graph::facts::{DefId, Facts, Import, ImportId, Name};
use foreword_graph::links::LocatedImport;
use foreword_graph::{FileId, Origin};

/// What an import statement names.
pub enum ImportForm {
    File(FileSearch),
    /// A type, a function or a namespace, by the dotted path in [`Import::path`].
    Declaration,
}

impl ImportForm {
    /// Of the imports of files, only a library's has an [`Import::package`].
    pub fn of(facts: Facts, import: &Import) -> Self {
        if import.path.get().is_some() {
            Self::Declaration
        } else if facts.text(import.package).is_empty() {
            Self::File(FileSearch::Local)
        } else {
            Self::File(FileSearch::Library)
        }
    }
}

impl<'t> Lookup<'t> {
    /// What an import of `file` means as an expression.
    pub fn eval_import(&mut self, file: FileId, id: ImportId, usage: Usage) -> Option<Meaning> {
        match self.table.import_target(file, id)? {
            // A file that is imported under a name stands for the table that it returns, whose name
            // is the file's qualifier.
            ImportTarget::File { file: imported, .. } => {
                let facts = self.facts(imported);
                let name = facts.text(facts.def(DefId::FILE).qualifier);
                let home = self.table.namespace_of(imported, DefId::FILE);
                Some(Meaning::Namespace(home.child(name)))
            }
            ImportTarget::Other => {
                let import = &self.facts(file).imports[id.index()];
                self.imported_declaration(file, import, usage)
            }
        }
    }

    fn imported_declaration(
        &mut self,
        file: FileId,
        import: &Import,
        usage: Usage,
    ) -> Option<Meaning> {
        let path = self.facts(file).text(import.path);
        let names: Vec<_> = path.split('.').map(Name::new).collect();

        // A path such as `__MODULE__.Inner` starts at the module around the import.
        let (first, rest) = names.split_first()?;
        if self.language.this.contains(&first.text) {
            let (class, _) = self.class_around(file, import.scope)?;
            return self.follow_path(class, rest);
        }

        let (&last, leading) = names.split_last()?;
        let mut starts = Vec::new();
        if self.language.beyond == Beyond::OuterNamespaces {
            let own = self.table.namespace_of(file, import.scope);
            starts.extend(std::iter::successors(Some(own), |&inner| {
                self.table.outer(inner)
            }));
        }
        starts.push(Namespace::top(self.language));

        starts.into_iter().find_map(|start| {
            let owner = self.follow_path(start, leading)?;
            self.member(owner, last, usage)
        })
    }

    /// The type or namespace that these names lead to from `start`.
    fn follow_path(&mut self, start: Namespace, names: &[Name<'t>]) -> Option<Meaning> {
        let mut meaning = Meaning::Namespace(start);
        for &name in names {
            meaning = self.member(meaning, name, Usage::Type)?;
        }
        Some(meaning)
    }

    /// Where an import of this file leads.
    pub fn locate_import(&mut self, id: ImportId) -> LocatedImport {
        let facts = self.table.facts(self.file);
        let import = &facts.imports[id.index()];
        match self.table.import_target(self.file, id) {
            Some(ImportTarget::File { file, .. }) => internal(Some(file)),
            Some(ImportTarget::Other) | None => self.locate_declaration(import),
        }
    }

    fn locate_declaration(&mut self, import: &Import) -> LocatedImport {
        let facts = self.table.facts(self.file);
        let meaning = self.eval_imported_item(import.expr);
        let is_found = meaning != Meaning::Unknown;
        if let Some(entries) = meaning.into_entries() {
            return internal(self.main_declaration(&entries).map(|entry| entry.file));
        }

        let origin = if facts.text(import.package).is_empty() {
            Origin::Missing
        } else if is_found {
            Origin::Internal
        } else if (self.language.is_standard)(facts.text(import.specifier)) {
            Origin::Stdlib
        } else {
            Origin::External
        };
        LocatedImport {
            origin,
            file: FileId::NONE,
        }
    }
}

/// Leads into the repository, and to one file of it if that is known.
fn internal(file: Option<FileId>) -> LocatedImport {
    LocatedImport {
        origin: Origin::Internal,
        file: file.unwrap_or(FileId::NONE),
    }
}
