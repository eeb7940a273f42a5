use super::{Description, starts_with_any};
use foreword_graph::LanguageId;
use foreword_graph::Visibility;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Swift,
    extensions: &["swift"],
    grammar: || tree_sitter_swift::LANGUAGE.into(),
    query: include_str!("query.scm"),
    repair: super::conditionals::repair,
    visibility: |_, _| Visibility::Restricted,
    this: &["self", "Self"],
    // A module is a target of the package manager, or else a folder at the top.
    home: |path, _| {
        let folders = || foreword_base::paths::folder(path).split('/');
        let target = folders()
            .skip_while(|it| !matches!(*it, "Sources" | "Tests"))
            .nth(1);
        target.or(folders().next()).unwrap_or_default().into()
    },
    is_standard: |name| starts_with_any(name, STANDARD),
    constructor: Some("init"),
    has_overloads: true,
    ..Description::DEFAULT
};

const STANDARD: &str =
    "AppKit Combine Darwin Dispatch Foundation Glibc Swift SwiftUI Testing UIKit XCTest";
