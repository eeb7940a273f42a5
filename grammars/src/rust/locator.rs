//! Builds the module tree of each crate from its `mod` declarations, as the Rust Reference's
//! "Module source filenames" describes. A file that no declaration reaches, such as one that a
//! macro declares, takes the place that its path suggests.

use super::FAMILY;
use super::cargo::{self, Crate, Package};
use crate::family::{Locator, Module, Problems, Project};
use foreword_base::paths;
use foreword_graph::facts::{BindingFlags, DefId, Import, Key, Name, Space};
use foreword_graph::{FileId, ImportFlags, Kind, Visibility};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};

type Scope = (FileId, DefId);

#[derive(Clone, Copy, Hash)]
struct Placement {
    root: FileId,
    parent: Option<Scope>,
    package: Option<usize>,
    /// Whether its child modules stand beside it, as those of `mod.rs` do.
    owns_folder: bool,
    is_test: bool,
}

struct Crates<'a> {
    project: Project<'a>,
    files: FxHashMap<&'a str, FileId>,
    packages: Vec<Package<'a>>,
    placements: FxHashMap<FileId, Placement>,
    /// The modules that define a macro, by crate root and name.
    macros: FxHashMap<(FileId, Key), Vec<Scope>>,
    /// The same for `#[macro_export]` alone.
    exported: FxHashMap<Key, Vec<(FileId, [Scope; 1])>>,
    fingerprint: u64,
}

pub fn new<'a>(project: Project<'a>, problems: &mut Problems) -> Box<dyn Locator + 'a> {
    let files = project.paths_of(&FAMILY);
    let packages = cargo::packages(&project, &files, problems);
    let (placements, macros, exported) = Default::default();
    let mut crates = Crates {
        project,
        files,
        packages,
        placements,
        macros,
        exported,
        fingerprint: 0,
    };
    let mut order: Vec<_> = project
        .files_of(&FAMILY)
        .map(|(file, source)| (crates.rank(file, source.path), file))
        .collect();
    order.sort_unstable();
    for &((rank, _), file) in &order {
        if !crates.placements.contains_key(&file) {
            crates.place(file, crates.placement_alone(file, rank < 2));
        }
    }
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for (file, _) in project.files_of(&FAMILY) {
        crates.placements[&file].hash(&mut hasher);
        crates.list_macros(file, &mut hasher);
    }
    Box::new(Crates {
        fingerprint: hasher.finish(),
        ..crates
    })
}

impl Crates<'_> {
    fn path(&self, file: FileId) -> &str {
        self.project.sources[file.index()].path
    }

    fn package_of(&self, path: &str) -> Option<usize> {
        paths::upwards(paths::folder(path)).find_map(|folder| {
            self.packages
                .binary_search_by_key(&folder, |package| package.folder)
                .ok()
        })
    }

    /// Libraries come first, then other crate roots, then files that may declare their neighbours.
    fn rank(&self, file: FileId, path: &str) -> (u8, usize) {
        let package = self.package_of(path).map(|index| &self.packages[index]);
        let relative =
            path[package.map_or(0, |package| package.folder.len())..].trim_start_matches('/');
        let name = paths::file_name(path);
        let is_target = matches!(
            paths::folder(relative),
            "src/bin" | "tests" | "examples" | "benches"
        ) || relative == "build.rs";
        let rank = match package {
            Some(package) if package.library == Some(file) => 0,
            Some(package) if package.targets.contains(&file) || is_target && name != "mod.rs" => 1,
            _ if matches!(name, "main.rs" | "lib.rs") => 1,
            _ if name == "mod.rs" => 2,
            _ => 3,
        };
        if rank < 2 {
            (rank, path.matches('/').count())
        } else {
            (2, 2 * path.matches('/').count() + 2 * usize::from(rank - 2))
        }
    }

    fn placement_alone(&self, file: FileId, is_root: bool) -> Placement {
        let path = self.path(file);
        let is_index = paths::file_name(path) == "mod.rs";
        let folder = if is_index {
            paths::folder(paths::folder(path))
        } else {
            paths::folder(path)
        };
        let declaring = ["/mod.rs", ".rs", "/lib.rs", "/main.rs"]
            .into_iter()
            .find_map(|end| {
                let &parent = self
                    .files
                    .get(format!("{folder}{end}").trim_start_matches('/'))?;
                Some((parent, *self.placements.get(&parent)?))
            });
        match declaring.filter(|_| !is_root) {
            Some((parent, above)) => Placement {
                parent: Some((parent, DefId::FILE)),
                owns_folder: is_index,
                ..above
            },
            None => Placement {
                root: file,
                parent: None,
                package: self.package_of(path),
                owns_folder: true,
                is_test: false,
            },
        }
    }

    /// Places a file and all that it declares. A file that two declare stays with the first.
    fn place(&mut self, file: FileId, placement: Placement) {
        self.placements.insert(file, placement);
        let mut pending = vec![file];
        while let Some(parent) = pending.pop() {
            let above = self.placements[&parent];
            let imports = self.project.sources[parent.index()].facts.imports.iter();
            for import in imports.filter(|import| import.flags.contains(ImportFlags::CHILD)) {
                if let Some(child) = self
                    .declared(parent, import)
                    .filter(|child| !self.placements.contains_key(child))
                {
                    let owns_folder = import.path.get().is_some()
                        || paths::file_name(self.path(child)) == "mod.rs";
                    let is_test = above.is_test || import.flags.contains(ImportFlags::TEST);
                    self.placements.insert(
                        child,
                        Placement {
                            parent: Some((parent, import.scope)),
                            owns_folder,
                            is_test,
                            ..above
                        },
                    );
                    pending.push(child);
                }
            }
        }
    }

    /// The file of `mod name;`.
    fn declared(&self, file: FileId, import: &Import) -> Option<FileId> {
        let (path, facts) = (self.path(file), &self.project.sources[file.index()].facts);
        let around = std::iter::successors(Some(facts.def(import.scope)), |def| {
            def.parent.get().map(|parent| facts.def(parent))
        });
        let inline: Vec<_> = around
            .filter(|def| def.kind == Kind::Module)
            .map(|def| facts.text(def.name))
            .collect();
        let is_beside = self.placements.get(&file)?.owns_folder
            || import.path.get().is_some() && inline.is_empty();
        let mut folder = if is_beside {
            paths::folder(path)
        } else {
            path.trim_end_matches(".rs")
        }
        .to_owned();
        inline
            .iter()
            .rev()
            .for_each(|name| paths::push(&mut folder, name));
        let find = |relative: &str| {
            self.files
                .get(paths::join(&folder, relative)?.as_str())
                .copied()
        };
        match (import.path.get(), facts.text(import.specifier)) {
            (Some(path), _) => find(facts.text(path)),
            (None, name) => find(&format!("{name}.rs")).or_else(|| find(&format!("{name}/mod.rs"))),
        }
    }

    fn list_macros(&mut self, file: FileId, hasher: &mut impl Hasher) {
        let (facts, root) = (
            self.project.sources[file.index()].facts,
            self.placements[&file].root,
        );
        for binding in facts
            .bindings
            .iter()
            .filter(|binding| binding.space == Space::MACRO)
        {
            let Some(def) = binding.def.get() else {
                continue;
            };
            let (scope, is_exported) = (
                (file, binding.scope),
                facts.def(def).visibility == Visibility::Public,
            );
            if binding.flags.contains(BindingFlags::MEMBER) || is_exported {
                (binding.key, scope, is_exported).hash(hasher);
                let scopes = self.macros.entry((root, binding.key)).or_default();
                scopes.extend((!scopes.contains(&scope)).then_some(scope));
                if is_exported {
                    self.exported
                        .entry(binding.key)
                        .or_default()
                        .push((root, [scope]));
                }
            }
        }
    }

    fn package(&self, file: FileId) -> Option<&Package<'_>> {
        self.packages.get(self.placements.get(&file)?.package?)
    }
}

impl Locator for Crates<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Module<'_> {
        self.declared(file, import)
            .map_or(Module::Missing, Module::file)
    }

    fn parent(&self, file: FileId) -> Option<Scope> {
        self.placements.get(&file)?.parent
    }

    fn root(&self, file: FileId) -> FileId {
        self.placements
            .get(&file)
            .map_or(file, |placement| placement.root)
    }

    fn global(&self, file: FileId, name: Name, space: Space) -> Option<Module<'_>> {
        if !space.contains(Space::TYPE) {
            return None;
        }
        if let Some(&standard) = ["std", "core", "alloc", "proc_macro"]
            .iter()
            .find(|&&known| known == name.text)
        {
            return Some(Module::Standard(standard));
        }
        match self.package(file)?.crates.get(&name.key)? {
            Crate::Local(root) => Some(Module::file(*root)),
            Crate::External(package) => Some(Module::External(package)),
        }
    }

    fn outer_scope(&self, file: FileId) -> Option<FileId> {
        self.package(file)
            .filter(|package| package.has_rooted_paths)
            .map(|_| self.root(file))
    }

    fn ambient(&self, file: FileId, name: Name, space: Space) -> &[Scope] {
        if !space.contains(Space::MACRO) {
            return &[];
        }
        let imported = || {
            let crates = &self.package(file)?.crates;
            let is_dependency = |root: FileId| {
                crates
                    .values()
                    .any(|known| matches!(known, Crate::Local(local) if *local == root))
            };
            self.exported
                .get(&name.key)?
                .iter()
                .find(|(root, _)| is_dependency(*root))
                .map(|(_, scope)| &scope[..])
        };
        // Macros of one name in several files are each meant for their own.
        let own = self
            .macros
            .get(&(self.root(file), name.key))
            .filter(|scopes| scopes.iter().all(|scope| scope.0 == scopes[0].0));
        own.map(Vec::as_slice).or_else(imported).unwrap_or_default()
    }

    fn is_test(&self, file: FileId) -> bool {
        self.placements
            .get(&file)
            .is_some_and(|placement| placement.is_test)
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}
