//! Files that only their owner may read, and that appear whole or not at all.

use crate::{Error, Result};
use foreword_base::files;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// The extension of a file that is still being written.
pub const UNFINISHED: &str = "unfinished";

/// Opens `path`, and makes it and its folders if they are missing.
pub fn open(options: &mut OpenOptions, path: &Path) -> Result<File> {
    files::open_private(options, path).map_err(Error::io("open", path))
}

/// Waits for the lock, which lasts until the file is dropped or the process ends.
pub fn lock(path: &Path) -> Result<File> {
    let file = open(File::options().write(true), path)?;
    file.lock().map_err(Error::io("lock", path))?;
    Ok(file)
}

/// Runs `wait`, unless another process is waiting in that folder's queue already.
pub(crate) fn unless_queued<T>(
    folder: &Path,
    wait: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let queue = open(File::options().write(true), &folder.join("queue.lock"))?;
    queue.try_lock().ok().map(|()| wait()).transpose()
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = open(File::options().write(true).truncate(true), path)?;
    file.write_all(bytes).map_err(Error::io("write", path))
}

/// Replaces the file by a rename. Only the holder of the store's lock may.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let unfinished = path.with_extension(UNFINISHED);
    let mut file = open(File::options().write(true).truncate(true), &unfinished)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_data());
    drop(file);
    written
        .and_then(|()| fs::rename(&unfinished, path))
        .map_err(|error| {
            let _ = fs::remove_file(&unfinished);
            Error::io("write", path)(error)
        })
}

/// Empty if the file is missing.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if is_missing(&error) => Ok(Vec::new()),
        read => read.map_err(Error::io("read", path)),
    }
}

/// Removes a file or a whole folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    } {
        Err(error) if is_missing(&error) => Ok(()),
        removed => removed.map_err(Error::io("remove", path)),
    }
}

/// Empty if the folder is missing.
pub fn list(folder: &Path) -> Result<Vec<fs::DirEntry>> {
    match fs::read_dir(folder).and_then(Iterator::collect) {
        Err(error) if is_missing(&error) => Ok(Vec::new()),
        listed => listed.map_err(Error::io("list", folder)),
    }
}

pub fn is_missing(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound
}

/// Closes the files that a library made with the default mode.
pub fn make_private(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = if path.is_dir() { 0o700 } else { 0o600 };
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode));
    }
    for inner in fs::read_dir(path).into_iter().flatten().flatten() {
        make_private(&inner.path());
    }
}
