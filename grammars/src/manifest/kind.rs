//! The one list of the manifests and lock files that foreword reads, by their names.
//!
//! To add a format, add a variant here. The compiler then asks whether indexing reads it, and
//! what lists its dependencies.

use foreword_base::paths;
use strum::VariantArray;

pub const BUILD_PROPS: &str = "Directory.Build.props";
pub const CARGO_TOML: &str = "Cargo.toml";
pub const PACKAGE_JSON: &str = "package.json";
pub const POM_XML: &str = "pom.xml";
pub const PYPROJECT_TOML: &str = "pyproject.toml";
pub const TSCONFIG_JSON: &str = "tsconfig.json";

/// A JSON file with one of these in its path may be a configuration that others extend.
const SHARED_TSCONFIG_MARKS: [&str; 5] = [
    "tsconfig",
    "ts-config",
    "typescript-config",
    "config-typescript",
    "config/typescript",
];

/// A file that says how a package is built, or what it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestKind {
    CargoToml,
    GoMod,
    GoWork,
    Pom,
    /// `build.gradle` or `build.gradle.kts`.
    GradleBuild,
    CsProj,
    /// `Directory.Build.props`, which holds for all C# projects below it.
    BuildProps,
    PackageJson,
    /// `tsconfig.json` or `jsconfig.json`.
    TsConfig,
    /// A JSON file that is read only because a `tsconfig.json` might extend it.
    SharedTsConfig,
    Pyproject,
    /// A requirements file of pip.
    Requirements,
}

impl ManifestKind {
    /// The kind of the file at a repository path, if it is a manifest.
    pub fn of(path: &str) -> Option<Self> {
        match paths::file_name(path) {
            CARGO_TOML => Some(Self::CargoToml),
            "go.mod" => Some(Self::GoMod),
            "go.work" => Some(Self::GoWork),
            POM_XML => Some(Self::Pom),
            "build.gradle" | "build.gradle.kts" => Some(Self::GradleBuild),
            BUILD_PROPS => Some(Self::BuildProps),
            name if name.ends_with(".csproj") => Some(Self::CsProj),
            PACKAGE_JSON => Some(Self::PackageJson),
            TSCONFIG_JSON | "jsconfig.json" => Some(Self::TsConfig),
            PYPROJECT_TOML => Some(Self::Pyproject),
            name if is_shared_tsconfig(path, name) => Some(Self::SharedTsConfig),
            name if is_requirements(path, name) => Some(Self::Requirements),
            _ => None,
        }
    }

    /// Whether a module locator reads it, so that an edit to it can change the snapshot.
    fn is_read_by_locator(self) -> bool {
        match self {
            Self::CargoToml
            | Self::GoMod
            | Self::GoWork
            | Self::CsProj
            | Self::BuildProps
            | Self::PackageJson
            | Self::TsConfig
            | Self::SharedTsConfig
            | Self::Pyproject => true,
            Self::Requirements | Self::Pom | Self::GradleBuild => false,
        }
    }
}

/// Whether indexing must hand this file's text to the module locators.
pub fn is_manifest(path: &str) -> bool {
    ManifestKind::of(path).is_some_and(ManifestKind::is_read_by_locator)
}

fn is_shared_tsconfig(path: &str, name: &str) -> bool {
    if !name.ends_with(".json") {
        return false;
    }
    name.starts_with("jsconfig")
        || name == "base.json"
        || SHARED_TSCONFIG_MARKS.iter().any(|mark| path.contains(mark))
}

fn is_requirements(path: &str, name: &str) -> bool {
    let Some(stem) = name.strip_suffix(".txt") else {
        return false;
    };
    stem.starts_with("requirements")
        || stem.ends_with("requirements")
        || paths::file_name(paths::folder(path)) == "requirements"
}

/// A file that records the versions which a package manager chose. Indexing reads none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum LockKind {
    Cargo,
    Pnpm,
    Yarn,
    Bun,
    NpmShrinkwrap,
    Npm,
    Uv,
    Poetry,
    Pdm,
    /// The format of PEP 751.
    Pylock,
}

impl LockKind {
    /// The kind of the file at a repository path, if it is a lock file.
    pub fn of(path: &str) -> Option<Self> {
        let name = paths::file_name(path);
        let mut kinds = Self::VARIANTS.iter().copied();
        kinds.find(|kind| kind.file_name() == name)
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Cargo => "Cargo.lock",
            Self::Pnpm => "pnpm-lock.yaml",
            Self::Yarn => "yarn.lock",
            Self::Bun => "bun.lock",
            Self::NpmShrinkwrap => "npm-shrinkwrap.json",
            Self::Npm => "package-lock.json",
            Self::Uv => "uv.lock",
            Self::Poetry => "poetry.lock",
            Self::Pdm => "pdm.lock",
            Self::Pylock => "pylock.toml",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_is_known_by_its_name_or_its_folder() {
        for (path, kind) in [
            ("a/Cargo.toml", ManifestKind::CargoToml),
            ("tsconfig/package.json", ManifestKind::PackageJson),
            ("web/jsconfig.json", ManifestKind::TsConfig),
            ("web/tsconfig.app.json", ManifestKind::SharedTsConfig),
            ("typescript-config/next.json", ManifestKind::SharedTsConfig),
            ("dev-requirements.txt", ManifestKind::Requirements),
            ("a/requirements/test.txt", ManifestKind::Requirements),
        ] {
            assert_eq!(ManifestKind::of(path), Some(kind), "{path}");
        }
        for path in ["data.json", "notes.txt", "Cargo.toml.orig"] {
            assert_eq!(ManifestKind::of(path), None, "{path}");
        }
    }

    #[test]
    fn indexing_reads_no_lock_file_and_no_requirements() {
        assert!(is_manifest("a/pyproject.toml"));
        assert!(!is_manifest("requirements.txt"));
        for &kind in LockKind::VARIANTS {
            assert_eq!(LockKind::of(kind.file_name()), Some(kind));
            assert!(!is_manifest(kind.file_name()));
        }
    }
}
