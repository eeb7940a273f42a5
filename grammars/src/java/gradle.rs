//! Lists the dependencies of a Gradle script, with those that it takes from the version catalog.
//!
//! A script is a program, and is not run. A dependency counts if its line spells it out.

use super::packages::declared;
use crate::manifest::file::Manifest;
use crate::manifest::inventory::{ANY_VERSION, Inventory};
use crate::manifest::parsing::Malformed;
use crate::manifest::toml_tree;
use crate::manifest::variables::Variables;
use foreword_base::paths;
use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;
use toml::{Table, Value};

const CATALOG: &str = "gradle/libs.versions.toml";

/// A configuration, and the rest of its line.
static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s*(\w*(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untimeOnly|Processor|kapt|ksp))[ (]+(.*)",
    )
});
/// What stands in quotes, or after `libs.`.
static OPERAND: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["']([^"']*)["']|\blibs\.([\w.]+)"#));
/// `name = "value"`, in the script or in `gradle.properties`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^\s*(?:def |val |var |ext\.)?([\w.]+)\s*=\s*["']?([\w.+-]+)["']?\s*$"#)
});

fn pattern(text: &str) -> Regex {
    let regex = RegexBuilder::new(text).unicode(false).build();
    regex.expect("the pattern is valid")
}

pub fn list_build_script(inventory: &mut Inventory, file: Manifest) -> Result<(), Malformed> {
    let files = inventory.files;
    let folders = || paths::upwards(paths::folder(file.path));
    let mut catalog = Table::new();
    if let Some((folder, text)) = folders().find_map(|at| Some((at, files.text_in(at, CATALOG)?))) {
        match toml_tree::deserialize(&text) {
            Ok(parsed) => catalog = parsed,
            Err(malformed) => {
                inventory.report(&paths::join(folder, CATALOG).unwrap_or_default(), malformed)
            }
        }
    }

    let mut variables = Variables::default();
    let settings: Vec<_> = folders()
        .filter_map(|at| files.text_in(at, "gradle.properties"))
        .collect();
    for line in file
        .text
        .lines()
        .chain(settings.iter().flat_map(|text| text.lines()))
    {
        if let Some(found) = VARIABLE.captures(line.as_bytes()) {
            variables.define(
                &String::from_utf8_lossy(&found[1]),
                &String::from_utf8_lossy(&found[2]),
            );
        }
    }

    for line in file.text.lines() {
        let Some(found) = DEPENDENCY.captures(line.as_bytes()) else {
            continue;
        };
        let scope = scope_of(&String::from_utf8_lossy(&found[1]));
        for coordinates in coordinates_in(&found[2], &catalog) {
            let coordinates = variables.expand(&coordinates, "${", '}');
            let mut parts = coordinates.split(':');
            let (Some(group), Some(artifact)) = (parts.next(), parts.next()) else {
                continue;
            };
            let version = parts.next().unwrap_or(ANY_VERSION);
            let version = version
                .strip_prefix('$')
                .and_then(|name| variables.get(name))
                .unwrap_or(version);
            // `project(":core")` has no group.
            if !group.is_empty() {
                inventory.add_dependency(declared(file.path, group, artifact, version, scope));
            }
        }
    }
    Ok(())
}

fn scope_of(configuration: &str) -> &'static str {
    let configuration = configuration.to_lowercase();
    if configuration.contains("test") {
        "test"
    } else if configuration.ends_with("runtimeonly") {
        "runtime"
    } else if ["compileonly", "processor", "kapt", "ksp"]
        .iter()
        .any(|end| configuration.ends_with(end))
    {
        "provided"
    } else {
        ""
    }
}

/// Each `group:artifact:version` that the arguments of a configuration name.
fn coordinates_in(arguments: &[u8], catalog: &Table) -> Vec<String> {
    let mut found = Vec::new();
    for operand in OPERAND.captures_iter(arguments) {
        if let Some(quoted) = operand.get(1) {
            found.push(String::from_utf8_lossy(quoted.as_bytes()).into_owned());
            continue;
        }
        let accessor = String::from_utf8_lossy(&operand[2]);
        let accessor = accessor.trim_end_matches(".get");
        let bundle = accessor
            .strip_prefix("bundles.")
            .and_then(|name| entry(catalog, "bundles", name));
        let aliases = match bundle.and_then(Value::as_array) {
            Some(aliases) => aliases.iter().filter_map(Value::as_str).collect(),
            None => vec![accessor],
        };
        found.extend(
            aliases
                .into_iter()
                .filter_map(|alias| library(catalog, alias)),
        );
    }
    // `group: "a", name: "b", version: "1"` spells one in three parts.
    if arguments.starts_with(b"group") {
        return vec![found.join(":")];
    }
    found
}

/// An entry of a catalog's table, whose key may have `-` or `_` for the dots of its accessor.
fn entry<'c>(catalog: &'c Table, table: &str, name: &str) -> Option<&'c Value> {
    let words = |text: &'_ str| text.replace(['-', '_'], ".");
    let mut entries = catalog.get(table)?.as_table()?.iter();
    entries.find_map(|(key, value)| (words(key) == words(name)).then_some(value))
}

fn library(catalog: &Table, alias: &str) -> Option<String> {
    let library = entry(catalog, "libraries", alias)?;
    if let Some(coordinates) = library.as_str() {
        return Some(coordinates.to_owned());
    }
    let text = |key| library.get(key)?.as_str();
    let module = match text("module") {
        Some(module) => module.to_owned(),
        None => format!("{}:{}", text("group")?, text("name")?),
    };
    let version = library.get("version").and_then(|version| {
        let named = version.get("ref").and_then(Value::as_str);
        let version = named.map_or(Some(version), |name| entry(catalog, "versions", name))?;
        let rich = ["strictly", "require", "prefer"]
            .iter()
            .find_map(|key| version.get(key));
        rich.unwrap_or(version).as_str()
    });
    Some(format!("{module}:{}", version.unwrap_or(ANY_VERSION)))
}
