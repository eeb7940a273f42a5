//! Swift.

use super::description::{Description, first_part_is_any};
use crate::syntax::Respelling;
use foreword_base::paths;
use foreword_graph::{LanguageId, Visibility};

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Swift,
    extensions: &["swift"],
    grammar: || tree_sitter_swift::LANGUAGE.into(),
    query: include_str!("query.scm"),
    newer_syntax: || &NEWER_SYNTAX,
    repair: crate::syntax::conditionals::repair,
    visibility: |_, _| Visibility::Restricted,
    this: &["self", "Self"],
    home: |path, _| module_of(path).into(),
    is_standard: |name| first_part_is_any(name, STANDARD),
    constructor: Some("init"),
    has_overloads: true,
    keeps_arguments: true,
    hides_private_methods: true,
    doubts_recursion: true,
    ..Description::DEFAULT
};

/// A module is a target of the package manager, as in `Sources/NAME`, or else a folder at the top.
fn module_of(path: &str) -> &str {
    let mut folders = paths::folder(path).split('/');
    let target = folders
        .clone()
        .skip_while(|folder| !matches!(*folder, "Sources" | "Tests"))
        .nth(1);
    target.or(folders.next()).unwrap_or_default()
}

/// The modules that come with Swift and with Apple's systems.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "AppKit", "Combine", "Darwin", "Dispatch", "Foundation", "Glibc", "Swift", "SwiftUI", "Testing",
    "UIKit", "XCTest",
];

static NEWER_SYNTAX: [Respelling; 2] = [
    Respelling::blank(
        r"\b(nonisolated) (?:final )?(?:actor|class|enum|extension|protocol|struct)\b",
    ),
    Respelling::blank(r"\b(isolated) deinit\b"),
];
