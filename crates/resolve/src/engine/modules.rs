//! The members of modules: what they define, re-export or take from a glob, and those of libraries.

use super::names::END;
use super::resolver::{List, MemoKey, Resolver};
use super::ty::{DefRef, Hit, Hits, Library, LibraryKind, Ty, names_class};
use foreword_grammars::family::{MODULE_VALUE, Module};
use foreword_graph::facts::{Ancestry, Binding, BindingFlags, DefId, Key, Name, Space, Tick};
use foreword_graph::{FileId, Kind};
use rustc_hash::FxHashSet;

/// How many modules are searched for a name that comes through glob imports.
const MAX_GLOBBED_MODULES: usize = 2048;

/// From where the glob imports of a scope are looked at.
#[derive(Clone, Copy)]
pub enum GlobViewpoint {
    /// From the scope's own code, at this moment.
    Inside(Tick),
    /// From a module that takes a member of the scope.
    Outside,
}

/// Whether a lookup finds the names that a module keeps from glob imports.
#[derive(Clone, Copy, PartialEq)]
enum PrivateNames {
    Included,
    Excluded,
}

/// A breadth-first search of the modules that a scope imports whole.
struct GlobSearch<'s> {
    start: DefRef,
    name: Name<'s>,
    space: Space,
    viewpoint: GlobViewpoint,
    /// The modules whose globs are searched, in order. `start` is the first.
    queue: Vec<DefRef>,
    queued: FxHashSet<DefRef>,
    hits: List<'s, Hit<'s>>,
}

impl<'s> Resolver<'s> {
    /// What `module.name` means.
    pub fn export(&mut self, module: DefRef, name: Name<'s>, space: Space) -> Hits<'s> {
        self.memoize_hits(MemoKey::Export(module, name.key, space), |this| {
            let own = this.declared_in(module, name, space, PrivateNames::Included);
            // An alias that leads nowhere may be `from . import name`, which means the child.
            if !matches!(own, [] | [Hit::Plain(Ty::Unknown)]) {
                return this.with_globbed_values(own, module, name, space);
            }

            let child = this.child_module(Module::Scope(module.file, module.def), name);
            if !child.is_empty() {
                return child;
            }

            let globbed = this.through_globs(module, name, space, GlobViewpoint::Outside);
            if !globbed.is_empty() || name == MODULE_VALUE {
                return globbed;
            }

            // An exported macro is a member of the root module, wherever it is defined.
            if space.contains(Space::MACRO) && module == this.root_module(module.file) {
                return this.ambient(module.file, name, Space::MACRO);
            }

            let value = this.module_value(module);
            this.member(module.file, value, name, space)
        })
    }

    /// A child module hides only the types of its name. So after `mod sort; pub use sort::*;`, the
    /// name `sort` also means a function in that module.
    fn with_globbed_values(
        &mut self,
        own: Hits<'s>,
        module: DefRef,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let is_only_a_module = match *own {
            [hit @ Hit::Bound { binding, .. }] if !binding.space.contains(Space::VALUE) => {
                matches!(self.type_of_hit(hit), Ty::Module(_))
            }
            [Hit::Plain(Ty::Module(_))] => true,
            _ => false,
        };
        if !is_only_a_module || !space.contains(Space::VALUE | Space::TYPE) {
            return own;
        }
        let values = self.through_globs(module, name, Space::VALUE, GlobViewpoint::Outside);
        self.arena.alloc_slice_copy(&[own, values].concat())
    }

    /// What a module is when it is used as a value, as in CommonJS.
    pub fn module_value(&mut self, module: DefRef) -> Ty<'s> {
        let hits = self.export(module, MODULE_VALUE, Space::VALUE);
        match self.type_of(hits) {
            Ty::Module(same) if same == module => Ty::Unknown,
            value => value,
        }
    }

    pub fn type_of_module(&self, module: Module<'s>) -> Ty<'s> {
        match module {
            Module::Scope(file, def) => Ty::Module(DefRef::new(file, def)),
            Module::Folder(path) => Ty::Folder(path),
            Module::Package(path) => Ty::Package(path),
            Module::External(path) => self.library(Library::external(path)),
            Module::Standard(path) => self.library(Library::standard(path)),
            Module::Missing => Ty::Unknown,
        }
    }

    /// A child module that the locator knows of, though `parent` does not declare it.
    pub fn child_module(&mut self, parent: Module, name: Name) -> Hits<'s> {
        match self.world.child(parent, name.text) {
            Some(child) => self.plain(self.type_of_module(child)),
            None => &[],
        }
    }

    /// The module that `ancestry` names, seen from `scope`.
    pub fn module_above(&mut self, scope: DefRef, ancestry: Ancestry) -> Option<DefRef> {
        if self.is_in_stub(scope) {
            return Some(DefRef::top_of(scope.file));
        }
        let steps = match ancestry {
            Ancestry::Root => return Some(self.root_module(scope.file)),
            Ancestry::Up(steps) => steps,
        };

        let mut module = self.module_around(scope)?;
        for _ in 0..steps {
            let declaring_scope = if module.def == DefId::FILE {
                let (file, def) = self.world.parent(module.file)?;
                DefRef::new(file, def)
            } else {
                self.parent(module)?
            };
            module = self.module_around(declaring_scope)?;
        }
        Some(module)
    }

    /// The innermost module that is `scope` or holds it.
    fn module_around(&mut self, mut scope: DefRef) -> Option<DefRef> {
        while !matches!(self.kind(scope), Kind::File | Kind::Module) {
            scope = self.parent(scope)?;
        }
        Some(scope)
    }

    fn root_module(&self, file: FileId) -> DefRef {
        DefRef::top_of(self.world.root(file))
    }

    /// The members that a module itself binds under a name, once it has run to its end.
    fn declared_in(
        &mut self,
        module: DefRef,
        name: Name,
        space: Space,
        private: PrivateNames,
    ) -> Hits<'s> {
        let bindings = self.bindings(module, name.key);
        self.in_force(module.file, bindings, space, END, |binding| {
            binding.flags.contains(BindingFlags::MEMBER)
                && (private == PrivateNames::Included
                    || !binding.flags.contains(BindingFlags::PRIVATE))
        })
    }

    /// Searches the modules that `scope` imports whole, then those that they do, the nearest first.
    pub fn through_globs(
        &mut self,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        viewpoint: GlobViewpoint,
    ) -> Hits<'s> {
        if self.bindings(scope, Key::GLOB).is_empty() {
            return &[];
        }

        let mut search = GlobSearch {
            start: scope,
            name,
            space,
            viewpoint,
            queue: vec![scope],
            queued: FxHashSet::default(),
            hits: self.list(),
        };
        for index in 0..MAX_GLOBBED_MODULES {
            let Some(&module) = search.queue.get(index) else {
                break;
            };
            self.search_module(module, &mut search);
            if self.is_exhausted() {
                return &[];
            }
            if !search.hits.is_empty() {
                break;
            }
        }
        if search.hits.is_empty() && search.queue.len() > MAX_GLOBBED_MODULES {
            self.cut_short();
        }
        search.hits.into_bump_slice()
    }

    /// Tries the globs of one module: in a barrel, only those that can lead to the name.
    fn search_module(&mut self, module: DefRef, search: &mut GlobSearch<'s>) {
        let index = self.world.globs();
        let recorder = self.world.recorder;
        let glob_count = self.bindings(module, Key::GLOB).len();
        if glob_count > 1
            && index.covers(module, recorder)
            && let Some(offering) = index.offering(search.name.key, recorder)
        {
            let mut scopes = self.with_visible_private_names(search.start);
            scopes.extend(offering);
            let positions = index.globs_importing(module, &scopes, recorder);
            self.search_globs(module, positions, search);
            if !search.hits.is_empty() {
                return;
            }
            if let Some(scopes) = index.with_reexporters(&scopes, recorder) {
                let positions = index.globs_importing(module, &scopes, recorder);
                self.search_globs(module, positions, search);
                return;
            }
        }
        self.search_globs(module, 0..glob_count, search);
    }

    /// The modules around `scope` whose private names its globs find, and which no index lists.
    fn with_visible_private_names(&mut self, scope: DefRef) -> Vec<DefRef> {
        let mut modules = Vec::new();
        while let Some(above) = self.module_above(scope, Ancestry::Up(modules.len() as u32))
            && !modules.contains(&above)
            && self.semantics.glob_sees_private(self, scope, above)
        {
            modules.push(above);
        }
        modules
    }

    /// Tries the globs of `module` that are at these positions, the last first.
    fn search_globs(
        &mut self,
        module: DefRef,
        positions: impl IntoIterator<Item = usize, IntoIter: DoubleEndedIterator>,
        search: &mut GlobSearch<'s>,
    ) {
        let globs = self.bindings(module, Key::GLOB);
        for position in positions.into_iter().rev() {
            if !self.spend_step() {
                return;
            }
            let glob = &globs[position];
            if self.is_glob_visible(glob, module, search.start, search.viewpoint) {
                let imported = self.eval(module.file, glob.value);
                for &option in imported.options() {
                    self.search_imported(option, search);
                }
            }
            // The latest glob that has the name wins, unless each may be for another build.
            if !search.hits.is_empty() && !self.semantics.has_build_variants() {
                return;
            }
        }
    }

    /// Whether a glob import of `module` counts in a search that began in `start`.
    fn is_glob_visible(
        &mut self,
        glob: &Binding,
        module: DefRef,
        start: DefRef,
        viewpoint: GlobViewpoint,
    ) -> bool {
        if module != start {
            let is_private = glob.flags.contains(BindingFlags::PRIVATE);
            return glob.flags.contains(BindingFlags::MEMBER)
                && (!is_private || self.semantics.glob_sees_private(self, start, module));
        }
        match viewpoint {
            GlobViewpoint::Inside(at) => {
                let is_in_force = glob.from <= at && (at < glob.until || at >= glob.resumes);
                glob.flags.contains(BindingFlags::LEXICAL) && is_in_force
            }
            GlobViewpoint::Outside => glob.flags.contains(BindingFlags::MEMBER),
        }
    }

    /// Looks in the module, or among the variants of the enum, that a glob imports.
    fn search_imported(&mut self, imported: Ty<'s>, search: &mut GlobSearch<'s>) {
        let (scope, private) = match imported {
            Ty::Module(module) => {
                if module == search.start || !search.queued.insert(module) {
                    return;
                }
                search.queue.push(module);
                if self.bindings(module, search.name.key).is_empty() {
                    return;
                }
                if self.semantics.glob_sees_private(self, search.start, module) {
                    (module, PrivateNames::Included)
                } else {
                    (module, PrivateNames::Excluded)
                }
            }
            Ty::Meta(&Ty::Instance(class, _)) => (class, PrivateNames::Included),
            _ => return,
        };
        let declared = self.declared_in(scope, search.name, search.space, private);
        search.hits.extend_from_slice(declared);
    }

    /// A member of a library: what a stub declares for it, or else just its longer path.
    pub fn library_member(
        &mut self,
        library: &'s Library<'s>,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let is_module = library.kind == LibraryKind::Item && !names_class(library.path);
        if is_module {
            let declared = self.declared_in_stub(library, name, space);
            if !declared.is_empty() {
                return declared;
            }
        }

        self.undeclared_member(library, name)
    }

    /// A member of a library that is known only by its path.
    pub fn undeclared_member(&mut self, library: &'s Library<'s>, name: Name<'s>) -> Hits<'s> {
        let kind = match library.kind {
            LibraryKind::Member => return &[],
            LibraryKind::Instance => LibraryKind::Member,
            LibraryKind::Item => LibraryKind::Item,
        };
        let length = library.path.len() + 1 + name.text.len();
        let mut path = bumpalo::collections::String::with_capacity_in(length, self.arena);
        path.extend([library.path, ".", name.text]);
        self.plain(self.library(Library {
            path: path.into_bump_str(),
            is_standard: library.is_standard,
            kind,
            args: &[],
        }))
    }

    /// What the stub of a library's package declares for a member of one of its modules.
    ///
    /// A stub declares a name at its top, whichever module has it. Only where the name alone is
    /// not enough does it stand in an inner module, named after the last part of the real one.
    fn declared_in_stub(&mut self, module: &Library, name: Name, space: Space) -> Hits<'s> {
        let package = module.path.split('.').next().unwrap_or_default();
        let Some(stub) = self.world.stub_of_package(package) else {
            return &[];
        };

        let top = DefRef::top_of(stub);
        if let Some(binding) = self.bindings(top, Key::of(module.last_name())).first()
            && let Some(inner) = binding.def.get()
        {
            let declared = self.declared_in(top.with(inner), name, space, PrivateNames::Included);
            if !declared.is_empty() {
                return declared;
            }
        }
        self.at_top_of_stub(stub, name, space)
    }

    /// What a stub declares at its top, apart from its inner modules.
    pub fn at_top_of_stub(&mut self, stub: FileId, name: Name, space: Space) -> Hits<'s> {
        let facts = self.facts(stub);
        let bindings = self.bindings(DefRef::top_of(stub), name.key);
        self.in_force(stub, bindings, space, END, |binding| {
            binding
                .def
                .get()
                .is_none_or(|def| facts.def(def).kind != Kind::Module)
        })
    }
}
