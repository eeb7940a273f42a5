//! Small file operations that the rest relies on to be careful.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Opens a regular file. A link could lead anywhere, and a pipe would never end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// Reads a regular file, up to one byte more than can be indexed.
pub fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let file = open_regular(path)?;
    let size = file.metadata()?.len();
    read_capped(file, size)
}

pub fn read_capped(file: File, expected_size: u64) -> io::Result<Vec<u8>> {
    let limit = foreword_grammars::MAX_FILE_BYTES + 1;
    let mut bytes = Vec::with_capacity(expected_size.min(limit) as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// The path without links, and on Windows without a prefix that other programs do not take.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// A file name that stands for `identity`.
pub fn name_for(identity: impl AsRef<std::ffi::OsStr>) -> String {
    format!(
        "{:032x}",
        xxhash_rust::xxh3::xxh3_128(identity.as_ref().as_encoded_bytes())
    )
}

/// The reason to list for a file that cannot be read. It is the same on every system.
pub fn unreadable(error: &io::Error) -> String {
    format!("cannot be read: {}", error.kind())
}

/// Opens a file whose only use is to be locked.
pub fn open_lock(path: &Path) -> io::Result<File> {
    if path.is_symlink() {
        fs::remove_file(path)?;
    }
    File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(path)
}
