//! Finds Python modules as the import system would, with the search path taken from the layout.
//!
//! An absolute import is sought beside a script, then in each folder above the importing file
//! that is no package (and in its `src`), then under the roots that manifests declare, and last
//! under the one other source root that has a package of that name.

use super::manifest::Pyproject;
use crate::family::{FamilyId, Locator, Module, Problems, Project};
use crate::manifest::kind::ManifestKind;
use crate::manifest::parsing::parse_all;
use foreword_base::paths;
use foreword_graph::FileId;
use foreword_graph::facts::Import;
use rustc_hash::{FxHashMap, FxHashSet};

const STANDARD_MODULES: &str = include_str!("stubs/standard_modules.txt");

/// Folders of copies and samples, which are not on other code's search path.
const SAMPLE_FOLDERS: [&str; 9] = [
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

struct PythonLocator<'a> {
    project: Project<'a>,
    /// By path without `.py` or `/__init__.py`.
    modules: FxHashMap<&'a str, FileId>,
    /// Every folder with Python files in or below it.
    folders: FxHashSet<&'a str>,
    /// The folders that `pyproject.toml` files put on the search path.
    declared_roots: Vec<String>,
    /// The folders that hold a top-level package, by the package's name.
    roots_by_package: FxHashMap<&'a str, Vec<&'a str>>,
    standard_modules: FxHashSet<&'static str>,
}

/// What an absolute import names.
#[derive(Clone, Copy)]
struct AbsoluteName<'a> {
    /// Such as `shop.cart`.
    dotted: &'a str,
    /// Its first part, such as `shop`.
    package: &'a str,
}

pub fn new<'a>(project: Project<'a>, problems: &mut Problems) -> Box<dyn Locator + 'a> {
    let mut locator = PythonLocator {
        project,
        modules: FxHashMap::default(),
        folders: FxHashSet::default(),
        declared_roots: declared_roots(&project, problems),
        roots_by_package: FxHashMap::default(),
        standard_modules: STANDARD_MODULES.split_whitespace().collect(),
    };
    for (file, source) in project.files_of(FamilyId::Python) {
        locator.add_file(file, source.path);
    }
    locator.roots_by_package = locator.find_top_packages();
    Box::new(locator)
}

fn declared_roots(project: &Project, problems: &mut Problems) -> Vec<String> {
    let manifests = parse_all(project, ManifestKind::Pyproject, Pyproject::parse, problems);
    let mut roots = Vec::new();
    for (folder, manifest) in manifests {
        for relative in &manifest.source_roots {
            roots.extend(paths::join(folder, relative));
        }
    }
    roots
}

impl<'a> PythonLocator<'a> {
    fn add_file(&mut self, file: FileId, path: &'a str) {
        let module = module_path(path);
        // A package beats a module. Otherwise the first file stays, and as paths are sorted, that
        // is the `.py` and not its `.pyi`.
        if paths::file_name(path) == "__init__.py" {
            self.modules.insert(module, file);
        } else {
            self.modules.entry(module).or_insert(file);
        }

        for folder in paths::upwards(paths::folder(path)) {
            let is_new = self.folders.insert(folder);
            if !is_new {
                break;
            }
        }
    }

    fn find_top_packages(&self) -> FxHashMap<&'a str, Vec<&'a str>> {
        let mut roots_by_package: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &folder in &self.folders {
            let root = paths::folder(folder);
            if self.is_package(folder) && !paths::upwards(root).any(|above| self.is_package(above))
            {
                let name = paths::file_name(folder);
                roots_by_package.entry(name).or_default().push(root);
            }
        }
        roots_by_package
    }

    /// `folder` holds the importing file.
    fn find_absolute(&self, folder: &str, name: AbsoluteName<'a>) -> Module<'a> {
        if self.standard_modules.contains(name.package) {
            return self.find_standard(folder, name.dotted);
        }

        let mut namespace = None;
        if let Some(module) = self.search_path(folder, name, &mut namespace) {
            return module;
        }
        if let Some(module) = self.find_in_other_root(name).or(namespace) {
            return module;
        }
        // A folder inside a package is on the path too when its files are run as scripts.
        if !self.is_package(folder)
            && let Some(module) = self.under(folder, name.dotted)
        {
            return module;
        }
        match self.under("", name.dotted) {
            Some(module @ Module::Scope(..)) => module,
            _ => Module::External(name.dotted),
        }
    }

    /// Only a file beside a script hides a module of the standard library. A folder of the same
    /// name does not, nor does a file elsewhere.
    fn find_standard(&self, folder: &str, dotted: &'a str) -> Module<'a> {
        if let Some(module @ Module::Scope(..)) = self.under(folder, dotted)
            && !self.is_package(folder)
            && !self.is_in_package(folder)
        {
            return module;
        }
        Module::Standard(dotted)
    }

    /// Searches the roots at and above `folder`, and then the declared ones.
    fn search_path(
        &self,
        folder: &str,
        name: AbsoluteName,
        namespace: &mut Option<Module<'a>>,
    ) -> Option<Module<'a>> {
        for root in paths::upwards(folder) {
            if self.is_in_package(root) {
                continue;
            }
            if let Some(module) = self.search_root(root, name, namespace) {
                return Some(module);
            }
            if let Some(src) = paths::join(root, "src")
                && self.folders.contains(src.as_str())
                && let Some(module) = self.search_root(&src, name, namespace)
            {
                return Some(module);
            }
        }

        for root in &self.declared_roots {
            if let Some(module) = self.search_root(root, name, namespace) {
                return Some(module);
            }
        }
        None
    }

    /// Gives None if the search goes on. A real package ends it, even if it lacks the module. A
    /// namespace package may go on in another root, so its first folder is put in `namespace`.
    fn search_root(
        &self,
        root: &str,
        name: AbsoluteName,
        namespace: &mut Option<Module<'a>>,
    ) -> Option<Module<'a>> {
        let is_namespace = matches!(self.under(root, name.package)?, Module::Folder(_));
        let module = self.under(root, name.dotted);
        if !is_namespace {
            return Some(module.unwrap_or(Module::Missing));
        }
        if let Some(folder @ Module::Folder(_)) = module {
            namespace.get_or_insert(folder);
            return None;
        }
        module
    }

    /// The module, if exactly one source root in the repository has it.
    fn find_in_other_root(&self, name: AbsoluteName) -> Option<Module<'a>> {
        let roots = self.roots_by_package.get(name.package)?;
        let mut modules = roots
            .iter()
            .filter(|root| !is_sample(root))
            .filter_map(|root| self.under(root, name.dotted));
        let first = modules.next()?;
        if modules.next().is_some() {
            return None;
        }
        Some(first)
    }

    /// The module or folder that a dotted name means in the folder `root`.
    fn under(&self, root: &str, dotted: &str) -> Option<Module<'a>> {
        let mut path = String::with_capacity(root.len() + dotted.len() + 1);
        path.push_str(root);
        for part in dotted.split('.') {
            if !part.is_empty() {
                paths::push(&mut path, part);
            }
        }

        if let Some(&file) = self.modules.get(path.as_str()) {
            return Some(Module::file(file));
        }
        let &folder = self.folders.get(path.as_str())?;
        Some(Module::Folder(folder))
    }

    /// Whether the folder has an `__init__` file.
    fn is_package(&self, folder: &str) -> bool {
        let Some(file) = self.modules.get(folder) else {
            return false;
        };
        paths::folder(self.project.sources[file.index()].path) == folder
    }

    /// Whether the folder is a package or lies in one. A stray `__init__.py` at the top does not
    /// make the whole repository one package.
    fn is_in_package(&self, folder: &str) -> bool {
        paths::upwards(folder).any(|folder| !folder.is_empty() && self.is_package(folder))
    }
}

/// The path of a file without its extension, or for an `__init__` file that of its folder.
fn module_path(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    if paths::file_name(stem) == "__init__" {
        paths::folder(stem)
    } else {
        stem
    }
}

fn is_sample(root: &str) -> bool {
    root.split('/').any(|part| SAMPLE_FOLDERS.contains(&part))
}

impl Locator for PythonLocator<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Module<'_> {
        let source = &self.project.sources[file.index()];
        let folder = paths::folder(source.path);
        let specifier = source.facts.text(import.specifier);
        let dotted = specifier.trim_start_matches('.');
        let leading_dots = specifier.len() - dotted.len();
        if leading_dots == 0 {
            let package = source.facts.text(import.package);
            return self.find_absolute(folder, AbsoluteName { dotted, package });
        }

        // One dot is the file's own folder, and each further dot goes up one.
        paths::upwards(folder)
            .nth(leading_dots - 1)
            .and_then(|package| self.under(package, dotted))
            .unwrap_or(Module::Missing)
    }

    fn child(&self, parent: Module, name: &str) -> Option<Module<'_>> {
        match parent {
            Module::Folder(folder) => self.under(folder, name),
            Module::Scope(file, _) => {
                let path = self.project.sources.get(file.index())?.path;
                if !paths::file_name(path).starts_with("__init__.") {
                    return None;
                }
                self.under(paths::folder(path), name)
            }
            _ => None,
        }
    }
}
