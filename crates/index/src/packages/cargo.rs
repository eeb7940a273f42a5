//! `Cargo.toml`, with what it inherits from its workspace.

use super::{Fault, File, Reader, beside, folders, split};
use foreword_graph::survey::{Declared, Ecosystem};
use serde::Deserialize;
use std::collections::BTreeMap;

type Dependencies = BTreeMap<String, Dependency>;

/// Also the shape of a `[target.…]` and of the `[workspace]` table.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Manifest {
    package: Option<Target>,
    workspace: Option<Box<Manifest>>,
    lib: Target,
    bin: Vec<Target>,
    dependencies: Dependencies,
    #[serde(alias = "dev_dependencies")]
    dev_dependencies: Dependencies,
    #[serde(alias = "build_dependencies")]
    build_dependencies: Dependencies,
    target: BTreeMap<String, Manifest>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Target {
    name: String,
    path: Option<String>,
    workspace: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a version or a table that describes the dependency"
)]
enum Dependency {
    Version(String),
    Detailed(Detail),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Detail {
    version: Option<String>,
    /// The crate's own name, if the key renames it.
    package: Option<String>,
    path: Option<String>,
    git: Option<String>,
    workspace: bool,
    optional: bool,
}

impl Dependency {
    fn detail(&self) -> Detail {
        match self {
            Self::Version(version) => Detail {
                version: Some(version.clone()),
                ..<_>::default()
            },
            Self::Detailed(detail) => detail.clone(),
        }
    }
}

pub(super) fn read(reader: &mut Reader, file: File) -> Result<(), Fault> {
    let manifest: Manifest = file.toml()?;
    let Some(package) = &manifest.package else {
        return Ok(());
    };
    let (lock, _) = reader.lock(file.path, &["Cargo.lock"]);
    let mut inherited = None;
    for tables in [&manifest].into_iter().chain(manifest.target.values()) {
        let groups = [
            ("", &tables.dependencies),
            ("dev", &tables.dev_dependencies),
            ("build", &tables.build_dependencies),
        ];
        for (group, (key, dependency)) in
            groups.iter().flat_map(|it| it.1.iter().map(|d| (it.0, d)))
        {
            let mut detail = dependency.detail();
            let group = if detail.optional && group.is_empty() {
                "optional"
            } else {
                group
            };
            if detail.workspace {
                let all = inherited.get_or_insert_with(|| workspace(reader, file.path, package));
                detail = all.get(key).map_or(detail, Dependency::detail);
            }
            let name = detail.package.as_ref().unwrap_or(key);
            let wanted = detail
                .version
                .as_ref()
                .and_then(|it| semver::VersionReq::parse(it).ok());
            let fits = |version: &&str| match (&wanted, semver::Version::parse(version)) {
                (Some(wanted), Ok(version)) => wanted.matches(&version),
                _ => true,
            };
            let keys = [format!("{} {name}", package.name), name.clone()];
            let place = detail
                .git
                .clone()
                .or(detail.path.as_ref().map(|_| "path".to_owned()));
            let otherwise = if detail.workspace { "workspace" } else { "*" };
            reader.declare(Declared {
                modules: vec![key.clone()],
                constraint: detail
                    .version
                    .clone()
                    .or(place)
                    .unwrap_or(otherwise.to_owned()),
                locked: lock.versions(keys, fits),
                ..file.declaration(Ecosystem::Cargo, name, group)
            });
        }
    }
    add_targets(reader, file.path, &manifest, &package.name);
    Ok(())
}

/// The `[workspace.dependencies]` that hold for a package.
fn workspace(reader: &Reader, path: &str, package: &Target) -> Dependencies {
    let named = package
        .workspace
        .iter()
        .map(|root| beside(path, &format!("{root}/Cargo.toml")));
    let around = folders(path).map(|folder| format!("{folder}Cargo.toml"));
    let found = named
        .chain(around)
        .filter(|path| reader.has(path))
        .find_map(|path| {
            File {
                path: &path,
                text: &reader.text(&path).ok()?,
            }
            .toml::<Manifest>()
            .ok()?
            .workspace
        });
    found
        .map(|workspace| workspace.dependencies)
        .unwrap_or_default()
}

fn add_targets(reader: &mut Reader, path: &str, manifest: &Manifest, package: &str) {
    let mut commands = BTreeMap::from([(beside(path, "src/main.rs"), package)]);
    let folder = format!("{}src/bin/", split(path).0);
    for file in reader.files {
        let Some(rest) = file.strip_prefix(&folder) else {
            continue;
        };
        let name = rest.strip_suffix("/main.rs").or(rest.strip_suffix(".rs"));
        commands.extend(
            name.filter(|name| !name.contains('/'))
                .map(|name| (file.clone(), name)),
        );
    }
    let named = manifest
        .bin
        .iter()
        .filter_map(|bin| Some((bin.path.as_ref()?, bin.name.as_str())));
    commands.extend(named.map(|(file, name)| (beside(path, file), name)));
    let library = beside(path, manifest.lib.path.as_deref().unwrap_or("src/lib.rs"));
    let commands = commands
        .into_iter()
        .map(|(file, name)| ("command", name, file));
    for (kind, name, file) in commands.chain([("library", package, library)]) {
        if reader.has(&file) {
            reader.launch(kind, name, file);
        }
    }
}
