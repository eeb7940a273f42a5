//! `foreword uninstall --purge`

use super::{Uninstall, binary};
use crate::input::confirmed;
use anyhow::{Context, Result};
use foreword_app::home::Home;
use foreword_app::output;
use foreword_base::text::printable;
use foreword_index::WorkTree;
use std::fs;
use std::path::Path;

pub fn run(home: &Home, args: &Uninstall) -> Result<()> {
    let mut paths: Vec<_> = WorkTree::published(&home.state)
        .iter()
        .filter_map(WorkTree::own_folder)
        .collect();
    let state = fs::read_dir(&home.state)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    // Another agent or project may still be installed.
    let is_installed =
        || fs::read_dir(home.install_records()).is_ok_and(|mut it| it.next().is_some());
    let copy = binary::copy_folder(home);
    let is_needed = |path: &Path| path == home.install_records() || path == copy && is_installed();
    paths.extend(state.filter(|path| !is_needed(path)));
    paths.push(home.cache.clone());
    // The XDG variables may name one folder for several of these.
    paths.retain(|path| !holds(path, &home.memory));
    paths.extend(args.memory.then(|| home.memory.clone()));
    paths
        .retain(|path| path.exists() && !holds(path, &home.config) && !holds(path, &home.server()));
    let list: String = paths
        .iter()
        .map(|it| format!("\n  {}", printable(&it.display().to_string())))
        .collect();
    output::print(&format!(
        "{}{list}",
        if paths.is_empty() {
            "There is nothing to purge."
        } else {
            "To purge:"
        }
    ))?;
    if !args.memory && home.memory.exists() {
        output::print(&format!(
            "Memory stays in {}; --memory removes it too.",
            home.memory.display()
        ))?;
    }
    if args.place.dry_run
        || paths.is_empty()
        || paths.contains(&home.memory) && !args.yes && !confirmed()?
    {
        return Ok(());
    }
    for path in &paths {
        let removed = if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        };
        removed.with_context(|| format!("cannot remove {}", path.display()))?;
        // This fails where it holds settings or an export.
        path.parent()
            .filter(|it| it.ends_with(".enola"))
            .map(fs::remove_dir);
    }
    output::print("Purged.")
}

/// Whether removing `path` would take `kept` with it, as it is named or behind a link.
fn holds(path: &Path, kept: &Path) -> bool {
    let Ok(path) = path.canonicalize() else {
        return false;
    };
    kept.exists()
        && kept
            .ancestors()
            .any(|it| it.canonicalize().is_ok_and(|it| it.starts_with(&path)))
}
