//! The one file format of the caches: records of bytes under keys, mapped and read in place.
//!
//! A pack holds the records' bytes, each padded to a multiple of eight, then a table of them, and
//! a trailer. The table's checksum is verified on opening, and a record's when it is used.

use crate::disk;
use crate::hash::Hash;
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use foreword_base::{Mapped, files};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

const ALIGNMENT: usize = 8;

pub struct Pack {
    mapped: Mapped,
    /// Where the table stands in the file.
    table: Range<usize>,
    /// Says who wrote the pack and for what, so that no other reader takes it for theirs.
    pub label: Hash,
}

/// An entry of the table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    pub key: Hash,
    start: u64,
    pub len: u64,
    checksum: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Trailer {
    label: Hash,
    record_count: u64,
    table_checksum: u64,
}

impl Pack {
    /// Damage is an error of the kind `InvalidData`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mapped = Mapped::new(&disk::open_regular(path)?)?;
        Self::read(mapped).ok_or_else(|| io::ErrorKind::InvalidData.into())
    }

    fn read(mapped: Mapped) -> Option<Self> {
        let bytes = mapped.bytes();
        let table_end = bytes.len().checked_sub(size_of::<Trailer>())?;
        let trailer: Trailer = *bytemuck::try_from_bytes(&bytes[table_end..]).ok()?;

        let record_count = usize::try_from(trailer.record_count).ok()?;
        let table_size = record_count.checked_mul(size_of::<Record>())?;
        let table = table_end.checked_sub(table_size)?..table_end;
        if xxh3_64(&bytes[table.clone()]) != trailer.table_checksum {
            return None;
        }
        Some(Self {
            mapped,
            table,
            label: trailer.label,
        })
    }

    /// Keeps the records in the order given.
    pub fn write(
        path: &Path,
        label: Hash,
        records: impl IntoIterator<Item = (Hash, impl AsRef<[u8]>)>,
    ) -> io::Result<()> {
        files::replace(path, |file| {
            let mut table = Vec::new();
            let mut start = 0;
            for (key, bytes) in records {
                let bytes = bytes.as_ref();
                table.push(Record {
                    key,
                    start,
                    len: bytes.len() as u64,
                    checksum: xxh3_64(bytes),
                });
                let padded_len = bytes.len().next_multiple_of(ALIGNMENT);
                file.write_all(bytes)?;
                file.write_all(&[0; ALIGNMENT][..padded_len - bytes.len()])?;
                start += padded_len as u64;
            }

            let table_bytes = cast_slice(&table);
            let trailer = Trailer {
                label,
                record_count: table.len() as u64,
                table_checksum: xxh3_64(table_bytes),
            };
            file.write_all(table_bytes)?;
            file.write_all(bytes_of(&trailer))
        })
    }

    pub fn records(&self) -> &[Record] {
        cast_slice(&self.mapped.bytes()[self.table.clone()])
    }

    /// Searches a pack that was written in the order of its keys.
    pub fn find(&self, key: Hash) -> Option<&Record> {
        let records = self.records();
        let index = records.binary_search_by(|record| record.key.cmp(&key));
        Some(&records[index.ok()?])
    }

    /// None if the record is damaged.
    pub fn bytes(&self, record: &Record) -> Option<&[u8]> {
        let from_start = self.mapped.bytes().get(record.start as usize..)?;
        let bytes = from_start.get(..record.len as usize)?;
        if xxh3_64(bytes) != record.checksum {
            return None;
        }
        Some(bytes)
    }

    /// The size of its file, in bytes.
    pub fn size(&self) -> u64 {
        self.mapped.bytes().len() as u64
    }
}
