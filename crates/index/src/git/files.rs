//! Every file of a commit, whether it is code or not.

use super::{Revision, failed};
use crate::listing::Listing;
use crate::{Filter, Result};
use gix::ObjectId;
use std::collections::BTreeMap;

/// A few trees that name each other many times can stand for billions of entries.
const MAX_ENTRIES: usize = 2_000_000;

impl Revision {
    pub(crate) fn read_up_to(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let git = self.repository.git.to_thread_local();
        let action = format!("read {name}");
        let tree = git.find_tree(self.tree).map_err(failed(&action))?;
        let Some(entry) = tree.lookup_entry(name.split('/')).map_err(failed(&action))? else {
            return Ok(None);
        };
        let size = git.find_header(entry.object_id()).map_err(failed(&action))?.size();
        (size <= limit).then(|| self.blobs().read(entry.object_id(), name)).transpose()
    }

    /// The regular files that `filter` does not exclude.
    pub(crate) fn files(&self, filter: &Filter) -> Result<BTreeMap<String, ObjectId>> {
        let git = self.repository.git.to_thread_local();
        let (mut files, mut seen) = (BTreeMap::new(), 0);
        let mut folders = vec![(String::new(), self.tree)];
        while let Some((prefix, id)) = folders.pop() {
            let tree = git.find_tree(id).map_err(failed(format_args!("read {prefix:?}")))?;
            for entry in tree.iter().flatten() {
                let (path, mode) = (format!("{prefix}{}", entry.filename()), entry.mode());
                seen += 1 + path.len() / 256;
                if seen > MAX_ENTRIES {
                    return Err(Listing::too_large());
                }
                if filter.reason(&path, mode.is_tree()).is_some() {
                    continue;
                }
                if mode.is_tree() {
                    folders.push((path + "/", entry.object_id()));
                } else if mode.is_blob() {
                    files.insert(path, entry.object_id());
                }
            }
        }
        Ok(files)
    }
}
