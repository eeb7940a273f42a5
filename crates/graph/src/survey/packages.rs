//! Matches the modules that code imports to the packages that manifests declare.

use super::manifests::{DeclaredPackage, INDIRECT_GROUP, Manifests};
use crate::answer::Limited;
use crate::snapshot::{Import, Snapshot};
use crate::toolchain::Ecosystem;
use crate::uses::written_imports;
use crate::{ImportFlags, Origin};
use foreword_base::paths::{self, is_under};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A package that is declared or imported.
#[derive(Serialize)]
pub(super) struct Package {
    pub name: String,
    ecosystem: Ecosystem,
    /// Empty for a module that is imported and matches no declaration.
    pub declarations: Vec<DeclaredPackage>,
    /// The files that import it.
    pub files: Limited<String>,
}

/// What is found of one package while the imports and the manifests are read.
#[derive(Default)]
struct Mentions<'a> {
    declarations: Vec<DeclaredPackage>,
    importers: BTreeSet<&'a str>,
}

/// The packages that are declared or imported inside `within`, the most imported first. Each lists
/// at most `max_files` of its importers.
pub(super) fn packages(
    snapshot: &Snapshot,
    manifests: &Manifests,
    within: &str,
    max_files: usize,
) -> Vec<Package> {
    let providers = Providers::new(&manifests.declared);
    let mut found = BTreeMap::<(Ecosystem, &str), Mentions>::new();

    for file in snapshot.files_under(within) {
        let Some(ecosystem) = file.language_id().ecosystem() else {
            continue;
        };
        for import in written_imports(file) {
            if let Some(name) = providers.package_of(import, ecosystem) {
                found
                    .entry((ecosystem, name))
                    .or_default()
                    .importers
                    .insert(file.path());
            }
        }
    }

    for declared in &manifests.declared {
        // A manifest above the folder counts only for the packages that are found already.
        let key = (declared.ecosystem, declared.name.as_str());
        let is_inside = is_under(&declared.manifest, within);
        let is_above = is_under(within, paths::folder(&declared.manifest));
        let counts_alone = is_inside && declared.group != INDIRECT_GROUP;
        if counts_alone || ((is_inside || is_above) && found.contains_key(&key)) {
            let declarations = &mut found.entry(key).or_default().declarations;
            if !declarations.contains(declared) {
                declarations.push(declared.clone());
            }
        }
    }

    let mut packages = Vec::new();
    for ((ecosystem, name), mentions) in found {
        let importers = mentions.importers.into_iter().collect();
        packages.push(Package {
            name: name.to_owned(),
            ecosystem,
            declarations: mentions.declarations,
            files: Limited::describing(importers, max_files, str::to_owned),
        });
    }
    packages.sort_by_key(|package| Reverse(package.files.total));
    packages
}

/// The spelling in which the names of packages and modules are compared.
pub(super) fn normalized(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// The declarations that may provide each module, by its normalized name.
struct Providers<'a>(FxHashMap<(Ecosystem, String), Vec<Provider<'a>>>);

#[derive(Clone, Copy)]
struct Provider<'a> {
    declared: &'a DeclaredPackage,
    /// The module's index in [`DeclaredPackage::modules`]. Zero is the surest.
    guess: usize,
}

impl<'a> Providers<'a> {
    fn new(declarations: &'a [DeclaredPackage]) -> Self {
        let mut providers = FxHashMap::<_, Vec<_>>::default();
        for declared in declarations {
            for (guess, module) in declared.modules.iter().enumerate() {
                let key = (declared.ecosystem, normalized(module));
                providers
                    .entry(key)
                    .or_default()
                    .push(Provider { declared, guess });
            }
        }
        Self(providers)
    }

    /// The declared package behind an import, or else the external one that the import names.
    fn package_of(&self, import: Import<'a>, ecosystem: Ecosystem) -> Option<&'a str> {
        if import.package.is_empty() {
            return None;
        }
        match self.declaration_of(import, ecosystem) {
            Some(declared) => Some(&declared.name),
            None if import.origin == Origin::External => Some(import.package),
            None => None,
        }
    }

    /// Of several declarations, the surest, and then the one in the nearest manifest. That tells
    /// which crate is meant where manifests rename crates.
    fn declaration_of(&self, import: Import, ecosystem: Ecosystem) -> Option<&'a DeclaredPackage> {
        if import.origin == Origin::Stdlib || import.flags.contains(ImportFlags::CHILD) {
            return None;
        }
        // The packages of an artifact are only guessed, and the repository's own may start alike.
        let is_guessed = matches!(ecosystem, Ecosystem::Maven | Ecosystem::NuGet);
        if is_guessed && import.origin == Origin::Internal {
            return None;
        }
        let providers = module_names(import, ecosystem)
            .into_iter()
            .find_map(|name| self.0.get(&(ecosystem, normalized(name))))?;
        let best = providers
            .iter()
            .filter(|provider| provider.can_serve(import))
            .min_by_key(|provider| {
                (
                    provider.guess,
                    Reverse(provider.nearness_to(import)),
                    &provider.declared.name,
                )
            })?;

        // A group's name alone does not tell which of its artifacts is meant.
        let is_rival = |other: &Provider| other.declared.name != best.declared.name;
        if is_guessed && best.guess > 0 && providers.iter().any(is_rival) {
            return None;
        }
        Some(best.declared)
    }
}

/// The names under which a package may provide what an import names, the longest first.
fn module_names(import: Import<'_>, ecosystem: Ecosystem) -> Vec<&str> {
    let separator = match ecosystem {
        // Python distributions share namespaces such as `google`, so `google.cloud` goes first.
        Ecosystem::Python | Ecosystem::Maven | Ecosystem::NuGet => '.',
        Ecosystem::Go => '/',
        Ecosystem::Cargo | Ecosystem::Npm => return vec![import.package],
    };
    let specifier = import.specifier;
    let ends = specifier.rmatch_indices(separator).map(|(end, _)| end);
    let mut names = vec![specifier];
    names.extend(ends.map(|end| &specifier[..end]));
    names.push(import.package);
    names
}

impl Provider<'_> {
    /// The length of the manifest's folder, if the importing file is inside it.
    fn nearness_to(self, import: Import) -> Option<usize> {
        let folder = paths::folder(&self.declared.manifest);
        is_under(import.file.path(), folder).then_some(folder.len())
    }

    /// An import that leads to a file of the repository is of a workspace's package only if that is
    /// certain.
    fn can_serve(self, import: Import) -> bool {
        // A namespace that only starts a package's name is sought in the file's own project.
        if self.declared.ecosystem == Ecosystem::NuGet && self.guess > 0 {
            return self.nearness_to(import).is_some() && self.declared.group.is_empty();
        }
        let Some(target) = import.target else {
            return true;
        };
        // In Python, a file beside the manifest is rather the project's own module.
        let is_own_module = self.declared.ecosystem == Ecosystem::Python
            && is_under(target.path(), paths::folder(&self.declared.manifest));
        self.guess == 0 && self.nearness_to(import).is_some() && !is_own_module
    }
}
