//! The packages that a repository declares and imports, and the imports between its folders.

use super::folders::{Folder, Knot, folders};
use super::{Declared, Ecosystem, Manifests, Problem};
use crate::query::{Limited, Query};
use crate::snapshot::{File, Import, Snapshot};
use crate::uses::written_imports;
use crate::{ImportFlags, Origin};
use foreword_base::paths::{is_under, split};
use foreword_base::text::{counted, printable};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

/// A list of many packages names only this many files for each.
const FILES_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Deps {
    packages: Limited<Package>,
    folders: Limited<Folder>,
    cycles: Limited<Knot>,
    problems: Vec<Problem>,
    #[serde(skip)]
    files_named: usize,
}

#[derive(Serialize)]
pub(super) struct Package {
    pub name: String,
    ecosystem: Ecosystem,
    /// Empty for a module that is imported and matches no declaration.
    declarations: Vec<Declared>,
    pub files: Limited<String>,
}

impl Query<'_> {
    /// With `names`, only those packages. `depth` counts folders from `within`.
    pub fn deps(
        &self,
        manifests: &Manifests,
        names: &[String],
        within: &str,
        depth: Option<usize>,
        limit: usize,
    ) -> Deps {
        let mut packages = packages(self.snapshot, manifests, within, limit);
        let is_named = |name: &str| names.iter().any(|it| spelling(it) == spelling(name));
        let has_module = |it: &Declared| it.modules.iter().any(|module| is_named(module));
        packages.retain(|it| {
            names.is_empty() || is_named(&it.name) || it.declarations.iter().any(has_module)
        });
        let (folders, cycles) = if names.is_empty() {
            folders(self.snapshot, within, depth)
        } else {
            <_>::default()
        };
        Deps {
            packages: Limited::new(packages, limit, |package| package),
            folders: Limited::new(folders, limit, |folder| folder),
            cycles: Limited::new(cycles, limit, |knot| knot),
            problems: manifests.problems.clone(),
            files_named: if names.is_empty() { FILES_NAMED } else { limit },
        }
    }
}

fn spelling(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// None for a language whose manifests are not read.
fn ecosystem_of(file: File) -> Option<Ecosystem> {
    match file.language() {
        "python" => Some(Ecosystem::Python),
        "rust" => Some(Ecosystem::Cargo),
        _ => file.is_script().then_some(Ecosystem::Npm),
    }
}

/// The packages that are declared or imported inside `within`, the most imported first.
pub(super) fn packages(
    snapshot: &Snapshot,
    manifests: &Manifests,
    within: &str,
    limit: usize,
) -> Vec<Package> {
    let modules = Modules::new(&manifests.declared);
    let mut found = BTreeMap::<(Ecosystem, &str), (Vec<Declared>, BTreeSet<&str>)>::new();
    let files = snapshot
        .files()
        .filter(|file| is_under(file.path(), within));
    for import in files.flat_map(written_imports) {
        let is_external = import.origin == Origin::External && !import.package.is_empty();
        let name = modules
            .provider(import)
            .or(is_external.then_some(import.package));
        if let Some(key) = ecosystem_of(import.file).zip(name) {
            found.entry(key).or_default().1.insert(import.file.path());
        }
    }
    for declared in &manifests.declared {
        let key = (declared.ecosystem, declared.name.as_str());
        let is_above = || format!("{within}/").starts_with(split(&declared.manifest).0);
        if is_under(&declared.manifest, within) || is_above() && found.contains_key(&key) {
            let known = &mut found.entry(key).or_default().0;
            known.extend((!known.contains(declared)).then(|| declared.clone()));
        }
    }
    let package =
        |((ecosystem, name), (declarations, files)): ((_, &str), (_, BTreeSet<_>))| Package {
            name: name.to_owned(),
            ecosystem,
            declarations,
            files: Limited::new(files.into_iter().collect(), limit, str::to_owned),
        };
    let mut packages: Vec<_> = found.into_iter().map(package).collect();
    packages.sort_by_key(|package| Reverse(package.files.total));
    packages
}

/// The declarations that may provide each module, with how unsure that is.
struct Modules<'a>(FxHashMap<(Ecosystem, String), Vec<(&'a Declared, usize)>>);

impl<'a> Modules<'a> {
    fn new(declarations: &'a [Declared]) -> Self {
        let mut modules = FxHashMap::<_, Vec<_>>::default();
        for declared in declarations {
            for (doubt, module) in declared.modules.iter().enumerate() {
                modules
                    .entry((declared.ecosystem, spelling(module)))
                    .or_default()
                    .push((declared, doubt));
            }
        }
        Self(modules)
    }

    /// Of several, the one in the nearest manifest, which is how a renamed crate is told.
    fn provider(&self, import: Import) -> Option<&'a str> {
        let (ecosystem, path) = (ecosystem_of(import.file)?, import.file.path());
        if import.package.is_empty() || import.flags.contains(ImportFlags::CHILD) {
            return None;
        }
        // Python distributions share namespaces such as `google`, so the longest name decides.
        let dotted = import
            .specifier
            .rmatch_indices('.')
            .map(|(end, _)| &import.specifier[..end]);
        let names = [import.specifier]
            .into_iter()
            .chain(dotted)
            .filter(|_| ecosystem == Ecosystem::Python);
        let found = names
            .chain([import.package])
            .find_map(|name| self.0.get(&(ecosystem, spelling(name))))?;
        let ranked = found.iter().filter_map(|&(declared, doubt)| {
            let folder = split(&declared.manifest).0;
            let nearness = path.starts_with(folder).then_some(folder.len());
            let fits = match (import.origin, import.target) {
                (Origin::Stdlib, _) => false,
                // A package of the workspace. In Python it may as well be the project's own module.
                (_, Some(target)) => {
                    let is_own =
                        ecosystem == Ecosystem::Python && target.path().starts_with(folder);
                    doubt == 0 && nearness.is_some() && !is_own
                }
                _ => true,
            };
            fits.then_some((doubt, Reverse(nearness), declared.name.as_str()))
        });
        ranked.min().map(|(_, _, name)| name)
    }
}

impl Deps {
    /// Whether no package is listed.
    pub fn is_empty(&self) -> bool {
        self.packages.total == 0
    }
}

impl Package {
    fn write(&self, out: &mut Formatter, files_named: usize) -> fmt::Result {
        let mut manifests = Vec::<(String, Vec<&str>)>::new();
        for Declared {
            constraint,
            locked,
            group,
            manifest,
            ..
        } in &self.declarations
        {
            let mut demand = constraint.clone();
            demand.extend(locked.iter().map(|version| format!(" = {version}")));
            demand.extend((!group.is_empty()).then(|| format!(" ({group})")));
            match manifests.iter_mut().find(|(known, _)| *known == demand) {
                Some((_, paths)) => paths.push(manifest),
                None => manifests.push((demand, vec![manifest])),
            }
        }
        let demands = manifests.iter().map(|(demand, paths)| {
            format!(
                "{demand} in {}",
                some(paths, paths.len(), files_named.min(paths.len()).max(1))
            )
        });
        let demands = demands.collect::<Vec<_>>().join("; ");
        match demands.is_empty() {
            true => write!(out, "  {} matches no declaration ", printable(&self.name))?,
            false => writeln!(out, "  {} {}", printable(&self.name), printable(&demands))?,
        }
        let indent = if demands.is_empty() { "" } else { "    " };
        match self.files.total {
            0 => Ok(()),
            total => {
                writeln!(
                    out,
                    "{indent}← {}",
                    printable(&some(&self.files.items, total, files_named))
                )
            }
        }
    }
}

/// `a, b +3`
fn some(names: &[impl AsRef<str>], total: usize, most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(AsRef::as_ref).collect();
    match total - shown.len() {
        0 => shown.join(", "),
        more => format!("{} +{more}", shown.join(", ")),
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(
            out,
            "{}{line}: {}",
            printable(&self.path),
            printable(&self.reason)
        )
    }
}

impl Display for Deps {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.problems
            .iter()
            .try_for_each(|problem| writeln!(out, "not read: {problem}"))?;
        match self.packages.total {
            0 => writeln!(out, "no package is declared or imported")?,
            count => writeln!(
                out,
                "{} (constraint = locked version):",
                counted(count, "package")
            )?,
        }
        self.packages
            .items
            .iter()
            .try_for_each(|package| package.write(out, self.files_named))?;
        if self.packages.left_out() > 0 {
            writeln!(
                out,
                "… {} more; raise the limit to see them",
                self.packages.left_out()
            )?;
        }
        if self.folders.total > 0 {
            let count = counted(self.folders.total, "folder");
            write!(
                out,
                "{count} (→ what it imports, from how many files):\n{}",
                self.folders
            )?;
            match self.cycles.total {
                0 => writeln!(out, "no cycle between them")?,
                count => write!(out, "{}:\n{}", counted(count, "cycle"), self.cycles)?,
            }
        }
        Ok(())
    }
}
