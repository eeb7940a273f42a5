//! Lists the dependencies and commands of `pyproject.toml` and of requirements files, with the
//! versions in their lock files.

use super::manifest::{Group, Pyproject, RequirementEntry};
use super::requirements::{self, NotARequirement, Requirement, RequirementsLine, normalize_name};
use crate::manifest::file::Manifest;
use crate::manifest::inventory::{ANY_VERSION, Inventory, LockFormat};
use crate::manifest::kind::LockKind;
use crate::manifest::lock::{Lock, LockKey};
use crate::manifest::parsing::{Malformed, Strictness, line_at};
use foreword_base::paths;
use foreword_graph::survey::{DeclaredPackage, Ecosystem};

const LOCKS: [LockFormat; 4] = [
    (LockKind::Uv, parse_lock),
    (LockKind::Poetry, parse_lock),
    (LockKind::Pdm, parse_lock),
    (LockKind::Pylock, parse_lock),
];

/// Each line has a distribution, and the modules that it installs under another name.
const DISTRIBUTION_MODULES: &str = include_str!("distribution_modules.txt");

/// Once this many manifests have been read, `-r` is not followed. That bounds the recursion.
const MAX_VISITED: usize = 2000;

pub fn list_pyproject(inventory: &mut Inventory, file: Manifest) -> Result<(), Malformed> {
    let manifest = Pyproject::parse(file.text, Strictness::Strict)?;
    let own_name = normalize_name(manifest.name.as_deref().unwrap_or_default());

    for group in &manifest.requirements {
        list_group(inventory, file, &own_name, group);
    }

    for group in &manifest.poetry_dependencies {
        for dependency in &group.entries {
            let group = match &group.name {
                Some(name) => name,
                None if dependency.is_optional => "optional",
                None => "",
            };
            let name = &dependency.name;
            declare(inventory, file, name, &dependency.constraint, group);
        }
    }

    for script in manifest.scripts {
        inventory.add_command(&script.name, script.target);
    }
    Ok(())
}

fn list_group(
    inventory: &mut Inventory,
    file: Manifest,
    own_name: &str,
    group: &Group<RequirementEntry>,
) {
    let group_name = group.name.as_deref().unwrap_or_default();
    for entry in &group.entries {
        let parsed = match &entry.text {
            Some(text) => Requirement::parse(text),
            None => Err(NotARequirement),
        };
        match parsed {
            // An extra may name the project itself, to include another extra.
            Ok(Some(requirement)) if normalize_name(&requirement.name) == own_name => {}
            Ok(Some(Requirement { name, constraint })) => {
                declare(inventory, file, &name, &constraint, group_name);
            }
            Ok(None) => {}
            Err(NotARequirement) => {
                report_requirement(inventory, file, line_at(file.text, entry.offset));
            }
        }
    }
}

/// Lists a requirements file, and then those that it includes.
pub fn list_requirements(inventory: &mut Inventory, file: Manifest) -> Result<(), Malformed> {
    let group = group_of_file(file.path);
    let mut included = Vec::new();
    for line in requirements::parse_file(file.text) {
        match line {
            RequirementsLine::Requirement(Requirement { name, constraint }) => {
                declare(inventory, file, &name, &constraint, &group);
            }
            RequirementsLine::Include(relative) => {
                included.extend(paths::join(paths::folder(file.path), &relative));
            }
            RequirementsLine::Malformed(number) => report_requirement(inventory, file, number),
        }
    }

    for path in included {
        if inventory.files.contains(&path) && inventory.visited_count() < MAX_VISITED {
            inventory.visit(&path, list_requirements);
        }
    }
    Ok(())
}

/// `dev` for `requirements-dev.txt` or `requirements/dev.txt`, and empty for `requirements.txt`.
fn group_of_file(path: &str) -> String {
    let stem = paths::file_name(path).trim_end_matches(".txt");
    let rest = stem.replace("requirements", "");
    rest.trim_matches(['-', '_', '.']).to_owned()
}

fn report_requirement(inventory: &mut Inventory, file: Manifest, line: usize) {
    let malformed = Malformed::at_line(line, "not a requirement such as `name>=1.0`");
    inventory.report(file.path, malformed);
}

fn parse_lock(text: &str) -> Result<Lock, Malformed> {
    Lock::parse_toml(text, normalize_name)
}

fn declare(inventory: &mut Inventory, file: Manifest, name: &str, constraint: &str, group: &str) {
    let name = normalize_name(name);
    let lock = inventory.nearest_lock(file.path, &LOCKS).lock;
    let locked = match pinned_version(constraint) {
        Some(version) => Some(version.to_owned()),
        None => lock.versions(&[LockKey::Package(name.clone())]),
    };
    let constraint = if constraint.is_empty() {
        ANY_VERSION
    } else {
        constraint
    };

    inventory.add_dependency(DeclaredPackage {
        ecosystem: Ecosystem::Python,
        modules: modules_of(&name),
        name,
        manifest: file.path.to_owned(),
        group: group.to_owned(),
        constraint: constraint.to_owned(),
        locked,
    });
}

/// The one version that `==` or `===` allows.
fn pinned_version(constraint: &str) -> Option<&str> {
    let version = constraint.strip_prefix("==")?;
    if version.contains(['*', ',']) {
        return None;
    }
    Some(version.trim_start_matches('='))
}

/// What a distribution may be imported as, the surest first. Only the installed distribution could
/// tell, so this goes by a table of exceptions and by the usual spellings.
fn modules_of(name: &str) -> Vec<String> {
    for line in DISTRIBUTION_MODULES.lines() {
        if let Some((distribution, modules)) = line.split_once(' ')
            && distribution == name
        {
            return modules.split(' ').map(str::to_owned).collect();
        }
    }

    let mut modules = vec![
        name.to_owned(),
        name.replace('-', "."),
        name.replace('-', ""),
    ];
    for prefix in ["python-", "py-", "py", "django-"] {
        modules.extend(name.strip_prefix(prefix).map(str::to_owned));
    }
    for suffix in ["-python", "-py", "-binary"] {
        modules.extend(name.strip_suffix(suffix).map(str::to_owned));
    }
    modules
}
