//! What the last run saw, so that the next need not read a file that has not changed.
//!
//! It is stored as a pack of two records. The first has pairs of a stamp and a content hash, under
//! the hash of all inputs. The second has the problems as JSON, under the snapshot's checksum.

use super::pack::Pack;
use crate::content::ContentHash;
use crate::hash::{Hash, hash_parts};
use crate::listing::{ListedFile, Listing, Note};
use bytemuck::{cast_slice, try_cast_slice};
use rustc_hash::FxHashMap;
use std::io;
use std::path::Path;

pub struct Stamps {
    pub inputs: Inputs,
    /// The checksum of the snapshot that those inputs gave.
    pub snapshot: Hash,
    /// The problems that the snapshot does not hold itself.
    pub problems: Vec<Note>,
}

/// The files that went into a run.
pub struct Inputs {
    /// A hash of all paths and contents.
    pub hash: Hash,
    /// The hash of the content that each [`ListedFile::stamp`] stands for.
    pub content_by_stamp: FxHashMap<Hash, Hash>,
}

impl Inputs {
    /// `contents` has an entry for each of [`Listing::files`].
    pub fn new(listing: &Listing, contents: &[ContentHash]) -> Self {
        let mut content_by_stamp = FxHashMap::default();
        let mut parts = Vec::with_capacity(2 * contents.len());
        for (file, content) in listing.files().zip(contents) {
            parts.push(file.path.as_bytes());
            parts.push(&content.hash);
            if content.was_readable
                && let Some(stamp) = file.stamp
            {
                content_by_stamp.insert(stamp, content.hash);
            }
        }
        Self {
            hash: hash_parts(parts),
            content_by_stamp,
        }
    }
}

impl Stamps {
    /// None if the file is missing, damaged or labelled otherwise.
    pub fn read(path: &Path, label: Hash) -> Option<Self> {
        let pack = Pack::open(path).ok()?;
        if pack.label != label {
            return None;
        }
        let [hashes, problems] = pack.records() else {
            return None;
        };

        let pairs: &[[Hash; 2]] = try_cast_slice(pack.bytes(hashes)?).ok()?;
        let inputs = Inputs {
            hash: hashes.key,
            content_by_stamp: pairs.iter().map(|&[stamp, hash]| (stamp, hash)).collect(),
        };
        Some(Self {
            inputs,
            snapshot: problems.key,
            problems: serde_json::from_slice(pack.bytes(problems)?).ok()?,
        })
    }

    pub fn write(&self, path: &Path, label: Hash) -> io::Result<()> {
        let by_stamp = self.inputs.content_by_stamp.iter();
        let pairs: Vec<_> = by_stamp.map(|(&stamp, &hash)| [stamp, hash]).collect();
        let problems = serde_json::to_vec(&self.problems)?;
        let records = [
            (self.inputs.hash, cast_slice(&pairs)),
            (self.snapshot, &problems[..]),
        ];
        Pack::write(path, label, records)
    }

    /// The hash of a file's content, if the file has not been written since the last run.
    pub fn content_of(&self, file: &ListedFile) -> Option<ContentHash> {
        let &hash = self.inputs.content_by_stamp.get(&file.stamp?)?;
        Some(ContentHash {
            hash,
            was_readable: true,
        })
    }
}
