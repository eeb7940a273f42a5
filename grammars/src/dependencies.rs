//! Lists what a repository's manifests and lock files say about packages, for all ecosystems.

use crate::manifest::inventory::{Inventory, Lister, RepositoryFiles};
use crate::manifest::kind::ManifestKind;
use foreword_graph::survey::Manifests;

/// A file that cannot be read or parsed costs only itself, and is listed among the problems.
///
/// Constraints and versions are as the files spell them, so a URL may still hold credentials.
pub fn list_dependencies(files: RepositoryFiles) -> Manifests {
    let mut inventory = Inventory::new(files);
    for path in files.paths {
        if let Some(lister) = ManifestKind::of(path).and_then(lister_for) {
            inventory.visit(path, lister);
        }
    }
    inventory.finish()
}

/// None if the dependencies of this kind are not listed, or if this build lacks its language.
fn lister_for(kind: ManifestKind) -> Option<Lister> {
    match kind {
        #[cfg(feature = "rust")]
        ManifestKind::CargoToml => Some(crate::rust::dependencies::list_cargo_toml),
        #[cfg(feature = "typescript")]
        ManifestKind::PackageJson => Some(crate::typescript::dependencies::list_package_json),
        #[cfg(feature = "python")]
        ManifestKind::Pyproject => Some(crate::python::dependencies::list_pyproject),
        #[cfg(feature = "python")]
        ManifestKind::Requirements => Some(crate::python::dependencies::list_requirements),
        #[cfg(feature = "go")]
        ManifestKind::GoMod => Some(crate::go::dependencies::list_go_mod),
        #[cfg(feature = "java")]
        ManifestKind::Pom => Some(crate::java::maven::list_pom),
        #[cfg(feature = "java")]
        ManifestKind::GradleBuild => Some(crate::java::gradle::list_build_script),
        #[cfg(feature = "csharp")]
        ManifestKind::CsProj => Some(crate::csharp::dependencies::list_project),
        ManifestKind::BuildProps
        | ManifestKind::GoWork
        | ManifestKind::TsConfig
        | ManifestKind::SharedTsConfig => None,
        #[cfg(not(feature = "all"))]
        _ => None,
    }
}

/// The name of the package that the text of a `Cargo.toml` defines. None in a build without Rust.
pub fn cargo_package_name(text: &str) -> Option<String> {
    #[cfg(feature = "rust")]
    {
        use crate::manifest::parsing::Strictness;
        let manifest = crate::rust::manifest::CargoToml::parse(text, Strictness::Lenient).ok()?;
        manifest.package?.name
    }
    #[cfg(not(feature = "rust"))]
    None
}
