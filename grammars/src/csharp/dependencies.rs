//! Lists the packages of a `.csproj`, with those and the versions that the files above it set.

use super::project::ProjectFile;
use crate::manifest::file::Manifest;
use crate::manifest::inventory::{ANY_VERSION, Inventory};
use crate::manifest::kind::BUILD_PROPS;
use crate::manifest::parsing::{Malformed, Strictness};
use crate::manifest::variables::Variables;
use foreword_base::paths;
use foreword_graph::survey::{DeclaredPackage, Ecosystem};

const CENTRAL_VERSIONS: &str = "Directory.Packages.props";

pub fn list_project(inventory: &mut Inventory, file: Manifest) -> Result<(), Malformed> {
    let own = ProjectFile::parse(file.text, Strictness::Strict)?;
    let mut lineage = vec![(file.path.to_owned(), own)];
    for folder in paths::upwards(paths::folder(file.path)) {
        for name in [BUILD_PROPS, CENTRAL_VERSIONS] {
            let Some((path, text)) =
                paths::join(folder, name).zip(inventory.files.text_in(folder, name))
            else {
                continue;
            };
            match ProjectFile::parse(&text, Strictness::Strict) {
                Ok(shared) => lineage.push((path, shared)),
                Err(malformed) => inventory.report(&path, malformed),
            }
        }
    }

    let mut variables = Variables::default();
    for (name, value) in lineage.iter().flat_map(|(_, file)| &file.properties) {
        variables.define(name, value);
    }
    for (path, declaring) in &lineage {
        for package in &declaring.packages {
            let key = package.name.to_lowercase();
            let central = || lineage.iter().find_map(|(_, file)| file.versions.get(&key));
            let version = package.version.as_ref().or_else(central);
            let group = if package.is_private { "build" } else { "" };
            inventory.add_dependency(DeclaredPackage {
                ecosystem: Ecosystem::NuGet,
                name: package.name.clone(),
                modules: namespaces_of(&package.name),
                manifest: path.clone(),
                group: group.to_owned(),
                constraint: variables.expand(
                    version.map_or(ANY_VERSION, String::as_str),
                    "$(",
                    ')',
                ),
                locked: None,
            });
        }
    }
    Ok(())
}

/// A package's namespace is its name, or else often that without its last part.
fn namespaces_of(package: &str) -> Vec<String> {
    let outer = package.rsplit_once('.').map(|(outer, _)| outer);
    let outer = outer.filter(|outer| {
        !matches!(
            *outer,
            "Microsoft" | "Microsoft.Extensions" | "Microsoft.AspNetCore"
        )
    });
    [package]
        .into_iter()
        .chain(outer)
        .map(str::to_owned)
        .collect()
}
