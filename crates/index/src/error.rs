use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot {action} {}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{} does not exist; name a folder or a git URL", .0.display())]
    NoSuchFolder(PathBuf),
    #[error("{} is a symbolic link, which foreword does not follow; remove it", .0.display())]
    Link(PathBuf),
    #[error("the pattern {pattern:?} is malformed: {reason}")]
    Pattern { pattern: String, reason: String },
}

impl Error {
    /// For `map_err`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}
