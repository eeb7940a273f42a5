//! The files that go into a snapshot, whichever source they come from.

use crate::{Error, Filter, Result};
use foreword_grammars::{Language, MAX_FILE_BYTES, is_manifest};

/// A source with more is refused, which bounds time and memory.
pub const MAX_FILES: usize = 250_000;
const MAX_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub struct Listing {
    pub sources: Vec<Listed>,
    pub manifests: Vec<Listed>,
    pub left_out: Vec<Note>,
    /// The folders on disk that were entered, named from the root.
    pub folders: Vec<String>,
}

pub struct Listed {
    /// From the root, with `/` between folders.
    pub path: String,
    pub size: u64,
    /// Changes whenever the content does. A file that was written a moment ago has none.
    pub stamp: Option<Hash>,
    pub object: Option<gix::ObjectId>,
}

pub type Hash = [u8; 16];

/// A path, and why it is missing from the snapshot in whole or in part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Note {
    pub path: String,
    pub reason: String,
}

impl Note {
    pub(crate) fn new(path: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            reason: reason.into(),
        }
    }
}

/// Whether a file of this name is read at all.
pub fn matters(path: &str) -> bool {
    Language::of(path).is_some() || is_manifest(path)
}

impl Listing {
    /// Whether the filter lets a file or folder through, given that it let its parent through.
    pub fn admits(&mut self, filter: &Filter, path: &str, is_folder: bool) -> bool {
        if let Some(reason) = filter.reason(path, is_folder) {
            self.leave_out(path, reason);
            return false;
        }
        is_folder || Language::of(path).is_none() || filter.includes(path)
    }

    pub fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.left_out.push(Note::new(path, reason));
    }

    pub fn add(&mut self, file: Listed) {
        match Language::of(&file.path) {
            Some(_) => self.sources.push(file),
            None => self.manifests.push(file),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.sources.extend(other.sources);
        self.manifests.extend(other.manifests);
        self.left_out.extend(other.left_out);
        self.folders.extend(other.folders);
    }

    pub fn files(&self) -> impl Iterator<Item = &Listed> {
        self.sources.iter().chain(&self.manifests)
    }

    /// Sorts by path, and refuses a source that is too large.
    pub fn finish(mut self) -> Result<Self> {
        let parsed = self
            .files()
            .map(|file| file.size)
            .filter(|&size| size <= MAX_FILE_BYTES);
        if self.sources.len() > MAX_FILES || parsed.sum::<u64>() > MAX_BYTES {
            return Err(Self::too_large());
        }
        for files in [&mut self.sources, &mut self.manifests] {
            files.sort_by(|a, b| a.path.cmp(&b.path));
            files.dedup_by(|a, b| a.path == b.path);
        }
        self.left_out.sort();
        self.left_out.dedup();
        Ok(self)
    }

    pub fn too_large() -> Error {
        Error::TooLarge {
            files: MAX_FILES,
            gibibytes: MAX_BYTES >> 30,
        }
    }
}

/// Hashes several parts so that their borders count.
pub fn hash_of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Hash {
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend_from_slice(&(part.as_ref().len() as u32).to_le_bytes());
        bytes.extend_from_slice(part.as_ref());
    }
    xxhash_rust::xxh3::xxh3_128(&bytes).to_be_bytes()
}

pub fn hex(hash: Hash) -> String {
    format!("{:032x}", u128::from_be_bytes(hash))
}
