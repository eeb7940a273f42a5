//! Finds modules as TypeScript's "bundler" resolution does: relative paths, then `paths` and
//! `baseUrl`, then the packages in the repository. What is left is a library.

use super::FAMILY;
use super::config::{Config, Reader};
use super::packages::Packages;
use crate::family::{Locator, Module, Problems, Project};
use foreword_base::paths;
use foreword_graph::facts::{BindingFlags, DefId, Import, Key, Name, Space, TextId};
use foreword_graph::{FileId, Kind};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

const EXTENSIONS: [&str; 11] = [
    ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".d.mts", ".d.cts",
];

struct Modules<'a> {
    project: Project<'a>,
    files: FxHashMap<&'a str, FileId>,
    manifests: FxHashMap<&'a str, Value>,
    folders_by_name: FxHashMap<String, Vec<&'a str>>,
    /// By folder.
    configs: FxHashMap<&'a str, Config>,
    /// Where each specifier of each file leads, worked out when the file is first asked about.
    located: Vec<OnceLock<FxHashMap<TextId, Module<'a>>>>,
    /// The scopes that declare a global name.
    globals: FxHashMap<Key, Vec<(FileId, DefId)>>,
    fingerprint: u64,
}

pub fn new<'a>(project: Project<'a>, problems: &mut Problems) -> Box<dyn Locator + 'a> {
    let is_config =
        |path: &str| matches!(paths::file_name(path), "tsconfig.json" | "jsconfig.json");
    let (mut manifests, mut folders_by_name) =
        (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    for manifest in project
        .manifests
        .iter()
        .filter(|manifest| manifest.path.ends_with(".json"))
    {
        let is_package = paths::file_name(manifest.path) == "package.json";
        // Any other file is read only because a configuration might extend it.
        let problems = if is_package || is_config(manifest.path) {
            &mut *problems
        } else {
            &mut Problems::new()
        };
        let Some(value) = crate::manifest::json(manifest, problems) else {
            continue;
        };
        if let Some(name) = value["name"].as_str().filter(|_| is_package) {
            folders_by_name
                .entry(name.to_owned())
                .or_default()
                .push(paths::folder(manifest.path));
        }
        manifests.insert(manifest.path, value);
    }
    let reader = Reader {
        files: &manifests,
        packages: &Packages {
            files: &manifests,
            folders_by_name: &folders_by_name,
        },
    };
    let configs = project
        .manifests
        .iter()
        .filter(|manifest| is_config(manifest.path));
    let configs = configs
        .map(|manifest| (paths::folder(manifest.path), reader.read(manifest.path)))
        .collect();
    let (globals, fingerprint) = globals(&project);
    let located = project.sources.iter().map(|_| OnceLock::new()).collect();
    Box::new(Modules {
        project,
        files: project.paths_of(&FAMILY),
        manifests,
        folders_by_name,
        configs,
        located,
        globals,
        fingerprint,
    })
}

/// What `declare global` holds, and the declaration files that are no modules.
fn globals(project: &Project) -> (FxHashMap<Key, Vec<(FileId, DefId)>>, u64) {
    let (mut globals, mut hasher) = (
        FxHashMap::<_, Vec<_>>::default(),
        xxhash_rust::xxh3::Xxh3::new(),
    );
    for (file, source) in project
        .files_of(&FAMILY)
        .filter(|(_, source)| source.path.ends_with(".d.ts"))
    {
        let facts = &source.facts;
        let top = facts.def(DefId::FILE).bindings.of(facts.bindings);
        let is_script = top.iter().all(|binding| {
            !binding
                .flags
                .intersects(BindingFlags::MEMBER | BindingFlags::ALIAS)
        });
        for binding in facts
            .bindings
            .iter()
            .filter(|binding| binding.def.get().is_some())
        {
            let scope = facts.def(binding.scope);
            if scope.kind == Kind::File && is_script
                || scope.kind == Kind::Module && facts.text(scope.name) == "global"
            {
                (binding.key, file, binding.scope).hash(&mut hasher);
                let scopes = globals.entry(binding.key).or_default();
                scopes.extend(
                    (!scopes.contains(&(file, binding.scope))).then_some((file, binding.scope)),
                );
            }
        }
    }
    // Adding to an interface of the library, as to `Array`, must not hide what it has.
    let listed = FAMILY
        .library()
        .iter()
        .flat_map(|stub| stub.view().bindings);
    listed
        .filter(|binding| binding.scope == DefId::FILE)
        .for_each(|binding| _ = globals.remove(&binding.key));
    (globals, hasher.finish())
}

impl<'a> Modules<'a> {
    fn packages(&self) -> Packages<'_> {
        Packages {
            files: &self.manifests,
            folders_by_name: &self.folders_by_name,
        }
    }

    /// The file that a path names, with any extension, or as a folder.
    fn file(&self, path: &str) -> Option<FileId> {
        let with_extension = |stem: &str| {
            EXTENSIONS
                .iter()
                .find_map(|extension| self.files.get([stem, extension].concat().as_str()).copied())
        };
        let exact = self.files.get(path).copied();
        let typed = |(stem, extension): (&str, &str)| {
            let source = match extension {
                "js" | "jsx" => ["ts", "tsx"],
                "mjs" => ["mts"; 2],
                "cjs" => ["cts"; 2],
                _ => return None,
            };
            let compiled = source.iter().find_map(|extension| {
                self.files
                    .get([stem, ".", extension].concat().as_str())
                    .copied()
            });
            compiled.or(exact).or_else(|| with_extension(stem))
        };
        path.rsplit_once('.')
            .and_then(typed)
            .or(exact)
            .or_else(|| with_extension(path))
            .or_else(|| with_extension(&paths::join(path, "index")?))
    }

    fn first(&self, paths: impl IntoIterator<Item = String>) -> Option<FileId> {
        paths.into_iter().find_map(|path| self.file(&path))
    }

    fn find(&self, from: &str, specifier: &'a str) -> Module<'a> {
        let found = |file: Option<FileId>| file.map_or(Module::Missing, Module::file);
        let plain = specifier.split('?').next().unwrap_or_default();
        if plain.starts_with(['.', '/']) {
            let Some(path) =
                paths::join(paths::folder(from), plain).filter(|_| !plain.starts_with('/'))
            else {
                return Module::Missing;
            };
            let is_folder = plain.ends_with(['/', '.']);
            let index = || self.file(&paths::join(&path, "index").filter(|_| is_folder)?);
            return found(
                index()
                    .or_else(|| self.file(&path))
                    .or_else(|| self.first(self.packages().at(&path)?.exported(""))),
            );
        }
        let config =
            paths::upwards(paths::folder(from)).find_map(|folder| self.configs.get(folder));
        let mapped = config.and_then(|config| self.first(config.mapped(plain)?));
        if let Some(file) =
            mapped.or_else(|| self.file(&paths::join(config?.base_url.as_ref()?, plain)?))
        {
            return Module::file(file);
        }
        if let Some(paths) = self
            .packages()
            .around(from)
            .and_then(|it| it.aliased(plain))
        {
            return found(self.first(paths));
        }
        let name = super::modules::package_of(plain);
        if plain.starts_with('#') {
            found(
                self.packages()
                    .around(from)
                    .and_then(|package| self.first(package.imported(plain))),
            )
        } else if let Some(builtin) =
            plain
                .strip_prefix("node:")
                .or(include_str!("stubs/node_modules.txt")
                    .split_whitespace()
                    .any(|known| known == name)
                    .then_some(plain))
        {
            Module::Standard(builtin)
        } else if let Some(package) = self.packages().named(name, from) {
            found(self.first(package.exported(&plain[name.len()..])))
        } else if plain.starts_with("@/") || plain.starts_with('~') {
            Module::Missing
        } else {
            Module::External(plain)
        }
    }
}

impl Locator for Modules<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Module<'_> {
        let source = &self.project.sources[file.index()];
        let located = self.located[file.index()].get_or_init(|| {
            let mut located = FxHashMap::default();
            for import in source.facts.imports {
                located
                    .entry(import.specifier)
                    .or_insert_with(|| self.find(source.path, source.facts.text(import.specifier)));
            }
            located
        });
        located
            .get(&import.specifier)
            .copied()
            .unwrap_or(Module::Missing)
    }

    fn ambient(&self, _: FileId, name: Name, _: Space) -> &[(FileId, DefId)] {
        self.globals.get(&name.key).map_or(&[], Vec::as_slice)
    }

    fn package_with(&self, file: FileId, dependency: &str) -> Option<&str> {
        let package = self
            .packages()
            .around(self.project.sources[file.index()].path)?;
        package.depends_on(dependency).then_some(package.folder)
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}
