//! Reads Cargo packages: their crate roots, and what the names of their dependencies mean.

use crate::family::{Problems, Project};
use crate::manifest::{self, at};
use foreword_base::paths;
use foreword_graph::FileId;
use foreword_graph::facts::Key;
use rustc_hash::FxHashMap;
use toml::{Table, Value};

pub struct Package<'a> {
    pub folder: &'a str,
    pub library: Option<FileId>,
    /// The roots that the manifest names. Cargo finds others by their folder.
    pub targets: Vec<FileId>,
    pub crates: FxHashMap<Key, Crate>,
    /// In the 2015 edition, a path in `use` starts at the crate's root.
    pub has_rooted_paths: bool,
}

pub enum Crate {
    Local(FileId),
    /// By the name of its package, with `_` for `-`.
    External(String),
}

pub fn packages<'a>(
    project: &Project<'a>,
    files: &FxHashMap<&str, FileId>,
    problems: &mut Problems,
) -> Vec<Package<'a>> {
    let manifests = project.manifests_named("Cargo.toml");
    let tables: FxHashMap<_, _> = manifests
        .filter_map(|(folder, file)| Some((folder, manifest::toml(file, problems)?)))
        .collect();
    let workspace = Workspace {
        tables: &tables,
        files,
    };
    let mut packages: Vec<_> = tables
        .iter()
        .filter(|(_, table)| table.contains_key("package"))
        .map(|(folder, table)| workspace.package(folder, table))
        .collect();
    packages.sort_by_key(|package| package.folder);
    packages
}

struct Workspace<'w> {
    tables: &'w FxHashMap<&'w str, Table>,
    files: &'w FxHashMap<&'w str, FileId>,
}

impl Workspace<'_> {
    fn file(&self, folder: &str, path: &str) -> Option<FileId> {
        self.files.get(paths::join(folder, path)?.as_str()).copied()
    }

    /// The root and the name of the library of the package in `folder`.
    fn library(&self, folder: &str) -> Option<(FileId, String)> {
        let table = self.tables.get(folder)?;
        let root = self.file(
            folder,
            at(table, "lib.path")
                .and_then(Value::as_str)
                .unwrap_or("src/lib.rs"),
        )?;
        Some((
            root,
            at(table, "lib.name")
                .or(at(table, "package.name"))?
                .as_str()?
                .replace('-', "_"),
        ))
    }

    fn package<'a>(&self, folder: &'a str, table: &Table) -> Package<'a> {
        let listed = ["bin", "test", "example", "bench"]
            .into_iter()
            .filter_map(|kind| table.get(kind)?.as_array())
            .flatten();
        let targets = listed
            .filter_map(|target| target.get("path"))
            .chain(at(table, "package.build"));
        let platforms = table
            .get("target")
            .and_then(Value::as_table)
            .into_iter()
            .flat_map(Table::values)
            .filter_map(Value::as_table);
        let mut crates = FxHashMap::default();
        for section in platforms.chain([table]) {
            let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
            for (name, spec) in kinds
                .into_iter()
                .filter_map(|kind| section.get(kind)?.as_table())
                .flatten()
            {
                let (name, found) = self.dependency(folder, name, spec);
                crates.insert(Key::of(&name), found);
            }
        }
        let library = self.library(folder);
        crates.extend(
            library
                .as_ref()
                .map(|(root, name)| (Key::of(name), Crate::Local(*root))),
        );
        Package {
            folder,
            library: library.map(|(root, _)| root),
            targets: targets
                .filter_map(|path| self.file(folder, path.as_str()?))
                .collect(),
            crates,
            has_rooted_paths: at(table, "package.edition")
                .is_none_or(|edition| edition.as_str() == Some("2015")),
        }
    }

    /// The name by which code knows a dependency, and where it leads.
    fn dependency(&self, folder: &str, name: &str, spec: &Value) -> (String, Crate) {
        let above =
            || paths::upwards(folder).filter_map(|root| Some((root, self.tables.get(root)?)));
        let inherited = above().find_map(|(root, table)| {
            Some((root, at(table, "workspace.dependencies")?.get(name)?))
        });
        let (base, spec) = inherited
            .filter(|_| spec.get("workspace").is_some())
            .unwrap_or((folder, spec));
        let renamed = spec.get("package").and_then(Value::as_str);
        let package = renamed.unwrap_or(name);
        let patched = || {
            above().find_map(|(root, table)| {
                Some((
                    root,
                    at(table, "patch.crates-io")?.get(package)?.get("path")?,
                ))
            })
        };
        let source = spec.get("path").map(|path| (base, path)).or_else(patched);
        let name = name.replace('-', "_");
        match source.and_then(|(base, path)| self.library(&paths::join(base, path.as_str()?)?)) {
            Some((root, own_name)) => (
                if renamed.is_some() { name } else { own_name },
                Crate::Local(root),
            ),
            None => (name, Crate::External(package.replace('-', "_"))),
        }
    }
}
