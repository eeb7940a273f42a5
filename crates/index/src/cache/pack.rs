//! The one file format of the caches: keyed runs of bytes, mapped and read in place.
//!
//! A pack holds the runs, a table of them and a trailer. The table's checksum is verified on
//! opening, and a run's when it is used.

use crate::disk;
use crate::listing::Hash;
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use foreword_base::Mapped;
use std::io::{self, Write};
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

pub struct Pack {
    mapped: Mapped,
    table: std::ops::Range<usize>,
    /// Says who wrote the pack and for what, so that no other reader takes it for theirs.
    pub label: Hash,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub key: Hash,
    start: u64,
    pub len: u64,
    checksum: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Trailer {
    label: Hash,
    count: u64,
    checksum: u64,
}

impl Pack {
    /// Damage is an error of the kind `InvalidData`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mapped = Mapped::new(&disk::open_regular(path)?)?;
        let read = |bytes: &[u8]| {
            let end = bytes.len().checked_sub(size_of::<Trailer>())?;
            let trailer: &Trailer = bytemuck::try_from_bytes(&bytes[end..]).ok()?;
            let size = usize::try_from(trailer.count)
                .ok()?
                .checked_mul(size_of::<Run>())?;
            let table = end.checked_sub(size)?..end;
            (xxh3_64(&bytes[table.clone()]) == trailer.checksum).then_some((table, trailer.label))
        };
        let (table, label) = read(mapped.bytes()).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Self {
            mapped,
            table,
            label,
        })
    }

    /// Keeps the runs in the order given.
    pub fn write(
        path: &Path,
        label: Hash,
        runs: impl IntoIterator<Item = (Hash, impl AsRef<[u8]>)>,
    ) -> io::Result<()> {
        foreword_base::files::replace(path, |file| {
            let (mut table, mut start) = (Vec::new(), 0);
            for (key, bytes) in runs {
                let (bytes, len) = (bytes.as_ref(), bytes.as_ref().len() as u64);
                table.push(Run {
                    key,
                    start,
                    len,
                    checksum: xxh3_64(bytes),
                });
                file.write_all(bytes)?;
                file.write_all(&[0; 8][..bytes.len().next_multiple_of(8) - bytes.len()])?;
                start += len.next_multiple_of(8);
            }
            let checksum = xxh3_64(cast_slice(&table));
            file.write_all(cast_slice(&table))?;
            file.write_all(bytes_of(&Trailer {
                label,
                count: table.len() as u64,
                checksum,
            }))
        })
    }

    pub fn runs(&self) -> &[Run] {
        cast_slice(&self.mapped.bytes()[self.table.clone()])
    }

    /// For a pack that was written in the order of its keys.
    pub fn find(&self, key: Hash) -> Option<&Run> {
        let runs = self.runs();
        runs.binary_search_by(|run| run.key.cmp(&key))
            .ok()
            .map(|index| &runs[index])
    }

    /// None if the run is damaged.
    pub fn bytes(&self, run: &Run) -> Option<&[u8]> {
        let bytes = self
            .mapped
            .bytes()
            .get(run.start as usize..)?
            .get(..run.len as usize)?;
        (xxh3_64(bytes) == run.checksum).then_some(bytes)
    }

    pub fn size(&self) -> u64 {
        self.mapped.bytes().len() as u64
    }
}
