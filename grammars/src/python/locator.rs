//! Finds Python modules as the import system would, with the search path taken from the layout.
//!
//! An absolute import is sought beside a script, then in each folder above the importing file
//! that is no package (and in its `src`), then under the roots that manifests declare, and last
//! under the one other source root that has a package of that name.

use super::FAMILY;
use crate::family::{Locator, Module, Problems, Project};
use foreword_base::paths;
use foreword_graph::FileId;
use foreword_graph::facts::Import;
use rustc_hash::{FxHashMap, FxHashSet};

struct Modules<'a> {
    project: Project<'a>,
    /// By path without `.py` or `/__init__.py`.
    modules: FxHashMap<&'a str, FileId>,
    /// Every folder with Python files in or below it.
    folders: FxHashSet<&'a str>,
    declared_roots: Vec<String>,
    /// The roots that hold a top-level package of each name.
    packages: FxHashMap<&'a str, Vec<&'a str>>,
    standard: FxHashSet<&'static str>,
}

pub fn new<'a>(project: Project<'a>, problems: &mut Problems) -> Box<dyn Locator + 'a> {
    let mut found = Modules {
        project,
        modules: FxHashMap::default(),
        folders: FxHashSet::default(),
        declared_roots: declared_roots(&project, problems),
        packages: FxHashMap::default(),
        standard: include_str!("stubs/standard_modules.txt")
            .split_whitespace()
            .collect(),
    };
    for (file, source) in project.files_of(&FAMILY) {
        let module = module_path(source.path);
        // Paths are sorted, so a `.py` comes before its `.pyi`. A package beats a module.
        if paths::file_name(source.path) == "__init__.py" {
            found.modules.insert(module, file);
        } else {
            found.modules.entry(module).or_insert(file);
        }
        for folder in paths::upwards(paths::folder(source.path)) {
            if !found.folders.insert(folder) {
                break;
            }
        }
    }
    for &folder in &found.folders {
        let root = paths::folder(folder);
        if found.is_package(folder) && !paths::upwards(root).any(|above| found.is_package(above)) {
            found
                .packages
                .entry(paths::file_name(folder))
                .or_default()
                .push(root);
        }
    }
    Box::new(found)
}

fn module_path(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    if paths::file_name(stem) == "__init__" {
        paths::folder(stem)
    } else {
        stem
    }
}

/// The folders that `pyproject.toml` files put on the search path.
fn declared_roots(project: &Project, problems: &mut Problems) -> Vec<String> {
    let mut roots = Vec::new();
    for (folder, manifest) in project.manifests_named("pyproject.toml") {
        let Some(table) = crate::manifest::toml(manifest, problems) else {
            continue;
        };
        let keys = [
            "tool.setuptools.packages.find.where",
            "tool.setuptools.package-dir.",
            "tool.pytest.ini_options.pythonpath",
            "tool.pytest.pythonpath",
            "tool.pyright.extraPaths",
            "tool.maturin.python-source",
        ];
        let listed = keys
            .iter()
            .flat_map(|key| crate::manifest::strings(crate::manifest::at(&table, key)));
        let poetry =
            crate::manifest::at(&table, "tool.poetry.packages").and_then(toml::Value::as_array);
        let from = poetry
            .into_iter()
            .flatten()
            .filter_map(|package| package.get("from")?.as_str());
        roots.extend(
            listed
                .chain(from)
                .filter_map(|root| paths::join(folder, root)),
        );
    }
    roots
}

impl<'a> Modules<'a> {
    fn is_package(&self, folder: &str) -> bool {
        let file = self
            .modules
            .get(folder)
            .map(|file| self.project.sources[file.index()].path);
        file.is_some_and(|path| paths::folder(path) == folder)
    }

    fn at(&self, path: &str) -> Option<Module<'a>> {
        let file = self.modules.get(path).map(|&file| Module::file(file));
        file.or_else(|| self.folders.get(path).map(|&folder| Module::Folder(folder)))
    }

    fn under(&self, root: &str, dotted: &str) -> Option<Module<'a>> {
        let mut path = String::with_capacity(root.len() + dotted.len() + 1);
        path.push_str(root);
        dotted
            .split('.')
            .filter(|part| !part.is_empty())
            .for_each(|part| paths::push(&mut path, part));
        self.at(&path)
    }

    fn absolute(&self, folder: &str, specifier: &'a str, package: &str) -> Module<'a> {
        // A folder of the same name elsewhere does not hide the standard library.
        if self.standard.contains(package) {
            let beside = self
                .under(folder, specifier)
                .filter(|_| !self.is_package(folder) && !self.in_package(folder));
            return beside
                .filter(|module| matches!(module, Module::Scope(..)))
                .unwrap_or(Module::Standard(specifier));
        }
        let mut namespace = None;
        let mut search = |root: &str| match self.under(root, package)? {
            // A real package ends the search, and a namespace package may go on in another root.
            Module::Folder(_) => match self.under(root, specifier)? {
                found @ Module::Folder(_) => {
                    namespace.get_or_insert(found);
                    None
                }
                found => Some(found),
            },
            _ => Some(self.under(root, specifier).unwrap_or(Module::Missing)),
        };
        for root in paths::upwards(folder).filter(|root| !self.in_package(root)) {
            let source_root =
                || paths::join(root, "src").filter(|src| self.folders.contains(src.as_str()));
            if let Some(found) = search(root).or_else(|| search(&source_root()?)) {
                return found;
            }
        }
        let declared = self.declared_roots.iter().find_map(|root| search(root));
        let elsewhere = || {
            let roots = self
                .packages
                .get(package)?
                .iter()
                .filter(|root| !is_sample(root));
            let mut found = roots.filter_map(|root| self.under(root, specifier));
            found.next().filter(|_| found.next().is_none())
        };
        // A package's folder is on the path too when its files are run as scripts.
        let beside = || {
            self.under(folder, specifier)
                .filter(|_| !self.is_package(folder))
        };
        let at_top = || {
            self.under("", specifier)
                .filter(|found| matches!(found, Module::Scope(..)))
        };
        declared
            .or_else(elsewhere)
            .or(namespace)
            .or_else(beside)
            .or_else(at_top)
            .unwrap_or(Module::External(specifier))
    }

    fn in_package(&self, folder: &str) -> bool {
        // A stray `__init__.py` at the top does not make the whole repository one package.
        paths::upwards(folder).any(|folder| !folder.is_empty() && self.is_package(folder))
    }
}

/// Copies and samples are not on other code's search path.
fn is_sample(root: &str) -> bool {
    let names = [
        "tests",
        "test",
        "fixtures",
        "examples",
        "docs",
        "vendor",
        "_vendor",
        "third_party",
        "stubs",
    ];
    root.split('/').any(|part| names.contains(&part))
}

impl Locator for Modules<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Module<'_> {
        let source = &self.project.sources[file.index()];
        let (specifier, folder) = (
            source.facts.text(import.specifier),
            paths::folder(source.path),
        );
        let dotted = specifier.trim_start_matches('.');
        match specifier.len() - dotted.len() {
            0 => self.absolute(folder, specifier, source.facts.text(import.package)),
            dots => (paths::upwards(folder).nth(dots - 1))
                .and_then(|package| self.under(package, dotted))
                .unwrap_or(Module::Missing),
        }
    }

    fn child(&self, parent: Module, name: &str) -> Option<Module<'_>> {
        match parent {
            Module::Folder(folder) => self.under(folder, name),
            Module::Scope(file, _) => {
                let path = self.project.sources.get(file.index())?.path;
                paths::file_name(path)
                    .starts_with("__init__.")
                    .then(|| self.under(paths::folder(path), name))?
            }
            _ => None,
        }
    }
}
