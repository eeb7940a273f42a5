//! Lists every declaration under its namespace and name.

use super::files::Files;
use super::lookup::Lookup;
use foreword_grammars::Language;
use foreword_grammars::family::{Project, Source};
use foreword_grammars::query_based::{Description, FAMILY};
use foreword_graph::facts::{BindingFlags, BindingId, DefId, Facts, Key};
use foreword_graph::links::FileLinks;
use foreword_graph::{FileId, ImportFlags, Kind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3;

/// A namespace, a type or a function, as a place to declare things in. It is the hash of its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Space(Key);

impl Space {
    pub fn top(language: &Description) -> Self {
        Self(Key::of(language.realm.unwrap_or(language.id.name())))
    }

    pub fn child(self, name: &str) -> Self {
        Self(self.0.then(".").then(name))
    }
}

/// A definition, or with a binding a variable of that definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub file: FileId,
    pub def: DefId,
    pub binding: BindingId,
}

/// Where an import of a file or a package leads.
#[derive(Clone, Copy, Hash)]
pub enum Imported {
    /// With whether the build may leave it out.
    File(FileId, bool),
    Package(Space),
    Neither,
}

#[derive(Default)]
pub struct FileTable {
    /// For each definition, the space that it opens.
    pub spaces: Vec<Space>,
    pub imports: Vec<Imported>,
}

pub struct Table<'a> {
    pub(super) sources: &'a [Source<'a>],
    pub(super) files: Vec<FileTable>,
    pub(super) entries: FxHashMap<(Space, Key), Vec<Entry>>,
    /// The declarations and extensions of each type.
    pub(super) parts: FxHashMap<Space, Vec<Entry>>,
    /// Each namespace and type, with the space around it.
    pub(super) outer: FxHashMap<Space, Space>,
    /// The first file of each namespace.
    pub(super) first_files: FxHashMap<Space, FileId>,
    /// By name, in the languages whose types implement an interface without saying so.
    pub(super) interface_methods: FxHashMap<Key, Vec<Entry>>,
    /// Of all of the above, which any file's links may depend on.
    pub fingerprint: u64,
}

pub fn language_of(source: &Source) -> &'static Description {
    match source.language {
        Language::QueryBased(language) => language.get(),
        _ => unreachable!("the table holds only query-based languages"),
    }
}

impl<'a> Table<'a> {
    pub fn new(project: Project<'a>) -> Self {
        let own: Vec<_> = project.files_of(&FAMILY).map(|(file, _)| file).collect();
        let mut table = Self {
            sources: project.sources,
            files: project
                .sources
                .iter()
                .map(|_| FileTable::default())
                .collect(),
            entries: FxHashMap::default(),
            parts: FxHashMap::default(),
            outer: FxHashMap::default(),
            first_files: FxHashMap::default(),
            interface_methods: FxHashMap::default(),
            fingerprint: 0,
        };
        let mut hasher = Xxh3::new();
        own.iter()
            .for_each(|&file| table.declare(file, None, &mut hasher));
        table.locate_imports(project, &own, &mut hasher);
        // What an extension adds can be filed only once the types are known.
        let extended = |&file: &FileId| (file, Lookup::new(&table, file).extended_types());
        let extended: Vec<_> = own.par_iter().map(extended).collect();
        for (file, types) in extended.iter().filter(|(_, types)| !types.is_empty()) {
            table.declare(*file, Some(types), &mut hasher);
        }
        Self {
            fingerprint: hasher.digest(),
            ..table
        }
    }

    pub fn resolve(&self, file: FileId) -> FileLinks {
        Lookup::new(self, file).link()
    }

    /// Files what lies outside extensions, or given the extended types, what lies inside.
    fn declare(
        &mut self,
        file: FileId,
        extended: Option<&FxHashMap<DefId, Space>>,
        hasher: &mut Xxh3,
    ) {
        let source = &self.sources[file.index()];
        let (facts, language) = (source.facts, language_of(source));
        let home = (language.home)(source.path, facts.text(facts.def(DefId::FILE).qualifier));
        let mut spaces = vec![self.open(Space::top(language), &home)];
        spaces[0].hash(hasher);
        self.first_files.entry(spaces[0]).or_insert(file);
        let mut is_extension = vec![false];
        let mut add = |table: &mut Self, space, key, entry| {
            (space, key, entry).hash(hasher);
            table.entries.entry((space, key)).or_default().push(entry);
        };
        for (index, def) in facts.defs.iter().enumerate().skip(1) {
            let (id, name) = (DefId::at(index), facts.name(def.name));
            let entry = Entry {
                file,
                def: id,
                binding: BindingId::NONE,
            };
            is_extension.push(def.kind == Kind::Impl || is_extension[def.parent.index()]);
            let is_due = is_extension[index] == extended.is_some();
            let around = self.open(spaces[def.parent.index()], facts.text(def.qualifier));
            let space = match extended.and_then(|types| types.get(&id)) {
                Some(&space) => space,
                None if def.kind.is_class_like() || def.kind == Kind::Module => {
                    self.open(around, name.text)
                }
                None => Space(Key(
                    Key::of(source.path).0 ^ (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                )),
            };
            spaces.push(space);
            if is_due && (def.kind.is_class_like() || matches!(def.kind, Kind::Impl | Kind::Object))
            {
                self.parts.entry(space).or_default().push(entry);
            }
            if is_due && language.is_structural && facts.def(def.parent).kind == Kind::Interface {
                self.interface_methods
                    .entry(name.key)
                    .or_default()
                    .push(entry);
            }
            if is_due && def.kind != Kind::Module {
                // A block without a name is filed too, so that the fingerprint covers it.
                let is_named = !matches!(def.kind, Kind::Impl | Kind::Object);
                add(
                    self,
                    if is_named { around } else { space },
                    if is_named { name.key } else { Key::GLOB },
                    entry,
                );
            }
        }
        for (index, binding) in facts.bindings.iter().enumerate() {
            let scope = binding.scope.index();
            if binding.flags.contains(BindingFlags::MEMBER)
                && is_extension[scope] == extended.is_some()
            {
                let entry = Entry {
                    file,
                    def: binding.scope,
                    binding: BindingId::at(index),
                };
                add(self, spaces[scope], binding.key, entry);
            }
        }
        let namespaces = facts
            .defs
            .iter()
            .zip(&spaces)
            .filter(|(def, _)| def.kind == Kind::Module);
        namespaces.for_each(|(_, space)| space.hash(hasher));
        self.files[file.index()].spaces = spaces;
    }

    /// The space at a dotted path under `space`, which exists from now on.
    fn open(&mut self, space: Space, path: &str) -> Space {
        path.split('.')
            .filter(|name| !name.is_empty())
            .fold(space, |space, name| {
                self.outer.insert(space.child(name), space);
                space.child(name)
            })
    }

    fn locate_imports(&mut self, project: Project, own: &[FileId], hasher: &mut Xxh3) {
        let mut files = Files::default();
        own.iter()
            .for_each(|&file| files.add(self.sources[file.index()].path, file));
        let locate = |&file: &FileId| -> Vec<_> {
            let source = &self.sources[file.index()];
            let (facts, language) = (source.facts, language_of(source));
            let imports = facts.imports.iter().map(|import| {
                let (specifier, is_library) = (
                    facts.text(import.specifier),
                    !facts.text(import.package).is_empty(),
                );
                let found = match facts.text(import.path) {
                    "" => (language.import_paths)(specifier)
                        .iter()
                        .find_map(|path| files.find(language, source.path, path, is_library))
                        .map(|file| {
                            Imported::File(file, import.flags.contains(ImportFlags::CONDITIONAL))
                        }),
                    "/" => (language.package)(source.path, specifier, project.manifests)
                        .map(|path| {
                            path.split('.')
                                .filter(|it| !it.is_empty())
                                .fold(Space::top(language), Space::child)
                        })
                        .filter(|space| self.outer.contains_key(space))
                        .map(Imported::Package),
                    _ => None,
                };
                found.unwrap_or(Imported::Neither)
            });
            imports.collect()
        };
        let located: Vec<_> = own.par_iter().map(locate).collect();
        for (file, imports) in own.iter().zip(located) {
            imports.hash(hasher);
            self.files[file.index()].imports = imports;
        }
    }

    /// The file, and those that it imports, directly or not, each with whether every build does.
    /// The file's own conditions count as met, since its calls stand under them too.
    pub(super) fn included_by(&self, start: FileId) -> FxHashMap<FileId, bool> {
        let (mut seen, mut next) = (FxHashMap::from_iter([(start, true)]), vec![start]);
        while let Some(file) = next.pop() {
            for imported in &self.files[file.index()].imports {
                let Imported::File(other, is_conditional) = *imported else {
                    continue;
                };
                let is_sure = seen[&file] && (file == start || !is_conditional);
                if seen
                    .get(&other)
                    .is_none_or(|&was_sure| is_sure && !was_sure)
                {
                    seen.insert(other, is_sure);
                    next.push(other);
                }
            }
        }
        seen
    }

    pub(super) fn facts(&self, file: FileId) -> Facts<'a> {
        self.sources[file.index()].facts
    }
}
