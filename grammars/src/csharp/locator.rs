//! Tells which project a file is in, and which others that sees.
//!
//! Several projects of one solution often declare a type or an extension method of the same name.

use super::project::ProjectFile;
use crate::family::{Locator, Module, Problems, Project, Unit};
use crate::manifest::kind::ManifestKind;
use crate::manifest::parsing::parse_all;
use foreword_base::paths;
use foreword_graph::FileId;
use foreword_graph::facts::{Import, Key};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub fn new<'a>(project: Project<'a>, problems: &mut Problems) -> Box<dyn Locator + 'a> {
    let own_files = parse_all(&project, ManifestKind::CsProj, ProjectFile::parse, problems);
    let shared_files = parse_all(
        &project,
        ManifestKind::BuildProps,
        ProjectFile::parse,
        problems,
    );

    // Projects that share a folder count as one.
    let mut builds = BTreeMap::<&str, Build>::new();
    for (folder, _) in &own_files {
        builds.entry(folder).or_default().name = format!("/{folder}");
    }
    let folders: BTreeSet<_> = builds.keys().copied().collect();
    for (&folder, build) in &mut builds {
        let own = own_files.iter().filter(|(at, _)| *at == folder);
        let shared = shared_files
            .iter()
            .filter(|(at, _)| paths::is_under(folder, at));
        for (_, file) in own.chain(shared) {
            build.add(folder, file, &folders);
        }
    }

    let units = builds.iter().map(|(&folder, build)| {
        let unit = ProjectUnit {
            name: build.name.clone(),
            references: all_references(folder, &builds),
            usings: build.usings.clone(),
        };
        (folder, unit)
    });
    Box::new(CSharpLocator {
        project,
        units: units.collect(),
    })
}

/// What the project files say of the project in one folder.
#[derive(Default)]
struct Build<'a> {
    name: String,
    /// The folders of the projects that it names.
    references: Vec<&'a str>,
    /// Whether it names one by a path that cannot be followed, and so may see any.
    has_unknown_reference: bool,
    usings: Vec<String>,
}

impl<'a> Build<'a> {
    fn add(&mut self, folder: &str, file: &ProjectFile, projects: &BTreeSet<&'a str>) {
        self.usings.extend_from_slice(&file.usings);
        for reference in &file.references {
            self.has_unknown_reference |= reference.contains("$(");
            let Some(path) = paths::join(folder, reference) else {
                continue;
            };
            let mut folders = paths::upwards(paths::folder(&path));
            self.references
                .extend(folders.find_map(|above| projects.get(above)));
        }
    }
}

/// The projects that the one in `start` sees, also through others. None if it may see any.
fn all_references(start: &str, builds: &BTreeMap<&str, Build>) -> Option<Vec<Key>> {
    let mut reached = BTreeSet::from([start]);
    let mut pending = vec![start];
    while let Some(folder) = pending.pop() {
        let build = &builds[folder];
        if build.has_unknown_reference {
            return None;
        }
        pending.extend(
            build
                .references
                .iter()
                .filter(|other| reached.insert(other)),
        );
    }
    let names = reached.into_iter().map(|folder| &builds[folder].name);
    Some(names.map(|name| Key::of(name)).collect())
}

struct CSharpLocator<'a> {
    project: Project<'a>,
    /// By folder.
    units: FxHashMap<&'a str, ProjectUnit>,
}

struct ProjectUnit {
    name: String,
    references: Option<Vec<Key>>,
    usings: Vec<String>,
}

impl Locator for CSharpLocator<'_> {
    /// A `using` names a namespace and no file, so the resolver follows it by name.
    fn locate(&self, _: FileId, _: &Import) -> Module<'_> {
        Module::Missing
    }

    fn unit(&self, file: FileId) -> Unit<'_> {
        let Some(source) = self.project.sources.get(file.index()) else {
            return Unit::NONE;
        };
        let mut folders = paths::upwards(paths::folder(source.path));
        let nearest = folders.find_map(|folder| self.units.get(folder));
        nearest.map_or(Unit::NONE, |unit| Unit {
            name: &unit.name,
            references: unit.references.as_deref(),
            imports: &unit.usings,
            ..Unit::NONE
        })
    }
}
