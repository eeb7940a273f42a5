//! Whatever a journal holds, an entry that is appended to it can be read back.
#![no_main]

use foreword_memory::{Dataset, Entry, Kind, Stores};
use std::path::{Path, PathBuf};

/// A line starts with eight hex digits and a space.
const JSON_OFFSET: usize = 9;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let store = Stores::new(folder.path().into()).store(Dataset::Global);
    let entry = Entry::new(Kind::Note, "kept".into());
    store.capture(&entry).unwrap();
    std::fs::write(journal_in(folder.path()).unwrap(), with_checksums(input)).unwrap();

    // A journal that claims a newer format is refused, so both steps may fail.
    if store.capture(&entry).is_ok()
        && let Ok(entries) = store.session(&entry.session)
    {
        assert!(entries.iter().any(|read| read.id == entry.id));
    }
});

/// Gives each line that looks like an entry its checksum, which no mutation would hit.
fn with_checksums(input: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match line.get(JSON_OFFSET..) {
            Some(json) if json.starts_with(b"{") => {
                let checksum = crc32fast::hash(json.trim_ascii_end());
                bytes.extend(format!("{checksum:08x} ").bytes());
                bytes.extend(json);
            }
            _ => bytes.extend(line),
        }
    }
    bytes
}

/// The first journal in `folder` or below it.
fn journal_in(folder: &Path) -> Option<PathBuf> {
    for file in folder.read_dir().ok()?.flatten() {
        let path = file.path();
        if path.extension() == Some("journal".as_ref()) {
            return Some(path);
        }
        if let Some(journal) = journal_in(&path) {
            return Some(journal);
        }
    }
    None
}
