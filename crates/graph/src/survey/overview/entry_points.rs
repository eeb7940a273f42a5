//! Finds the ways into the code.

use crate::EdgeKind;
use crate::language::ProgramStart;
use crate::snapshot::{File, Symbol};
use crate::survey::manifests::{EntryPoint, EntryPointKind, Manifests};
use foreword_base::paths::{self, is_under};

/// The files that are run by their name alone: a Python package's, and Django's.
const SCRIPT_NAMES: [&str; 2] = ["__main__.py", "manage.py"];

/// What the manifests name inside `within`, and those of `files` that look like programs. They are
/// sorted by kind, and then those nearest to the root come first.
pub(super) fn entry_points(manifests: &Manifests, within: &str, files: &[File]) -> Vec<EntryPoint> {
    let mut entry_points = manifests.entry_points.clone();
    entry_points.retain(|entry| is_under(&entry.target, within));

    for &file in files {
        if let Some(kind) = entry_point_kind(file)
            && entry_points.iter().all(|entry| entry.target != file.path())
        {
            entry_points.push(EntryPoint {
                kind,
                name: String::new(),
                target: file.path().to_owned(),
            });
        }
    }
    entry_points.sort_by_key(|entry| (entry.kind, entry.target.matches('/').count()));
    entry_points
}

/// The [`EntryPoint::kind`] of a file that looks like an entry point.
fn entry_point_kind(file: File) -> Option<EntryPointKind> {
    match file.language_id().program_start() {
        ProgramStart::ManifestOnly => None,
        ProgramStart::MainFunction if has_main_function(file) => Some(EntryPointKind::Program),
        ProgramStart::MainFunction | ProgramStart::TopLevelCode => {
            is_script(file).then_some(EntryPointKind::Script)
        }
    }
}

/// C# makes one of the statements at the top of `Program.cs`.
fn has_main_function(file: File) -> bool {
    let is_main =
        |symbol: Symbol| symbol.kind().is_function() && symbol.name().eq_ignore_ascii_case("main");
    paths::file_name(file.path()) == "Program.cs" || file.symbols().any(is_main)
}

fn is_script(file: File) -> bool {
    let calls_main = |top_level: Symbol| {
        top_level
            .outgoing_of(EdgeKind::Calls)
            .any(|call| call.target.name() == "main")
    };
    SCRIPT_NAMES.contains(&paths::file_name(file.path()))
        || file.own_symbol().is_some_and(calls_main)
}
