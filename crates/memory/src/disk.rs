//! File operations for memory. What they create is private to its owner, and their errors name the
//! path.

use crate::error::{Error, Result};
use foreword_base::files::{self, Access, Draft};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// The extension of a file that is still being written, or of a folder that is being removed.
pub(crate) const UNFINISHED: &str = "unfinished";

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

/// Runs `wait`, which waits for a lock in `folder`, unless another process is waiting there
/// already. At most one process thus queues behind the holder of that lock.
pub(crate) fn unless_queued<T>(
    folder: &Path,
    wait: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let queue = open(File::options().write(true), &folder.join("queue.lock"))?;
    if queue.try_lock().is_err() {
        return Ok(None);
    }
    wait().map(Some)
}

/// Overwrites the file in place, without an fsync.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = open(File::options().write(true).truncate(true), path)?;
    file.write_all(bytes).map_err(Error::io("write", path))
}

/// Adds to the end of the file, without an fsync, and returns it.
pub(crate) fn append(path: &Path, bytes: &[u8]) -> Result<File> {
    let mut file = open(File::options().append(true), path)?;
    file.write_all(bytes).map_err(Error::io("write", path))?;
    Ok(file)
}

/// Writes a draft, fsyncs it, and renames it to `path`. The draft has a fixed name, so the caller
/// must hold a lock.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = start_draft(path).map_err(Error::io("open", &path.with_extension(UNFINISHED)))?;
    draft
        .write_durably(bytes)
        .map_err(Error::io("write", path))?;
    draft.publish().map_err(Error::io("write", path))
}

/// Makes the folders of `path` if they are missing.
fn start_draft(path: &Path) -> io::Result<Draft> {
    let create = || Draft::with_extension(path, UNFINISHED, Access::Owner);
    match (create(), path.parent()) {
        (Err(error), Some(folder)) if is_not_found(&error) => {
            files::make_private_folder(folder)?;
            create()
        }
        (created, _) => created,
    }
}

/// Empty if the file is missing.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if is_not_found(&error) => Ok(Vec::new()),
        read => read.map_err(Error::io("read", path)),
    }
}

/// Removes a file or a whole folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let removed = if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    };
    match removed {
        Err(error) if is_not_found(&error) => Ok(()),
        removed => removed.map_err(Error::io("remove", path)),
    }
}

/// Empty if the folder is missing.
pub fn list(folder: &Path) -> Result<Vec<fs::DirEntry>> {
    match fs::read_dir(folder).and_then(Iterator::collect) {
        Err(error) if is_not_found(&error) => Ok(Vec::new()),
        listed => listed.map_err(Error::io("list", folder)),
    }
}

/// The time since `path` was modified. `None` if it is missing, or was modified in the future.
pub(crate) fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Narrower than [`files::is_missing`]: a file that stands where a store's folder should be is
/// reported, and not taken for an empty store.
fn is_not_found(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound
}

/// Restricts `path`, and all that is in it, to its owner. This is for the files that a library
/// made with the default mode.
pub(crate) fn make_private(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = if path.is_dir() { 0o700 } else { 0o600 };
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode));
    }
    let Ok(children) = fs::read_dir(path) else {
        return;
    };
    for child in children.flatten() {
        make_private(&child.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_file_and_its_new_folder_are_private_and_no_draft_is_left() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("store");
        let path = folder.join("notes.journal");
        replace(&path, b"old").unwrap();
        replace(&path, b"new").unwrap();
        assert_eq!(read(&path).unwrap(), b"new");
        assert_eq!(list(&folder).unwrap().len(), 1);

        #[cfg(unix)]
        for (path, mode) in [(&folder, 0o700), (&path, 0o600)] {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
        }
    }
}
