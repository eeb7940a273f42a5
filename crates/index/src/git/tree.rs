//! The files of one commit.

use super::{GitDetails, Repository, SUBMODULE, failed};
use crate::listing::{self, Listed, Listing};
use crate::{Error, Filter, Result};
use gix::ObjectId;
use gix::objs::tree::EntryKind;
use std::collections::BTreeMap;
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
        GitDetails {
            commit: Some(self.commit()),
            ..self.repository.details(&self.name)
        }
    }

    pub(crate) fn blobs(&self) -> Blobs {
        Blobs(self.repository.git.to_thread_local())
    }

    /// The content of a regular file, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let read = |(id, size)| match size > foreword_grammars::MAX_FILE_BYTES {
            true => Err(Error::Git {
                action: format!("read {name}"),
                cause: "the file is too large".into(),
            }),
            false => self.blobs().read(id, name),
        };
        self.blob(name)?.map(read).transpose()
    }

    pub(crate) fn read_up_to(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let blob = self.blob(name)?.filter(|(_, size)| *size <= limit);
        blob.map(|(id, _)| self.blobs().read(id, name)).transpose()
    }

    /// With its size.
    fn blob(&self, name: &str) -> Result<Option<(ObjectId, u64)>> {
        let Blobs(git) = self.blobs();
        let tree = git.find_tree(self.tree).map_err(missing(name))?;
        let entry = tree.lookup_entry(name.split('/')).map_err(missing(name))?;
        let id = entry
            .filter(|entry| entry.mode().is_blob())
            .map(|entry| entry.object_id());
        id.map(|id| Ok((id, git.find_header(id).map_err(missing(name))?.size())))
            .transpose()
    }

    pub(crate) fn list(&self, filter: &Filter) -> Result<Listing> {
        let (Blobs(git), mut listing) = (self.blobs(), Listing::default());
        self.walk(|path, name, id, kind| {
            let is_folder = matches!(kind, EntryKind::Tree | EntryKind::Commit);
            if listing.sources.len() > listing::MAX_FILES {
                return Err(Listing::too_large());
            } else if !is_folder && !listing::matters(path) {
                return Ok(false);
            } else if let Some(reason) = fault_in(path, name) {
                listing.leave_out(path, reason);
            } else if listing.admits(filter, path, is_folder) {
                match kind {
                    EntryKind::Tree => return Ok(true),
                    EntryKind::Commit => listing.leave_out(path, SUBMODULE),
                    EntryKind::Link => listing.leave_out(path, "symbolic link"),
                    EntryKind::Blob | EntryKind::BlobExecutable => listing.add(Listed {
                        size: git.find_header(id).map_err(missing(path))?.size(),
                        stamp: Some(listing::hash_of([id.as_bytes()])),
                        object: Some(id),
                        path: path.to_owned(),
                    }),
                }
            }
            Ok(false)
        })?;
        listing.finish()
    }

    /// The regular files that `filter` does not exclude, whether they are code or not.
    pub(crate) fn files(&self, filter: &Filter) -> Result<BTreeMap<String, ObjectId>> {
        let mut files = BTreeMap::new();
        self.walk(|path, name, id, kind| {
            let counts = fault_in(path, name).is_none()
                && filter.reason(path, kind == EntryKind::Tree).is_none();
            if counts && matches!(kind, EntryKind::Blob | EntryKind::BlobExecutable) {
                files.insert(path.to_owned(), id);
            }
            Ok(counts)
        })?;
        Ok(files)
    }

    /// `visit` gets each entry's path and name, and says whether a folder is to be entered.
    fn walk(
        &self,
        mut visit: impl FnMut(&str, &[u8], ObjectId, EntryKind) -> Result<bool>,
    ) -> Result<()> {
        let Blobs(mut git) = self.blobs();
        // A tree that is named many times is read from disk once.
        git.object_cache_size(1 << 20);
        let (mut folders, mut seen) = (vec![(String::new(), self.tree)], 0);
        while let Some((prefix, id)) = folders.pop() {
            for entry in git.find_tree(id).map_err(missing(&prefix))?.iter() {
                let entry = entry.map_err(missing(&prefix))?;
                let (name, id, kind) = (entry.filename(), entry.object_id(), entry.mode().kind());
                let path = format!("{prefix}{name}");
                seen += 1 + path.len() / 256;
                if seen > MAX_ENTRIES {
                    let cause = format!(
                        "it has more than {MAX_ENTRIES} files and folders; leave some out with `exclude`"
                    );
                    return Err(Error::Git {
                        action: "list the commit".into(),
                        cause,
                    });
                }
                if visit(&path, name, id, kind)? && kind == EntryKind::Tree {
                    folders.push((path + "/", id));
                }
            }
        }
        Ok(())
    }
}

fn fault_in(path: &str, name: &[u8]) -> Option<&'static str> {
    if str::from_utf8(name).is_err() {
        return Some("the name is not UTF-8");
    }
    (name == b".." || name.contains(&b'/') || path.len() > MAX_PATH_BYTES)
        .then_some("not a valid path")
}

impl Blobs {
    pub fn read(&self, id: ObjectId, path: &str) -> Result<Vec<u8>> {
        Ok(self.0.find_blob(id).map_err(missing(path))?.take_data())
    }
}

fn missing<E: std::error::Error>(path: &str) -> impl FnOnce(E) -> Error {
    move |error| {
        let advice = "a partial clone needs `git fetch --refetch --no-filter`";
        failed(format_args!("read {path:?} from git's objects ({advice})"))(error)
    }
}
