//! Go.

use super::Description;
use crate::family::Manifest;
use foreword_base::paths;
use foreword_graph::{LanguageId, Visibility};

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Go,
    extensions: &["go"],
    grammar: || tree_sitter_go::LANGUAGE.into(),
    query: include_str!("query.scm"),
    is_test_file: |name| name.ends_with("_test.go"),
    visibility: |name, _| {
        if name.starts_with(char::is_uppercase) {
            Visibility::Public
        } else {
            Visibility::Restricted
        }
    },
    this: &[],
    bases: &[],
    // A package is its folder, beside which its external tests form another.
    home: |path, declared| {
        let tests = if declared.ends_with("_test") {
            ".test"
        } else {
            ""
        };
        format!("/{}{tests}", paths::folder(path)).into()
    },
    package,
    manifests: &["go.mod"],
    is_standard: |path| !path.split('/').next().unwrap_or_default().contains('.'),
    implies_this: false,
    is_structural: true,
    ..Description::DEFAULT
};

/// The module with the longest matching path provides a package, and of namesakes the nearest.
fn package(importer: &str, specifier: &str, manifests: &[Manifest]) -> Option<String> {
    let modules = manifests
        .iter()
        .filter(|it| paths::file_name(it.path) == "go.mod");
    let candidates = modules.filter_map(|manifest| {
        let line = manifest
            .text
            .lines()
            .find_map(|line| line.trim().strip_prefix("module"))?;
        let rest = specifier.strip_prefix(line.split_whitespace().next()?.trim_matches('"'))?;
        let folder = paths::folder(manifest.path);
        let is_around = paths::upwards(paths::folder(importer)).any(|it| it == folder);
        let rank = (std::cmp::Reverse(rest.len()), is_around, folder.len());
        (rest.is_empty() || rest.starts_with('/')).then_some((rank, folder, rest))
    });
    let (_, folder, rest) = candidates.max()?;
    Some(format!("/{}", paths::join(folder, rest)?))
}
