//! What the last run saw, so that the next need not read a file that has not changed.

use super::pack::Pack;
use crate::listing::{Hash, Listed, Note};
use bytemuck::{cast_slice, try_cast_slice};
use rustc_hash::FxHashMap;
use std::{io, path::Path};

#[derive(Default, PartialEq)]
pub struct Stamps {
    /// The hash of the content that each stamp stands for.
    pub hashes: FxHashMap<Hash, Hash>,
    /// A hash of all paths and contents.
    pub inputs: Hash,
    /// The checksum of the snapshot that those gave.
    pub snapshot: Hash,
    /// The problems that the snapshot does not hold itself.
    pub problems: Vec<Note>,
}

impl Stamps {
    pub fn read(path: &Path, label: Hash) -> Option<Self> {
        let pack = Pack::open(path).ok().filter(|pack| pack.label == label)?;
        let [hashes, problems] = pack.runs() else {
            return None;
        };
        let pairs: &[[Hash; 2]] = try_cast_slice(pack.bytes(hashes)?).ok()?;
        Some(Self {
            hashes: pairs.iter().map(|&[stamp, hash]| (stamp, hash)).collect(),
            inputs: hashes.key,
            snapshot: problems.key,
            problems: serde_json::from_slice(pack.bytes(problems)?).ok()?,
        })
    }

    pub fn write(&self, path: &Path, label: Hash) -> io::Result<()> {
        let pairs: Vec<_> = self
            .hashes
            .iter()
            .map(|(&stamp, &hash)| [stamp, hash])
            .collect();
        let problems = serde_json::to_vec(&self.problems)?;
        Pack::write(
            path,
            label,
            [
                (self.inputs, cast_slice(&pairs)),
                (self.snapshot, &problems[..]),
            ],
        )
    }

    pub fn hash_of(&self, file: &Listed) -> Option<Hash> {
        self.hashes.get(&file.stamp?).copied()
    }
}
