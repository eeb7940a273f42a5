//! Finds the ways into the code.

use crate::EdgeKind;
use crate::language::ProgramStart;
use crate::snapshot::{File, Symbol};
use crate::survey::manifests::{Launch, Manifests};
use foreword_base::paths::{self, is_under};

/// The files that are run by their name alone: a Python package's, and Django's.
const SCRIPT_NAMES: [&str; 2] = ["__main__.py", "manage.py"];

/// What the manifests name inside `within`, and those of `files` that look like programs. They are
/// sorted by kind, and then those nearest to the root come first.
pub(super) fn entry_points(manifests: &Manifests, within: &str, files: &[File]) -> Vec<Launch> {
    let mut launches = manifests.launches.clone();
    launches.retain(|launch| is_under(&launch.target, within));

    for &file in files {
        if let Some(kind) = launch_kind(file)
            && launches.iter().all(|launch| launch.target != file.path())
        {
            launches.push(Launch {
                kind,
                name: String::new(),
                target: file.path().to_owned(),
            });
        }
    }
    launches.sort_by_key(|launch| (launch.kind, launch.target.matches('/').count()));
    launches
}

/// The [`Launch::kind`] of a file that looks like an entry point.
fn launch_kind(file: File) -> Option<&'static str> {
    match file.language_id().program_start() {
        ProgramStart::ManifestOnly => None,
        ProgramStart::MainFunction if file.symbols().any(is_main_function) => Some("program"),
        ProgramStart::MainFunction | ProgramStart::TopLevelCode => {
            is_script(file).then_some("script")
        }
    }
}

fn is_main_function(symbol: Symbol) -> bool {
    symbol.kind().is_function() && symbol.name().eq_ignore_ascii_case("main")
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
