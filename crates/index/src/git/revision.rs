//! The files of one commit.

use super::repository::Repository;
use crate::entry::EntryKind;
use crate::error::{Error, Result};
use crate::filter::Filter;
use crate::hash::hash_parts;
use crate::listing::{self, ListedFile, Listing};
use foreword_grammars::MAX_FILE_BYTES;
use gix::ObjectId;
use gix::objs::tree::EntryKind as ObjectKind;
use std::collections::{BTreeMap, BTreeSet};

/// A few trees that name each other many times can stand for billions of entries.
const MAX_ENTRIES: usize = 5_000_000;
/// A long path counts as one more entry for this many of its bytes.
const PATH_BYTES_PER_ENTRY: usize = 256;
const MAX_PATH_BYTES: usize = 4096;

/// With this cache, a tree that is named many times is read from disk once.
const TREE_CACHE_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Revision {
    pub(super) repository: Repository,
    /// As the user wrote it.
    pub(super) name: String,
    pub(super) commit: ObjectId,
    pub(super) tree: ObjectId,
}

/// Reads blobs on one thread. Each method takes the blob's path, for its error.
pub struct BlobReader(gix::Repository);

/// An entry of the commit's tree, at any depth.
struct TreeEntry<'a> {
    /// From the root. Bytes that are not UTF-8 are replaced.
    path: &'a str,
    name: &'a [u8],
    id: ObjectId,
    kind: ObjectKind,
}

/// What a walk does after it has visited an entry.
#[derive(PartialEq, Eq)]
enum Descent {
    /// Visits what is inside, if it is a tree.
    Enter,
    Skip,
}

impl Revision {
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// The commit's full id.
    pub fn commit(&self) -> String {
        self.commit.to_string()
    }

    /// The same commit under another name.
    pub(crate) fn renamed(self, name: &str) -> Self {
        let name = name.to_owned();
        Self { name, ..self }
    }

    pub(crate) fn blob_reader(&self) -> BlobReader {
        BlobReader(self.repository.git())
    }

    /// The content of a regular file, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let blobs = self.blob_reader();
        let Some(id) = blobs.find(self.tree, name)? else {
            return Ok(None);
        };
        if blobs.size(id, name)? > MAX_FILE_BYTES {
            return Err(Error::Git {
                action: format!("read {name}"),
                cause: "the file is too large".into(),
            });
        }
        blobs.read(id, name).map(Some)
    }

    /// The content of a regular file, if there is one with at most `limit` bytes.
    pub(crate) fn read_up_to(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let blobs = self.blob_reader();
        let Some(id) = blobs.find(self.tree, name)? else {
            return Ok(None);
        };
        if blobs.size(id, name)? > limit {
            return Ok(None);
        }
        blobs.read(id, name).map(Some)
    }

    /// The source files and manifests to index.
    pub(crate) fn list(&self, filter: &Filter) -> Result<Listing> {
        let blobs = self.blob_reader();
        let mut listing = Listing::default();
        self.walk(|entry| list_entry(&mut listing, filter, &blobs, entry))?;
        listing.finish()
    }

    /// The regular files that `filter` does not exclude, whether they are code or not.
    pub(crate) fn files(&self, filter: &Filter) -> Result<BTreeMap<String, ObjectId>> {
        let mut files = BTreeMap::new();
        self.walk(|entry| {
            if entry.name_fault().is_some()
                || filter.exclusion(entry.path, entry.filter_kind()).is_some()
            {
                return Ok(Descent::Skip);
            }
            if matches!(entry.kind, ObjectKind::Blob | ObjectKind::BlobExecutable) {
                files.insert(entry.path.to_owned(), entry.id);
            }
            Ok(Descent::Enter)
        })?;
        Ok(files)
    }

    /// The files that are added, removed or edited since `base`.
    pub(crate) fn changed_files(&self, base: &Self) -> Result<BTreeSet<String>> {
        let filter = Filter::default();
        let old = base.files(&filter)?;
        let new = self.files(&filter)?;
        let names = old.keys().chain(new.keys());
        let changed = names.filter(|&name| old.get(name) != new.get(name));
        Ok(changed.cloned().collect())
    }

    fn walk(&self, mut visit: impl FnMut(&TreeEntry) -> Result<Descent>) -> Result<()> {
        let mut git = self.repository.git();
        git.object_cache_size(TREE_CACHE_BYTES);

        // Each tree comes with its path, which is empty or ends in a slash.
        let mut pending = vec![(String::new(), self.tree)];
        let mut entry_count = 0;
        while let Some((prefix, tree)) = pending.pop() {
            let tree = git.find_tree(tree).map_err(cannot_read(&prefix))?;
            for stored in tree.iter() {
                let stored = stored.map_err(cannot_read(&prefix))?;
                let path = format!("{prefix}{}", stored.filename());
                entry_count += 1 + path.len() / PATH_BYTES_PER_ENTRY;
                if entry_count > MAX_ENTRIES {
                    return Err(too_many_entries());
                }

                let entry = TreeEntry {
                    path: &path,
                    name: stored.filename(),
                    id: stored.object_id(),
                    kind: stored.mode().kind(),
                };
                if visit(&entry)? == Descent::Enter && entry.kind == ObjectKind::Tree {
                    pending.push((format!("{path}/"), entry.id));
                }
            }
        }
        Ok(())
    }
}

/// Adds an entry to the listing, or notes why it is left out.
fn list_entry(
    listing: &mut Listing,
    filter: &Filter,
    blobs: &BlobReader,
    entry: &TreeEntry,
) -> Result<Descent> {
    if listing.has_too_many_files() {
        return Err(Listing::too_large());
    }
    let path = entry.path;
    let kind = entry.filter_kind();
    if !kind.is_folder() && !listing::is_source_or_manifest(path) {
        return Ok(Descent::Skip);
    }
    if let Some(reason) = entry.name_fault() {
        listing.leave_out(path, reason);
        return Ok(Descent::Skip);
    }
    if !listing.admits(filter, path, kind) {
        return Ok(Descent::Skip);
    }

    match entry.kind {
        ObjectKind::Tree => return Ok(Descent::Enter),
        ObjectKind::Commit => listing.leave_out(path, listing::SUBMODULE),
        ObjectKind::Link => listing.leave_out(path, listing::SYMBOLIC_LINK),
        ObjectKind::Blob | ObjectKind::BlobExecutable => listing.add(ListedFile {
            path: path.to_owned(),
            size: blobs.size(entry.id, path)?,
            stamp: Some(hash_parts([entry.id.as_bytes()])),
            object: Some(entry.id),
        }),
    }
    Ok(Descent::Skip)
}

impl TreeEntry<'_> {
    /// A submodule counts as a folder, as it does in a work tree.
    fn filter_kind(&self) -> EntryKind {
        match self.kind {
            ObjectKind::Tree | ObjectKind::Commit => EntryKind::Folder,
            ObjectKind::Blob | ObjectKind::BlobExecutable | ObjectKind::Link => EntryKind::File,
        }
    }

    /// Why the entry has no repository path. A crafted tree can hold any bytes as a name.
    fn name_fault(&self) -> Option<&'static str> {
        if str::from_utf8(self.name).is_err() {
            return Some(listing::NAME_NOT_UTF8);
        }
        if self.name == b".." || self.name.contains(&b'/') || self.path.len() > MAX_PATH_BYTES {
            return Some("not a valid path");
        }
        None
    }
}

impl BlobReader {
    pub fn read(&self, id: ObjectId, path: &str) -> Result<Vec<u8>> {
        let mut blob = self.0.find_blob(id).map_err(cannot_read(path))?;
        Ok(blob.take_data())
    }

    fn size(&self, id: ObjectId, path: &str) -> Result<u64> {
        let header = self.0.find_header(id).map_err(cannot_read(path))?;
        Ok(header.size())
    }

    /// The blob of the regular file at `path` in `tree`.
    fn find(&self, tree: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        let tree = self.0.find_tree(tree).map_err(cannot_read(path))?;
        let entry = tree.lookup_entry(path.split('/'));
        match entry.map_err(cannot_read(path))? {
            Some(entry) if entry.mode().is_blob() => Ok(Some(entry.object_id())),
            _ => Ok(None),
        }
    }
}

/// Gives `map_err` a function for an object that is missing or damaged.
fn cannot_read<E: std::error::Error>(path: &str) -> impl FnOnce(E) -> Error {
    move |error| {
        let advice = "a partial clone needs `git fetch --refetch --no-filter`";
        Error::git(format!("read {path:?} from git's objects ({advice})"))(error)
    }
}

fn too_many_entries() -> Error {
    Error::Git {
        action: "list the commit".into(),
        cause: format!(
            "it has more than {MAX_ENTRIES} files and folders; leave some out with `exclude`"
        ),
    }
}
