//! Whatever a journal holds, an entry that is appended to it can be read back.
#![no_main]

use foreword_memory::{Dataset, Entry, Kind, Stores};
use std::path::{Path, PathBuf};

fn journal_in(folder: &Path) -> Option<PathBuf> {
    let mut paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let is_journal = |path: &Path| path.extension().is_some_and(|it| it == "journal");
    paths.find_map(|path| {
        if is_journal(&path) {
            Some(path)
        } else {
            journal_in(&path)
        }
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let store = Stores::new(folder.path().into()).store(Dataset::Global);
    let entry = Entry::new(Kind::Note, "kept".into());
    store.capture(&entry).unwrap();
    // Lines that look whole get their checksum, which no mutation would hit.
    let mut bytes = Vec::new();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        let json = line.get(9..).filter(|rest| rest.starts_with(b"{"));
        let sum = json.map(|json| format!("{:08x} ", crc32fast::hash(json.trim_ascii_end())));
        bytes.extend(
            sum.unwrap_or_default()
                .bytes()
                .chain(json.unwrap_or(line).iter().copied()),
        );
    }
    std::fs::write(journal_in(folder.path()).unwrap(), bytes).unwrap();
    // A journal that claims a newer format is refused.
    if let Ok(entries) = store
        .capture(&entry)
        .and_then(|()| store.session(&entry.session))
    {
        assert!(entries.iter().any(|it| it.id == entry.id));
    }
});
