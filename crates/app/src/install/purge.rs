//! Removes what foreword has written here: snapshots, caches, logs and, if asked, memory.

use super::binary;
use crate::home::Home;
use anyhow::{Context, Result};
use foreword_index::WorkTree;
use std::fs;
use std::path::{Path, PathBuf};

/// What a purge would remove. The user's settings and a team server's store are never in it.
pub struct Purge {
    pub paths: Vec<PathBuf>,
}

/// What a purge does with memory, which cannot be made again.
#[derive(Clone, Copy, PartialEq)]
pub enum PurgeMemory {
    Keep,
    Remove,
}

impl Purge {
    pub fn plan(home: &Home, memory: PurgeMemory) -> Self {
        let trees = WorkTree::published(&home.state);
        let mut paths: Vec<_> = trees.iter().filter_map(WorkTree::own_folder).collect();
        paths.extend(unneeded_state(home));
        paths.push(home.cache.clone());

        // The XDG variables may name one folder for several of these, or nest them.
        paths.retain(|path| !contains(path, &home.memory));
        if memory == PurgeMemory::Remove {
            paths.push(home.memory.clone());
        }
        paths.retain(|path| {
            path.exists() && !contains(path, &home.config) && !contains(path, &home.server())
        });
        Self { paths }
    }

    pub fn apply(&self) -> Result<()> {
        for path in &self.paths {
            let removed = if path.is_dir() {
                fs::remove_dir_all(path)
            } else {
                fs::remove_file(path)
            };
            removed.with_context(|| format!("cannot remove {}", path.display()))?;

            if let Some(folder) = path.parent()
                && folder.ends_with(".enola")
            {
                // This fails if the folder holds settings or an export, which stay.
                let _ = fs::remove_dir(folder);
            }
        }
        Ok(())
    }
}

/// All in the state folder but the records of `install`. While those show that an agent or a
/// project is still set up, the copy of this program stays too.
fn unneeded_state(home: &Home) -> Vec<PathBuf> {
    let records = home.install_records();
    let is_still_installed = fs::read_dir(&records).is_ok_and(|mut files| files.next().is_some());
    let mut needed = vec![records];
    if is_still_installed {
        needed.push(binary::copy_folder(home));
    }

    let entries = fs::read_dir(&home.state).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(|path| !needed.contains(path)).collect()
}

/// Whether removing `path` would take `kept` with it, as that is named or behind a link.
fn contains(path: &Path, kept: &Path) -> bool {
    let Ok(path) = path.canonicalize() else {
        return false;
    };
    let is_inside = |ancestor: &Path| {
        let real = ancestor.canonicalize();
        real.is_ok_and(|real| real.starts_with(&path))
    };
    kept.exists() && kept.ancestors().any(is_inside)
}
