//! The files of one commit.

use super::{GitDetails, Repository, SUBMODULE, failed};
use crate::listing::{self, Listed, Listing};
use crate::{Filter, Result};
use gix::ObjectId;
use gix::objs::tree::EntryKind;
use std::path::Path;

/// A few trees that name each other many times can stand for billions of entries.
const MAX_ENTRIES: usize = 5_000_000;
const MAX_PATH_BYTES: usize = 4096;

#[derive(Clone)]
pub struct Revision {
    pub(super) repository: Repository,
    /// As the user wrote it.
    pub(super) name: String,
    pub(super) commit: ObjectId,
    pub(super) tree: ObjectId,
}

/// Reads blobs on one thread.
pub struct Blobs(gix::Repository);

impl Revision {
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// The commit's full id.
    pub fn commit(&self) -> String {
        self.commit.to_string()
    }

    pub(crate) fn common_dir(&self) -> &Path {
        &self.repository.common_dir
    }

    pub(crate) fn details(&self) -> GitDetails {
        GitDetails { commit: Some(self.commit()), ..self.repository.details(&self.name) }
    }

    pub(crate) fn blobs(&self) -> Blobs {
        Blobs(self.repository.git.to_thread_local())
    }

    /// The content of a regular file, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let blobs = self.blobs();
        let tree = blobs.0.find_tree(self.tree).map_err(missing(name))?;
        let entry = tree.lookup_entry(name.split('/')).map_err(missing(name))?;
        let Some(entry) = entry.filter(|entry| entry.mode().is_blob()) else { return Ok(None) };
        let size = blobs.0.find_header(entry.object_id()).map_err(missing(name))?.size();
        if size > foreword_grammars::MAX_FILE_BYTES {
            let cause = "the file is too large".to_owned();
            return Err(crate::Error::Git { action: format!("read {name}"), cause });
        }
        blobs.read(entry.object_id(), name).map(Some)
    }

    pub(crate) fn list(&self, filter: &Filter) -> Result<Listing> {
        let mut git = self.repository.git.to_thread_local();
        // A tree that is named many times is read from disk once.
        git.object_cache_size(1 << 20);
        let (mut listing, mut seen) = (Listing::default(), 0);
        let mut folders = vec![(String::new(), self.tree)];
        while let Some((prefix, id)) = folders.pop() {
            let tree = git.find_tree(id).map_err(missing(&prefix))?;
            for entry in tree.iter() {
                let entry = entry.map_err(missing(&prefix))?;
                let (name, id, kind) = (entry.filename(), entry.object_id(), entry.mode().kind());
                let path = format!("{prefix}{name}");
                let is_folder = matches!(kind, EntryKind::Tree | EntryKind::Commit);
                seen += 1;
                if seen > MAX_ENTRIES || listing.sources.len() > listing::MAX_FILES {
                    return Err(Listing::too_large());
                }
                if !is_folder && !listing::matters(&path) {
                    continue;
                }
                if str::from_utf8(name).is_err() {
                    listing.leave_out(&path, "the name is not UTF-8");
                } else if name == ".." || name.contains(&b'/') || path.len() > MAX_PATH_BYTES {
                    listing.leave_out(&path, "not a valid path");
                } else if listing.admits(filter, &path, is_folder) {
                    match kind {
                        EntryKind::Tree => folders.push((path + "/", id)),
                        EntryKind::Commit => listing.leave_out(&path, SUBMODULE),
                        EntryKind::Link => listing.leave_out(&path, "symbolic link"),
                        EntryKind::Blob | EntryKind::BlobExecutable => listing.add(Listed {
                            size: git.find_header(id).map_err(missing(&path))?.size(),
                            stamp: Some(listing::hash_of([id.as_bytes()])),
                            object: Some(id),
                            path,
                        }),
                    }
                }
            }
        }
        listing.finish()
    }
}

impl Blobs {
    pub fn read(&self, id: ObjectId, path: &str) -> Result<Vec<u8>> {
        Ok(self.0.find_blob(id).map_err(missing(path))?.take_data())
    }
}

fn missing<E: std::error::Error>(path: &str) -> impl FnOnce(E) -> crate::Error {
    move |error| {
        let advice = "a partial clone needs `git fetch --refetch --no-filter`";
        failed(format_args!("read {path:?} from git's objects ({advice})"))(error)
    }
}
