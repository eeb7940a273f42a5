//! The entries of a repository's folders, as ignore rules and the filter see them.

/// A pattern that ends in a slash matches only folders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// Anything but a folder, links included.
    File,
    Folder,
}

impl EntryKind {
    pub fn is_folder(self) -> bool {
        self == Self::Folder
    }
}

impl From<std::fs::FileType> for EntryKind {
    fn from(file_type: std::fs::FileType) -> Self {
        if file_type.is_dir() {
            Self::Folder
        } else {
            Self::File
        }
    }
}

/// The folders around a repository path, outermost first and without the root.
pub fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}
