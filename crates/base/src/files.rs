//! Files that only their owner may read, and files that appear whole or not at all.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

/// Starts the name of a [`Draft`], unless its writer chose one.
pub const DRAFT_PREFIX: &str = ".foreword-tmp";

const BUFFER_BYTES: usize = 256 << 10;

/// Who may read a new file. On Windows a file takes the rights of its folder instead.
pub enum Access {
    Owner,
    /// Whoever the user's umask lets.
    Usual,
    /// The rights of another file, such as the one that is replaced.
    Like(Permissions),
}

/// A file that is written beside its target, and then renamed over it. A reader thus sees all of
/// it or none, and a link at the target is replaced instead of followed.
///
/// A draft that is dropped is removed.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

/// A [`Draft`] that is written in full.
pub struct ClosedDraft {
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    /// A draft with a random name, so that several writers may race for one target.
    pub fn new(target: &Path, access: Access) -> io::Result<Self> {
        Self::create(
            tempfile::Builder::new().prefix(DRAFT_PREFIX),
            target,
            access,
        )
    }

    /// A draft named as the target with another extension, for a writer that holds a lock. It
    /// takes the place of what a killed writer left, so that nothing piles up.
    pub fn with_extension(target: &Path, extension: &str, access: Access) -> io::Result<Self> {
        let path = target.with_extension(extension);
        // If a leftover cannot be removed, creating the draft fails and gives the reason.
        let _ = fs::remove_file(&path);
        let name = path.file_name().unwrap_or_default();
        Self::create(
            tempfile::Builder::new().prefix(name).rand_bytes(0),
            target,
            access,
        )
    }

    fn create(builder: &mut tempfile::Builder, target: &Path, access: Access) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true).create_new(true);
        if !matches!(access, Access::Usual) {
            restrict_to_owner(&mut options);
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        let file = builder.make_in(folder, |path| options.open(path))?;
        if let Access::Like(permissions) = access {
            file.as_file().set_permissions(permissions)?;
        }
        let target = target.to_owned();
        Ok(Self { file, target })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Writes `bytes` and waits for the disk, for data that cannot be made again.
    pub fn write_durably(&self, bytes: &[u8]) -> io::Result<()> {
        self.file().write_all(bytes)?;
        self.file().sync_data()
    }

    pub fn close(self) -> ClosedDraft {
        ClosedDraft {
            path: self.file.into_temp_path(),
            target: self.target,
        }
    }

    /// Renames the draft to its target.
    pub fn publish(self) -> io::Result<()> {
        self.close().publish()
    }
}

impl ClosedDraft {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Renames the draft to its target.
    pub fn publish(mut self) -> io::Result<()> {
        // Unlike `TempPath::persist`, this can replace a file that is open on Windows.
        fs::rename(&self.path, &self.target)?;
        self.path.disable_cleanup(true);
        Ok(())
    }
}

/// Replaces `path` through a [`Draft`] with the usual rights. It does not wait for the disk, so
/// it suits what can be made again.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let draft = Draft::new(path, Access::Usual)?;
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, draft.file());
    write(&mut writer)?;
    writer.into_inner()?;
    draft.publish()
}

/// Opens `path`. If it or its folders are missing, they are made for their owner alone.
pub fn open_private(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    restrict_to_owner(options);
    match (options.create(true).open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            make_private_folder(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Makes a folder, and those above it, for their owner alone.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(path)
}

#[cfg(unix)]
fn restrict_to_owner(options: &mut OpenOptions) {
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
}

#[cfg(not(unix))]
fn restrict_to_owner(_: &mut OpenOptions) {}

/// Makes the renames and removals in a folder outlast a power cut, where the system allows it.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Whether the error says that nothing is at the path, also because a file stands where one of
/// its folders should be.
pub fn is_missing(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect()
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes");
        fs::write(&path, "old").unwrap();
        let failed = replace(&path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::other("the disk is full"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(names_in(folder.path()), ["notes"]);
    }

    #[test]
    fn a_named_draft_takes_the_place_of_a_leftover() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes");
        fs::write(folder.path().join("notes.new"), "left by a killed writer").unwrap();
        let draft = Draft::with_extension(&path, "new", Access::Owner).unwrap();
        draft.write_durably(b"new").unwrap();
        draft.publish().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(names_in(folder.path()), ["notes"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_published_file_has_the_rights_that_were_asked_for() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings");
        let like = Access::Like(Permissions::from_mode(0o751));
        for (access, mode) in [(Access::Owner, 0o600), (like, 0o751)] {
            Draft::new(&path, access).unwrap().publish().unwrap();
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
        }
    }
}
