//! Journals are the record; all else in a store is derived from them.
//!
//! A journal is a header line and then one line for each entry: a checksum, a space and JSON.
//! A later line with the same id is a new version of that entry. Lines are only appended, except
//! by forgetting and expiry, which first discard all that was derived.

use crate::entry::hex;
use crate::{Entry, Error, Result, disk};
use foreword_base::hash::hash;
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

const MAGIC: &str = "foreword-journal ";
const VERSION: u32 = 1;
pub const EXTENSION: &str = "journal";
pub const NOTES: &str = "notes";
pub const VOCABULARY: &str = "vocabulary";
const SESSION: &str = "session-";
const IMPORT: &str = "import-";

/// A journal as a listing shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub name: String,
    pub length: u64,
}

#[derive(Default)]
pub struct Content {
    /// The last version of each, in the order of the first.
    pub entries: Vec<Entry>,
    /// The earlier versions.
    pub outdated: Vec<Entry>,
    /// Lines that were cut short or fail their checksum.
    pub damaged: Vec<Vec<u8>>,
    pub length: u64,
}

pub fn of_session(session: &str) -> String {
    format!("{SESSION}{}", hex(hash(session)))
}

pub fn of_import(number: u64) -> String {
    format!("{IMPORT}{}", hex(number))
}

pub fn is_session(name: &str) -> bool {
    name.starts_with(SESSION)
}

pub fn is_import(name: &str) -> bool {
    name.starts_with(IMPORT)
}

/// Sorted by name.
pub fn list(folder: &Path) -> Result<Vec<Listed>> {
    let listed = |file: std::fs::DirEntry| {
        let name = file
            .file_name()
            .to_str()?
            .strip_suffix(EXTENSION)?
            .strip_suffix('.')?
            .to_owned();
        Some(Listed {
            name,
            length: file.metadata().ok()?.len(),
        })
    };
    let mut all: Vec<_> = disk::list(folder)?.into_iter().filter_map(listed).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

pub fn read(path: &Path) -> Result<Content> {
    let bytes = disk::read(path)?;
    refuse_newer(&bytes, path)?;
    let mut content = Content {
        length: bytes.len() as u64,
        ..Content::default()
    };
    let mut places = FxHashMap::default();
    for line in bytes
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
    {
        match decode(line) {
            Some(entry) => match *places
                .entry(hash(&entry.id))
                .or_insert(content.entries.len())
            {
                place if place == content.entries.len() => content.entries.push(entry),
                place => content
                    .outdated
                    .push(std::mem::replace(&mut content.entries[place], entry)),
            },
            None if line.is_empty() || line.starts_with(MAGIC.as_bytes()) => {}
            None => content.damaged.push(line.to_vec()),
        }
    }
    Ok(content)
}

/// The caller holds the store's lock on appending. The file is returned for syncing.
pub fn append(path: &Path, entries: &[Entry]) -> Result<File> {
    let mut file = disk::open(File::options().read(true).write(true), path)?;
    let (mut head, mut last) = (Vec::new(), [b'\n']);
    let mut inspect = || -> io::Result<u64> {
        (&file).take(32).read_to_end(&mut head)?;
        if !head.is_empty() {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        file.stream_position()
    };
    let length = inspect().map_err(Error::io("read", path))?;
    refuse_newer(&head, path)?;
    // A writer that was killed may have left half a line.
    let mut bytes = if length == 0 {
        header()
    } else {
        vec![b'\n'; usize::from(last != [b'\n'])]
    };
    entries.iter().for_each(|entry| encode(entry, &mut bytes));
    file.write_all(&bytes).map_err(|error| {
        let _ = file.set_len(length);
        Error::io("write", path)(error)
    })?;
    Ok(file)
}

/// Replaces the journal, or removes it if nothing is left. An entry that is unchanged keeps its
/// line, with any fields that a later release added.
pub fn write(path: &Path, entries: &[Entry], damaged: &[Vec<u8>]) -> Result<()> {
    if entries.iter().all(|entry| entry.kind.is_marker()) && damaged.is_empty() {
        return disk::remove(path);
    }
    let old = disk::read(path)?;
    let places: FxHashMap<_, _> = entries
        .iter()
        .zip(0..)
        .map(|(it, at)| (&it.id, at))
        .collect();
    let mut kept = vec![None; entries.len()];
    for line in old.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end) {
        let place = |entry: Entry| {
            places
                .get(&entry.id)
                .copied()
                .filter(|&at: &usize| entries[at] == entry)
        };
        if let Some(at) = decode(line).and_then(place) {
            kept[at] = Some(line);
        }
    }
    let mut bytes = header();
    for (entry, line) in entries.iter().zip(kept) {
        match line {
            Some(line) => bytes.extend(line.iter().chain(b"\n")),
            None => encode(entry, &mut bytes),
        }
    }
    bytes.extend(damaged.iter().flat_map(|line| line.iter().chain(b"\n")));
    disk::replace(path, &bytes)
}

fn header() -> Vec<u8> {
    format!("{MAGIC}{VERSION}\n").into_bytes()
}

fn refuse_newer(bytes: &[u8], path: &Path) -> Result<()> {
    let version = || {
        let line = bytes
            .strip_prefix(MAGIC.as_bytes())?
            .split(|&byte| byte == b'\n')
            .next()?;
        str::from_utf8(line).ok()?.trim().parse::<u32>().ok()
    };
    if version() > Some(VERSION) {
        Err(Error::Newer(path.to_owned()))
    } else {
        Ok(())
    }
}

fn encode(entry: &Entry, bytes: &mut Vec<u8>) {
    let json = serde_json::to_vec(entry).expect("an entry is plain data");
    bytes.extend(format!("{:08x} ", crc32fast::hash(&json)).bytes());
    bytes.extend(json);
    bytes.push(b'\n');
}

fn decode(line: &[u8]) -> Option<Entry> {
    let (sum, json) = (str::from_utf8(line.get(..8)?).ok()?, line.get(9..)?);
    (u32::from_str_radix(sum, 16).ok()? == crc32fast::hash(json)).then_some(())?;
    serde_json::from_slice(json).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;

    #[test]
    fn a_journal_cut_at_any_byte_keeps_its_whole_lines_and_takes_more() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.journal");
        let [first, second, third] = ["é", "b", "c"].map(|it| Entry::new(Kind::Note, it.into()));
        append(&path, std::slice::from_ref(&first)).unwrap();
        let whole = read(&path).unwrap().length as usize;
        append(&path, &[second]).unwrap();
        let bytes = std::fs::read(&path).unwrap();
        for cut in 0..bytes.len() - 1 {
            std::fs::write(&path, &bytes[..cut]).unwrap();
            append(&path, std::slice::from_ref(&third)).unwrap();
            let expected = [first.clone(), third.clone()];
            assert_eq!(
                read(&path).unwrap().entries,
                expected[usize::from(cut + 1 < whole)..]
            );
        }
    }

    #[test]
    fn a_newer_journal_is_neither_read_nor_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.journal");
        std::fs::write(&path, "foreword-journal 2\n").unwrap();
        assert!(matches!(read(&path), Err(Error::Newer(_))));
        assert!(matches!(append(&path, &[]), Err(Error::Newer(_))));
    }

    #[test]
    fn a_rewrite_keeps_unknown_fields_of_the_entries_that_it_leaves_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.journal");
        let [kept, changed] = ["a", "b"].map(|id| {
            let json = format!(r#"{{"id":"{id}","text":"old","later":1}}"#);
            format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes()))
        });
        std::fs::write(&path, format!("foreword-journal 1\n{kept}{changed}")).unwrap();
        let mut entries = read(&path).unwrap().entries;
        entries[1].text = "new".into();
        write(&path, &entries, &[]).unwrap();
        assert!(std::fs::read_to_string(&path).unwrap().contains(&kept));
        assert_eq!(read(&path).unwrap().entries, entries);
    }
}
