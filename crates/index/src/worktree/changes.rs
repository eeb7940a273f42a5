//! Tells which files of a work tree differ from a commit, whether they are code or not.

use super::root::WorkTree;
use crate::error::Result;
use crate::filter::Filter;
use crate::git::Revision;
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Stat};
use std::collections::BTreeSet;
use std::time::UNIX_EPOCH;

/// A larger file is not read, and counts as changed unless git's index vouches for it.
const MAX_COMPARED_BYTES: u64 = 256 << 20;

impl WorkTree {
    /// The files that are added, removed or edited since `base`, outside inner repositories.
    pub(crate) fn changed_files(&self, base: &Revision) -> Result<BTreeSet<String>> {
        let filter = Filter::default();
        let index = self.git_index();

        // Each file on disk counts as added until it is found in the base.
        let mut changed = self.files(&filter);
        for (name, blob) in base.files(&filter)? {
            let is_on_disk = changed.remove(&name);
            if let Some(index) = &index
                && self.index_vouches_for(index, &name, blob)
            {
                continue;
            }
            if !is_on_disk || !self.has_content_of(&name, blob) {
                changed.insert(name);
            }
        }

        changed.retain(|name| !self.is_in_inner_repository(name));
        Ok(changed)
    }

    /// Whether git's index says that the file holds this blob. That spares the read, and git knows
    /// what filters such as LFS make of a file.
    fn index_vouches_for(&self, index: &gix::index::File, name: &str, blob: ObjectId) -> bool {
        let Some(entry) = index.entry_by_path(name.into()) else {
            return false;
        };
        if entry.id != blob {
            return false;
        }
        // A sparse checkout leaves such a file off the disk.
        if entry.flags.contains(Flags::SKIP_WORKTREE) {
            return true;
        }
        // A file written in the same second as the index may have been written again unnoticed.
        let is_older = i64::from(entry.stat.mtime.secs) < index.timestamp().unix_seconds();
        is_older && self.has_size_and_time(name, &entry.stat)
    }

    fn has_size_and_time(&self, name: &str, recorded: &Stat) -> bool {
        if let Ok(metadata) = self.root().join(name).symlink_metadata()
            && let Ok(modified) = metadata.modified()
            && let Ok(time) = modified.duration_since(UNIX_EPOCH)
        {
            return metadata.len() == u64::from(recorded.size)
                && time.as_secs() as u32 == recorded.mtime.secs
                && time.subsec_nanos() == recorded.mtime.nsecs;
        }
        false
    }

    /// Whether the file holds this blob, as it is or checked out with CRLF line ends.
    fn has_content_of(&self, name: &str, blob: ObjectId) -> bool {
        let Ok(Some(bytes)) = self.read_up_to(name, MAX_COMPARED_BYTES) else {
            return false;
        };
        is_blob(&bytes, blob) || is_blob(&bytes.replace("\r\n", "\n"), blob)
    }
}

fn is_blob(bytes: &[u8], blob: ObjectId) -> bool {
    let id = gix::objs::compute_hash(blob.kind(), gix::objs::Kind::Blob, bytes);
    id.is_ok_and(|id| id == blob)
}
