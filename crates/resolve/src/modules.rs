//! The members of modules: what they define, re-export or take from a glob, and those of libraries.

use super::names::END;
use super::session::{Question, Session};
use super::ty::{DefRef, Hit, Hits, Library, Sort, Ty};
use foreword_grammars::family::{MODULE_VALUE, Module};
use foreword_graph::facts::*;
use foreword_graph::{FileId, Kind};

/// How many modules are searched for a name that comes through glob imports.
const MAX_GLOBBED_MODULES: usize = 2048;

impl<'s> Session<'s> {
    pub fn module(&self, module: Module<'s>) -> Ty<'s> {
        match module {
            Module::Scope(file, def) => Ty::Module(DefRef { file, def }),
            Module::Folder(path) => Ty::Folder(path),
            Module::External(path) => self.library(path, false),
            Module::Standard(path) => self.library(path, true),
            Module::Missing => Ty::Unknown,
        }
    }

    /// The module `steps` above the one around `scope`.
    pub fn ancestor(&mut self, mut scope: DefRef, steps: u32) -> Option<DefRef> {
        if self.world.is_stub(scope.file) {
            return Some(scope.with(DefId::FILE));
        }
        if steps == u32::MAX {
            return Some(DefRef {
                file: self.world.locator.root(scope.file),
                def: DefId::FILE,
            });
        }
        for step in 0..=steps {
            if step > 0 {
                let declared = || {
                    self.world
                        .locator
                        .parent(scope.file)
                        .map(|(file, def)| DefRef { file, def })
                };
                scope = if scope.def == DefId::FILE {
                    declared()?
                } else {
                    self.parent(scope)?
                };
            }
            while !matches!(self.kind(scope), Kind::File | Kind::Module) {
                scope = self.parent(scope)?;
            }
        }
        Some(scope)
    }

    pub fn export(&mut self, module: DefRef, name: Name<'s>, space: Space) -> Hits<'s> {
        self.remember_hits(Question::Export(module, name.key, space), |this| {
            let own = this.declared_in(module, name, space, true);
            // An alias that leads nowhere may be `from . import name`, which means the child.
            if !matches!(own, [] | [Hit::Plain(Ty::Unknown)]) {
                return own;
            }
            let child = this.child(Module::Scope(module.file, module.def), name);
            if !child.is_empty() {
                return child;
            }
            let globbed = this.through_globs(module, name, space, None);
            if !globbed.is_empty() || name == MODULE_VALUE {
                return globbed;
            }
            // An exported macro is a member of its crate's root, wherever it is defined.
            if space.contains(Space::MACRO)
                && module.def == DefId::FILE
                && this.world.locator.root(module.file) == module.file
            {
                return this.ambient(module.file, name, Space::MACRO);
            }
            let value = this.module_value(module);
            this.member(module.file, value, name, space)
        })
    }

    /// What a module is when it is used as a value, as in CommonJS.
    pub fn module_value(&mut self, module: DefRef) -> Ty<'s> {
        let hits = self.export(module, MODULE_VALUE, Space::VALUE);
        match self.type_of(hits) {
            Ty::Module(same) if same == module => Ty::Unknown,
            value => value,
        }
    }

    pub fn child(&mut self, parent: Module, name: Name) -> Hits<'s> {
        let child = self.world.locator.child(parent, name.text);
        child.map_or(&[], |child| self.plain(self.module(child)))
    }

    fn declared_in(
        &mut self,
        module: DefRef,
        name: Name,
        space: Space,
        with_private: bool,
    ) -> Hits<'s> {
        let all = self.bindings(module, name.key);
        self.in_force(module.file, all, space, END, |binding| {
            binding.flags.contains(BindingFlags::MEMBER)
                && (with_private || !binding.flags.contains(BindingFlags::PRIVATE))
        })
    }

    /// Searches the modules that `scope` imports whole: at a moment inside it, or from outside.
    pub fn through_globs(
        &mut self,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        at: Option<Tick>,
    ) -> Hits<'s> {
        if self.bindings(scope, Key::GLOB).is_empty() {
            return &[];
        }
        let (mut modules, mut seen) = (vec![scope], rustc_hash::FxHashSet::default());
        let mut found = self.list();
        let mut next = 0;
        while let Some(&module) = modules
            .get(next)
            .filter(|_| found.is_empty() && next < MAX_GLOBBED_MODULES)
        {
            for glob in self.bindings(module, Key::GLOB).iter().rev() {
                if !self.spend() {
                    return &[];
                }
                let is_seen = match at.filter(|_| next == 0) {
                    Some(at) => {
                        glob.flags.contains(BindingFlags::LEXICAL)
                            && glob.from <= at
                            && (at < glob.until || at >= glob.resumes)
                    }
                    None => {
                        let is_private = glob.flags.contains(BindingFlags::PRIVATE);
                        glob.flags.contains(BindingFlags::MEMBER)
                            && (next == 0 || !is_private || self.is_inside(scope, module))
                    }
                };
                let globbed = if is_seen {
                    self.eval(module.file, glob.value)
                } else {
                    Ty::Unknown
                };
                for &option in globbed.options() {
                    match option {
                        Ty::Module(inner) if inner != scope && seen.insert(inner) => {
                            modules.push(inner);
                            if !self.bindings(inner, name.key).is_empty() {
                                let with_private = self.is_inside(scope, inner);
                                found.extend_from_slice(self.declared_in(
                                    inner,
                                    name,
                                    space,
                                    with_private,
                                ));
                            }
                        }
                        Ty::Meta(&Ty::Instance(class, _)) => {
                            found.extend_from_slice(self.declared_in(class, name, space, true))
                        }
                        _ => {}
                    }
                }
                // Only alternatives under `cfg` can bring in one name twice without one winning.
                if !found.is_empty()
                    && !self
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Rust)
                {
                    break;
                }
            }
            next += 1;
        }
        found.into_bump_slice()
    }

    /// Whether `scope` lies in `module` or in a module that it declares, and so sees what is private.
    fn is_inside(&mut self, scope: DefRef, module: DefRef) -> bool {
        self.family
            .id
            .eq(&foreword_grammars::family::FamilyId::Rust)
            && (0..32)
                .map_while(|steps| self.ancestor(scope, steps))
                .any(|above| above == module)
    }

    pub fn library_member(
        &mut self,
        library: &'s Library<'s>,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let sort = match library.sort {
            Sort::Member => return &[],
            Sort::Instance => Sort::Member,
            Sort::Item => Sort::Item,
        };
        let package = library.path.split('.').next().unwrap_or_default();
        let is_module = sort == Sort::Item && !library.last_name().starts_with(char::is_uppercase);
        let stub = self
            .family
            .stubs
            .iter()
            .position(|stub| is_module && stub.packages.contains(&package));
        if let Some(stub) = stub {
            // A stub declares a name at its top, or in a module where the name alone is not enough.
            let top = DefRef {
                file: self.world.stub(stub),
                def: DefId::FILE,
            };
            let inner = self
                .bindings(top, Key::of(library.last_name()))
                .first()
                .and_then(|binding| binding.def.get());
            let mut found = inner.map_or(&[][..], |inner| {
                self.declared_in(top.with(inner), name, space, true)
            });
            if found.is_empty() {
                found = self.in_stub(stub, name, space);
            }
            if !found.is_empty() {
                return found;
            }
        }
        let mut path = bumpalo::collections::String::with_capacity_in(
            library.path.len() + name.text.len() + 1,
            self.arena,
        );
        path.extend([library.path, ".", name.text]);
        let member = Library {
            path: path.into_bump_str(),
            sort,
            args: &[],
            ..*library
        };
        self.plain(Ty::Library(self.arena.alloc(member)))
    }

    pub fn in_stub(&mut self, stub: usize, name: Name, space: Space) -> Hits<'s> {
        let file: FileId = self.world.stub(stub);
        let all = self.bindings(
            DefRef {
                file,
                def: DefId::FILE,
            },
            name.key,
        );
        let facts = self.facts(file);
        self.in_force(file, all, space, END, |binding| {
            binding
                .def
                .get()
                .is_none_or(|def| facts.def(def).kind != Kind::Module)
        })
    }
}
