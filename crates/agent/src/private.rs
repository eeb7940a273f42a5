//! Opens files that only their owner may read.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens `path`, and makes it and its folders if they are missing.
pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        options.mode(0o600);
        folders.mode(0o700);
    }
    match (options.create(true).open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            folders.recursive(true).create(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}
