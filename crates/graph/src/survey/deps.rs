//! Lists the packages that a repository declares and imports, and the imports between its folders.

use super::folders::{Folder, Knot, MainFolders};
use super::manifests::{DeclaredPackage, ManifestProblem, Manifests};
use super::packages::{Package, normalized, packages};
use crate::answer::Limited;
use crate::query::Query;
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// The text of a list of all packages names only this many files for each.
const MAX_FILES_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Deps {
    packages: Limited<Package>,
    folders: Limited<Folder>,
    cycles: Limited<Knot>,
    problems: Vec<ManifestProblem>,
    /// How many manifests and importers the text names for each package.
    #[serde(skip)]
    files_named: usize,
}

impl Query<'_> {
    /// With `names`, only those packages and no folders. `depth` counts folders from `within`.
    pub fn deps(
        &self,
        manifests: &Manifests,
        names: &[String],
        within: &str,
        depth: Option<usize>,
        limit: usize,
    ) -> Deps {
        let mut packages = packages(self.snapshot, manifests, within, limit);
        let mut main = MainFolders::default();
        let mut files_named = MAX_FILES_NAMED;
        if names.is_empty() {
            main = MainFolders::new(self.snapshot, within, depth);
        } else {
            packages.retain(|package| names.iter().any(|name| is_named(package, name)));
            files_named = limit;
        }

        Deps {
            packages: Limited::new(packages, limit),
            folders: Limited::new(main.folders, limit),
            cycles: Limited::new(main.knots, limit),
            problems: manifests.problems.clone(),
            files_named,
        }
    }
}

/// Whether `name` is that of the package, or of a module that it provides.
fn is_named(package: &Package, name: &str) -> bool {
    let name = normalized(name);
    let mut modules = package
        .declarations
        .iter()
        .flat_map(|declared| &declared.modules);
    normalized(&package.name) == name || modules.any(|module| normalized(module) == name)
}

impl Deps {
    /// Whether no package is listed.
    pub fn is_empty(&self) -> bool {
        self.packages.is_empty()
    }

    fn write_packages(&self, out: &mut Formatter) -> fmt::Result {
        if self.packages.is_empty() {
            return writeln!(out, "no package is declared or imported");
        }
        writeln!(
            out,
            "{} (constraint = locked version):",
            counted(self.packages.total, "package")
        )?;
        for package in &self.packages.items {
            self.write_package(out, package)?;
        }
        self.packages.write_left_out(out)
    }

    fn write_package(&self, out: &mut Formatter, package: &Package) -> fmt::Result {
        let name = printable(&package.name);
        let importers = first_few(&package.files.items, package.files.total, self.files_named);
        let importers = printable(&importers);
        if package.declarations.is_empty() {
            return writeln!(out, "  {name} matches no declaration ← {importers}");
        }

        writeln!(
            out,
            "  {name} {}",
            printable(&self.declarations_text(&package.declarations))
        )?;
        if !package.files.is_empty() {
            writeln!(out, "    ← {importers}")?;
        }
        Ok(())
    }

    /// Each distinct requirement with its manifests: `^1 = 1.4 in a/package.json; ^2 (dev) in …`.
    fn declarations_text(&self, declarations: &[DeclaredPackage]) -> String {
        let mut groups = Vec::<(String, Vec<&str>)>::new();
        for declared in declarations {
            let requirement = requirement_text(declared);
            match groups.iter_mut().find(|(known, _)| *known == requirement) {
                Some((_, manifests)) => manifests.push(&declared.manifest),
                None => groups.push((requirement, vec![&declared.manifest])),
            }
        }

        let mut parts = Vec::new();
        for (requirement, manifests) in groups {
            let manifests = first_few(&manifests, manifests.len(), self.files_named.max(1));
            parts.push(format!("{requirement} in {manifests}"));
        }
        parts.join("; ")
    }

    fn write_folders(&self, out: &mut Formatter) -> fmt::Result {
        if self.folders.is_empty() {
            return Ok(());
        }
        let folders = counted(self.folders.total, "folder");
        writeln!(out, "{folders} (→ what it imports, from how many files):")?;
        write!(out, "{}", self.folders)?;

        if self.cycles.is_empty() {
            return writeln!(out, "no cycle between them");
        }
        self.cycles.write_counted(out, "cycle")
    }
}

impl Display for Deps {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for problem in &self.problems {
            writeln!(out, "not read: {problem}")?;
        }
        self.write_packages(out)?;
        self.write_folders(out)
    }
}

/// `^1 = 1.4 (dev)`.
fn requirement_text(declared: &DeclaredPackage) -> String {
    let mut text = declared.constraint.clone();
    if let Some(version) = &declared.locked {
        text += &format!(" = {version}");
    }
    if !declared.group.is_empty() {
        text += &format!(" ({})", declared.group);
    }
    text
}

/// At most `most` of `names`, and a count of the rest of the `total`: `a, b +3`.
fn first_few(names: &[impl AsRef<str>], total: usize, most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(AsRef::as_ref).collect();
    match total - shown.len() {
        0 => shown.join(", "),
        more => format!("{} +{more}", shown.join(", ")),
    }
}
