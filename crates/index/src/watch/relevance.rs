//! Tells the events that can change the snapshot from the many that cannot.

use crate::listing;
use notify::event::ModifyKind;
use notify::{Event, EventKind};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// Files that are not indexed, but decide which are.
const RULE_FILES: [&str; 4] = [".git", ".gitignore", ".gitmodules", "foreword.toml"];

/// The paths whose events count. All are absolute.
pub struct WatchedPaths {
    /// The folders of the last listing.
    pub folders: FxHashSet<PathBuf>,
    /// The folder of the snapshot.
    pub own_folder: PathBuf,
    /// Git's own files that decide which files are listed.
    pub git_files: Vec<PathBuf>,
}

/// What an event calls for. A later variant includes the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// An update.
    Files,
    /// New watches too.
    Folders,
}

impl WatchedPaths {
    /// None if the event cannot change the snapshot.
    pub fn change_of(&self, event: notify::Result<Event>) -> Option<Change> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // Events may have been lost, among them that of a new folder.
            _ => return Some(Change::Folders),
        };
        let paths = event.paths.iter();
        paths
            .filter_map(|path| self.change_at(path, event.kind))
            .max()
    }

    fn change_at(&self, path: &Path, kind: EventKind) -> Option<Change> {
        if kind.is_access() {
            return None;
        }
        // Publishing a snapshot must not cause the next update.
        if path.starts_with(&self.own_folder) && !kind.is_remove() {
            return None;
        }
        if self.folders.contains(path) {
            return adds_or_removes(kind).then_some(Change::Folders);
        }
        if path == self.own_folder || self.git_files.iter().any(|file| file == path) {
            return Some(Change::Files);
        }

        if !self.folders.contains(path.parent()?) {
            return None;
        }
        let affects_listing = RULE_FILES.iter().any(|name| path.ends_with(name))
            || listing::is_source_or_manifest(&path.to_string_lossy().replace('\\', "/"))
            || (adds_or_removes(kind) && path.is_dir());
        affects_listing.then_some(Change::Files)
    }
}

/// Whether an entry came or went, as opposed to being written to.
fn adds_or_removes(kind: EventKind) -> bool {
    kind.is_create() || kind.is_remove() || matches!(kind, EventKind::Modify(ModifyKind::Name(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use notify::event::{AccessKind, Flag, RemoveKind};

    const READ: EventKind = EventKind::Access(AccessKind::Any);
    const WRITE: EventKind = EventKind::Modify(ModifyKind::Any);
    const REMOVE: EventKind = EventKind::Remove(RemoveKind::Any);

    fn watched() -> WatchedPaths {
        let folders = ["/p", "/p/src", "/p/.enola"];
        WatchedPaths {
            folders: folders.into_iter().map(PathBuf::from).collect(),
            own_folder: "/p/.enola/foreword".into(),
            git_files: vec!["/p/.git/index".into()],
        }
    }

    fn change(kind: EventKind, path: &str) -> Option<Change> {
        watched().change_of(Ok(Event::new(kind).add_path(path.into())))
    }

    #[test]
    fn only_events_that_can_change_the_snapshot_count() {
        for path in [
            "/p/src/a.py",
            "/p/.gitignore",
            "/p/.enola/foreword.toml",
            "/p/.git/index",
        ] {
            assert_eq!(change(WRITE, path), Some(Change::Files), "{path}");
            assert_eq!(change(READ, path), None, "{path}");
        }
        for path in [
            "/p/.enola/foreword/snapshot",
            "/p/target/a.rs",
            "/p/src/a.log",
        ] {
            assert_eq!(change(WRITE, path), None, "{path}");
        }
    }

    #[test]
    fn a_removed_folder_or_lost_events_call_for_new_watches() {
        assert_eq!(change(REMOVE, "/p/src"), Some(Change::Folders));
        let overflow = Event::new(EventKind::Other).set_flag(Flag::Rescan);
        assert_eq!(watched().change_of(Ok(overflow)), Some(Change::Folders));
    }
}
