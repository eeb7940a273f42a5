//! `package.json`

use super::{Fault, File, Reader, beside, folders};
use foreword_graph::survey::{Declared, Ecosystem};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

const LOCKS: [&str; 5] = [
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
    "npm-shrinkwrap.json",
    "package-lock.json",
];

type Dependencies = Option<BTreeMap<String, String>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct Manifest {
    name: Value,
    bin: Value,
    main: Value,
    exports: Value,
    dependencies: Dependencies,
    dev_dependencies: Dependencies,
    peer_dependencies: Dependencies,
    optional_dependencies: Dependencies,
}

pub(super) fn read(reader: &mut Reader, file: File) -> Result<(), Fault> {
    let manifest: Manifest = file.json()?;
    let own_name = manifest.name.as_str().unwrap_or_default();
    let (lock, way) = reader.lock(file.path, &LOCKS);
    for (group, dependencies) in [
        ("", &manifest.dependencies),
        ("dev", &manifest.dev_dependencies),
        ("peer", &manifest.peer_dependencies),
        ("optional", &manifest.optional_dependencies),
    ] {
        for (name, constraint) in dependencies.iter().flatten() {
            let by_range = [
                format!("{name}@{constraint}"),
                format!("{name}@npm:{constraint}"),
            ];
            let installed = folders(way).map(|folder| format!("{folder}node_modules/{name}"));
            let keys = by_range
                .into_iter()
                .chain([format!("{own_name} {name}")])
                .chain(installed);
            // `@types/a__b` describes `@a/b`.
            let described = name
                .strip_prefix("@types/")
                .map(|name| match name.split_once("__") {
                    Some((scope, name)) => format!("@{scope}/{name}"),
                    None => name.to_owned(),
                });
            reader.declare(Declared {
                modules: [name.clone()].into_iter().chain(described).collect(),
                constraint: if constraint.is_empty() {
                    "*".to_owned()
                } else {
                    constraint.clone()
                },
                locked: lock.versions(keys, |_| true),
                ..file.declaration(Ecosystem::Npm, name, group)
            });
        }
    }
    let named = manifest
        .bin
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, to)| (&**name, to));
    for (name, target) in named.chain([(own_name, &manifest.bin)]) {
        if let Some(target) = target.as_str() {
            reader.launch("command", name, source_of(reader, file.path, target));
        }
    }
    let exports = manifest.exports.get(".").unwrap_or(&manifest.exports);
    if let Some(target) = first_path(exports).or(manifest.main.as_str()) {
        reader.launch("library", own_name, source_of(reader, file.path, target));
    }
    Ok(())
}

/// The parser bounds the nesting.
fn first_path(exports: &Value) -> Option<&str> {
    let mut conditions = ["import", "default", "require"].into_iter();
    exports
        .as_str()
        .or_else(|| conditions.find_map(|key| first_path(exports.get(key)?)))
}

/// A target is often built from a file of the same name in `src`.
fn source_of(reader: &Reader, manifest: &str, target: &str) -> String {
    let written = beside(manifest, target);
    let stem = target
        .trim_start_matches("./")
        .rsplit_once('.')
        .map_or(target, |(stem, _)| stem);
    let tails = stem
        .match_indices('/')
        .map(|(slash, _)| &stem[slash + 1..])
        .chain([stem]);
    let sources = tails.flat_map(|tail| ["ts", "tsx", "js"].map(|end| format!("src/{tail}.{end}")));
    let mut known = [written.clone()]
        .into_iter()
        .chain(sources.map(|it| beside(manifest, &it)));
    known.find(|path| reader.has(path)).unwrap_or(written)
}
