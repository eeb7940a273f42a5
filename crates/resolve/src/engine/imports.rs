//! Tells where a file's imports lead, and which names it re-exports.

use super::resolver::Resolver;
use super::ty::{Hit, Ty};
use foreword_base::paths;
use foreword_grammars::family::Module;
use foreword_graph::facts::{Binding, BindingFlags, BindingId, DefId, Expr, ExprId, Import, Key};
use foreword_graph::links::{LinkedReexport, LocatedImport};
use foreword_graph::{FileId, ImportFlags, Kind, Origin};
use rustc_hash::FxHashSet;

impl<'s> Resolver<'s> {
    /// The module that an import leads to: the item if that is one, or else the one that holds it.
    pub fn locate_import(&mut self, import: &Import) -> LocatedImport {
        self.start_reference();
        if let Some(packaged) = self.packaged {
            return packaged.locate_import(self, import);
        }
        let facts = self.facts(self.file);

        // Tries ever shorter prefixes of the path.
        let mut path = import.expr;
        while let Expr::Member { base, .. } = facts.expr(path) {
            if let Some(located) = self.locate_inner_segment(path) {
                return located;
            }
            path = base;
        }
        self.locate_first_segment(path)
    }

    /// Where `a.b` leads, if it is a module of the repository that the import depends on.
    fn locate_inner_segment(&mut self, path: ExprId) -> Option<LocatedImport> {
        let hits = self.hits(self.file, path);
        let module = hits.iter().find_map(|&hit| self.as_module(hit));
        // A module that another one only imports is not what the statement depends on.
        let is_dependency =
            self.semantics.import_paths_follow_aliases() || self.names_child_module(path);

        match module? {
            Ty::Module(module) if is_dependency && !self.is_in_stub(module) => {
                Some(internal(module.file))
            }
            Ty::Folder(_) => Some(internal(FileId::NONE)),
            _ => None,
        }
    }

    fn locate_first_segment(&mut self, segment: ExprId) -> LocatedImport {
        let hits = self.hits(self.file, segment);
        match hits.iter().find_map(|&hit| self.as_module(hit)) {
            Some(Ty::Module(module)) if !self.is_in_stub(module) => internal(module.file),
            Some(Ty::Folder(_)) => internal(FileId::NONE),
            Some(Ty::Library(library)) => LocatedImport {
                origin: if library.is_standard {
                    Origin::Stdlib
                } else {
                    Origin::External
                },
                file: FileId::NONE,
            },
            _ if hits.is_empty() => LocatedImport::default(),
            // The path starts at something that the file can already name, such as an enum.
            _ => internal(self.file),
        }
    }

    /// The type of a hit that may be a module.
    fn as_module(&self, hit: Hit<'s>) -> Option<Ty<'s>> {
        if let Hit::Plain(ty) = hit {
            return Some(ty);
        }
        let definition = hit.definition()?;
        let is_inline_module =
            self.world.facts(definition.file).def(definition.def).kind == Kind::Module;
        (is_inline_module && self.semantics.import_paths_follow_aliases())
            .then_some(Ty::Module(definition))
    }

    /// Whether `a.b` names a module that lies in `a`.
    fn names_child_module(&mut self, path: ExprId) -> bool {
        let facts = self.facts(self.file);
        let Expr::Member { base, name, .. } = facts.expr(path) else {
            return false;
        };
        match self.eval(self.file, base) {
            Ty::Module(parent) => {
                let parent = Module::Scope(parent.file, parent.def);
                !self.child_module(parent, facts.name(name)).is_empty()
            }
            Ty::Folder(_) => true,
            _ => false,
        }
    }

    /// The names that the file offers to others without defining them. `located` tells where each
    /// of its imports leads.
    pub fn reexports(&mut self, located: &[LocatedImport]) -> Vec<LinkedReexport> {
        let facts = self.facts(self.file);
        let passed_on = self.imports_passed_on(located);
        let is_implied = |binding: &Binding| {
            passed_on.contains(&binding.value)
                && !binding.flags.contains(BindingFlags::PRIVATE)
                // `import package.module` binds the package's own name, which is not re-exported.
                && (binding.key == Key::GLOB || matches!(facts.expr(binding.value), Expr::Member { .. }))
        };

        let mut reexports = Vec::new();
        for (index, binding) in facts.bindings.iter().enumerate() {
            let is_module_alias = binding
                .flags
                .contains(BindingFlags::ALIAS | BindingFlags::MEMBER)
                && matches!(facts.def(binding.scope).kind, Kind::File | Kind::Module);
            if is_module_alias
                && (binding.flags.contains(BindingFlags::EXPORTED) || is_implied(binding))
            {
                self.start_reference();
                reexports.push(LinkedReexport {
                    binding: BindingId::at(index),
                    file: self.globbed_file(binding).unwrap_or(FileId::NONE),
                });
            }
        }
        reexports
    }

    /// The expressions of the imports that the file re-exports without saying so.
    fn imports_passed_on(&mut self, located: &[LocatedImport]) -> FxHashSet<ExprId> {
        let file_name = paths::file_name(self.world.source(self.file).path);
        if !(self.family.exports_imports)(file_name) {
            return FxHashSet::default();
        }
        let imports = self.facts(self.file).imports.iter().zip(located);
        imports
            .filter(|(_, located)| matches!(located.origin, Origin::Internal | Origin::Missing))
            .filter(|(import, _)| !import.flags.contains(ImportFlags::TYPE_ONLY))
            .map(|(import, _)| import.expr)
            .collect()
    }

    /// The source file that a binding imports whole, if it is such a glob.
    fn globbed_file(&mut self, binding: &Binding) -> Option<FileId> {
        if binding.key != Key::GLOB {
            return None;
        }
        match self.eval(self.file, binding.value) {
            Ty::Module(module) if module.def == DefId::FILE && !self.is_in_stub(module) => {
                Some(module.file)
            }
            _ => None,
        }
    }
}

fn internal(file: FileId) -> LocatedImport {
    LocatedImport {
        origin: Origin::Internal,
        file,
    }
}
