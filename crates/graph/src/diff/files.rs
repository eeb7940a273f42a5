//! The files that differ between two snapshots.

use crate::snapshot::{File, Snapshot};

/// A path whose content differs. A file that has moved is removed at one path and added at another.
#[derive(Clone, Copy)]
pub(crate) enum FileChange<'a> {
    Added(File<'a>),
    Removed(File<'a>),
    Edited { old: File<'a>, new: File<'a> },
}

impl<'a> FileChange<'a> {
    /// The added and edited files by path, and then the removed ones by path.
    pub(super) fn all_between(before: &'a Snapshot<'a>, after: &'a Snapshot<'a>) -> Vec<Self> {
        let mut changes = Vec::new();
        for new in after.files() {
            match before.file_at(new.path()) {
                None => changes.push(Self::Added(new)),
                Some(old) if old.hash() != new.hash() => changes.push(Self::Edited { old, new }),
                Some(_) => {}
            }
        }
        for old in before.files() {
            if after.file_at(old.path()).is_none() {
                changes.push(Self::Removed(old));
            }
        }
        changes
    }

    pub fn old_file(self) -> Option<File<'a>> {
        match self {
            Self::Removed(old) | Self::Edited { old, .. } => Some(old),
            Self::Added(_) => None,
        }
    }

    pub fn new_file(self) -> Option<File<'a>> {
        match self {
            Self::Added(new) | Self::Edited { new, .. } => Some(new),
            Self::Removed(_) => None,
        }
    }
}
