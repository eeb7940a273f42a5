//! Lists the dependencies of a `pom.xml`, with the properties and versions of its parents.

use super::packages::declared;
use crate::manifest::file::Manifest;
use crate::manifest::inventory::{Inventory, RepositoryFiles};
use crate::manifest::kind::POM_XML;
use crate::manifest::parsing::Malformed;
use crate::manifest::variables::Variables;
use crate::manifest::xml::{self, Element, children, text_of};
use foreword_base::paths;

/// How many parents in the repository are read.
const MAX_PARENTS: usize = 16;

/// The constraint of a dependency whose version a parent or a BOM outside the repository sets.
const MANAGED: &str = "managed";

pub fn list_pom(inventory: &mut Inventory, file: Manifest) -> Result<(), Malformed> {
    let pom = Pom::parse(file.text)?;
    let lineage = with_parents(inventory.files, file.path, pom);

    let mut variables = Variables::default();
    for (name, value) in lineage.iter().flat_map(|pom| &pom.properties) {
        variables.define(name, value);
    }
    let expand = |text: &str| variables.expand(text, "${", '}');

    for dependency in &lineage[0].dependencies {
        let group = expand(&dependency.group);
        let artifact = expand(&dependency.artifact);
        let mut managed = lineage.iter().flat_map(|pom| &pom.managed);
        let managed = managed
            .find(|other| expand(&other.artifact) == artifact && expand(&other.group) == group);

        let version = dependency.version.as_ref();
        let version = version.or_else(|| managed?.version.as_ref());
        let version = version.map_or(MANAGED.to_owned(), |version| expand(version));
        let scope = dependency.scope.as_ref();
        let scope = scope.or_else(|| managed?.scope.as_ref());
        let scope = scope.filter(|scope| *scope != "compile");
        let scope = scope.map_or("", String::as_str);
        inventory.add_dependency(declared(file.path, &group, &artifact, &version, scope));
    }
    Ok(())
}

/// A file and its parents, the nearest first. A fault in a parent is reported in its own turn.
fn with_parents(files: RepositoryFiles, path: &str, pom: Pom) -> Vec<Pom> {
    let mut folder = paths::folder(path).to_owned();
    let mut lineage = vec![pom];
    while lineage.len() <= MAX_PARENTS
        && let Some(parent) = lineage.last().and_then(|last| last.parent.as_ref())
        && let Some(above) = paths::join(&folder, parent.path.trim_end_matches(POM_XML))
        && let Some(Ok(found)) = files.text_in(&above, POM_XML).map(|text| Pom::parse(&text))
        && found.artifact == parent.artifact
    {
        lineage.push(found);
        folder = above;
    }
    lineage
}

struct Pom {
    artifact: String,
    parent: Option<Parent>,
    properties: Vec<(String, String)>,
    dependencies: Vec<Dependency>,
    managed: Vec<Dependency>,
}

struct Parent {
    artifact: String,
    path: String,
}

struct Dependency {
    group: String,
    artifact: String,
    version: Option<String>,
    scope: Option<String>,
}

impl Pom {
    fn parse(text: &str) -> Result<Self, Malformed> {
        let document = xml::parse(text)?;
        let project = document.root_element();
        let parent = children(project, "parent").next();

        let mut properties = Vec::new();
        for property in children(project, "properties").flat_map(|list| list.children()) {
            let value = property.text().unwrap_or_default().trim();
            properties.push((property.tag_name().name().to_owned(), value.to_owned()));
        }
        for name in ["groupId", "artifactId", "version"] {
            let inherited = || text_of(parent?, name);
            if let Some(value) = text_of(project, name).or_else(inherited) {
                properties.push((format!("project.{name}"), value.to_owned()));
            }
        }

        let profiles = children(project, "profiles").flat_map(|list| children(list, "profile"));
        let management = children(project, "dependencyManagement");
        Ok(Self {
            artifact: owned_text(project, "artifactId").unwrap_or_default(),
            parent: parent.map(|parent| Parent {
                artifact: owned_text(parent, "artifactId").unwrap_or_default(),
                path: text_of(parent, "relativePath").unwrap_or("..").to_owned(),
            }),
            properties,
            dependencies: [project]
                .into_iter()
                .chain(profiles)
                .flat_map(dependencies_of)
                .collect(),
            managed: management.flat_map(dependencies_of).collect(),
        })
    }
}

fn dependencies_of(holder: Element<'_>) -> impl Iterator<Item = Dependency> {
    let listed = children(holder, "dependencies").flat_map(|list| children(list, "dependency"));
    listed.map(|dependency| Dependency {
        group: owned_text(dependency, "groupId").unwrap_or_default(),
        artifact: owned_text(dependency, "artifactId").unwrap_or_default(),
        version: owned_text(dependency, "version"),
        scope: owned_text(dependency, "scope"),
    })
}

fn owned_text(parent: Element, name: &str) -> Option<String> {
    text_of(parent, name).map(str::to_owned)
}
