//! Finds the package that an import path names, by the modules of the repository.
//!
//! A package is known by its folder and its name, since tests and ignored programs may declare
//! others in the same folder.

use super::extractor::has_host;
use super::manifest::GoMod;
use super::platforms;
use crate::family::{FamilyId, Locator, Module, Problems, Project, Source, Unit};
use crate::manifest::kind::ManifestKind;
use crate::manifest::parsing::parse_all;
use foreword_base::paths;
use foreword_graph::FileId;
use foreword_graph::facts::{DefId, Expr, Import, Key};
use rustc_hash::FxHashMap;

pub fn new<'a>(project: Project<'a>, problems: &mut Problems) -> Box<dyn Locator + 'a> {
    let mut locator = GoLocator {
        project,
        providers: providers(project, problems),
        files: FxHashMap::default(),
        importable: FxHashMap::default(),
        fingerprint: Key::of(""),
    };
    for (file, source) in project.files_of(FamilyId::Go) {
        locator.add(file, source);
    }
    Box::new(locator)
}

struct GoLocator<'a> {
    project: Project<'a>,
    providers: Vec<Provider>,
    files: FxHashMap<FileId, Placed>,
    /// For each folder, a file of the package that an import of it means.
    importable: FxHashMap<&'a str, FileId>,
    fingerprint: Key,
}

/// Where a file stands.
struct Placed {
    /// Its folder, a colon, and the name that it declares.
    package: String,
    platforms: u32,
}

/// A folder that holds the packages of a module.
struct Provider {
    module: String,
    folder: String,
    reason: Reason,
    /// The folder of the manifest that says so.
    said_in: String,
}

/// Why a folder provides a module, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// Its `go.mod` has that name. This alone counts outside the manifest's folder.
    Declared,
    /// A `replace` of a `go.mod` leads there.
    Replaced,
    /// A `go.work` uses it, or has a `replace` that leads there.
    Workspace,
}

fn providers(project: Project, problems: &mut Problems) -> Vec<Provider> {
    let modules = parse_all(&project, ManifestKind::GoMod, GoMod::parse, problems);
    let workspaces = parse_all(&project, ManifestKind::GoWork, GoMod::parse, problems);
    let mut providers = Vec::new();
    let mut add = |module: &str, said_in: &str, relative: &str, reason| {
        if let Some(folder) = paths::join(said_in, relative).filter(|_| !module.is_empty()) {
            providers.push(Provider {
                module: module.to_owned(),
                folder,
                reason,
                said_in: said_in.to_owned(),
            });
        }
    };

    for (manifests, reason) in [
        (&modules, Reason::Replaced),
        (&workspaces, Reason::Workspace),
    ] {
        for (folder, manifest) in manifests {
            add(&manifest.module, folder, "", Reason::Declared);
            let replacements = manifest.replacements.iter();
            for local in replacements.filter(|replacement| replacement.version.is_none()) {
                add(&local.module, folder, &local.target, reason);
            }
            for used in &manifest.used {
                let target = paths::join(folder, used);
                let mut all = modules.iter();
                if let Some((_, module)) = all.find(|(at, _)| Some(*at) == target.as_deref()) {
                    add(&module.module, folder, used, reason);
                }
            }
        }
    }
    providers
}

impl<'a> GoLocator<'a> {
    fn add(&mut self, file: FileId, source: &Source<'a>) {
        let facts = source.facts;
        let top = facts.def(DefId::FILE);
        let name = facts.text(top.qualifier);
        let folder = paths::folder(source.path);
        let allowed = match facts.expr(top.context) {
            Expr::Builtin { name } => Some(facts.text(name)),
            _ => None,
        };
        let placed = Placed {
            package: format!("{folder}:{name}"),
            platforms: platforms::of_file(paths::file_name(source.path), allowed),
        };
        self.fingerprint = self.fingerprint.then(&placed.package);
        self.files.insert(file, placed);

        let is_built = allowed != Some("") && !source.path.ends_with("_test.go");
        if is_built && !matches!(name, "" | "main" | "documentation") {
            self.importable.entry(folder).or_insert(file);
        }
    }

    /// The folder that `path` stands for in the file at `importer`. The module with the longest
    /// name wins, and among namesakes the one that the manifests around the importer point at.
    fn folder_of(&self, importer: &str, path: &str) -> Option<String> {
        let rank = |provider: &&Provider| {
            let is_around = paths::is_under(importer, &provider.said_in);
            let depth = provider.said_in.len();
            (provider.module.len(), is_around, provider.reason, depth)
        };
        let best = self
            .providers
            .iter()
            .filter(|provider| paths::is_under(path, &provider.module))
            .filter(|provider| {
                provider.reason == Reason::Declared || paths::is_under(importer, &provider.said_in)
            })
            .max_by_key(rank)?;
        paths::join(
            &best.folder,
            path[best.module.len()..].trim_start_matches('/'),
        )
    }
}

impl Locator for GoLocator<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Module<'_> {
        let Some(source) = self.project.sources.get(file.index()) else {
            return Module::Missing;
        };
        let path = source.facts.text(import.specifier);
        let Some(folder) = self.folder_of(source.path, path) else {
            return if has_host(path) {
                Module::External(path)
            } else {
                Module::Standard(path)
            };
        };
        match self.importable.get(folder.as_str()) {
            Some(file) => Module::Package(&self.files[file].package),
            None => Module::Missing,
        }
    }

    fn unit(&self, file: FileId) -> Unit<'_> {
        self.files.get(&file).map_or(Unit::NONE, |placed| Unit {
            name: &placed.package,
            platforms: placed.platforms,
            ..Unit::NONE
        })
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint.0
    }
}
