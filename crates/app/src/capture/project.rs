//! All that capture asks about a project's files.

use foreword_base::text::decode;
use foreword_grammars::content_hash;
use foreword_index::WorkTree;
use std::path::{Path, PathBuf};

/// A larger file is anchored by its path alone.
const MAX_HASHED_BYTES: u64 = 2 << 20;
const MAX_TEXT_BYTES: u64 = 128 << 10;

/// The project as it is when an event happens. The hook answers from the work tree. A replay of old
/// events can answer `None` for what it cannot know.
pub trait ProjectFiles {
    fn root(&self) -> &Path;

    fn branch(&self) -> Option<String>;

    /// The path with links followed, if it exists. A relative one starts at the root.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// The repository path of a file, which need not exist. None for a folder, and outside the
    /// project.
    fn repository_path(&self, file: &Path) -> Option<String>;

    /// The repository path of a folder, which is empty for the root. None outside the project.
    fn repository_folder(&self, folder: &Path) -> Option<String>;

    /// The hash of the content at a repository path, if there is a file that is worth hashing.
    fn content_hash(&self, repository_path: &str) -> Option<[u8; 16]>;

    /// The text at a repository path, if there is a file that is small enough to look through.
    fn text(&self, repository_path: &str) -> Option<String>;
}

impl ProjectFiles for WorkTree {
    fn root(&self) -> &Path {
        WorkTree::root(self)
    }

    fn branch(&self) -> Option<String> {
        WorkTree::branch(self)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let path = self.root().join(path);
        // Most words name nothing, which takes one system call to tell.
        path.symlink_metadata().ok()?;
        path.canonicalize().ok()
    }

    fn repository_path(&self, file: &Path) -> Option<String> {
        if file.is_dir() {
            return None;
        }
        self.relative(file)
    }

    fn repository_folder(&self, folder: &Path) -> Option<String> {
        self.relative(folder)
    }

    fn content_hash(&self, repository_path: &str) -> Option<[u8; 16]> {
        let bytes = read_up_to(self, repository_path, MAX_HASHED_BYTES)?;
        Some(content_hash(&bytes))
    }

    fn text(&self, repository_path: &str) -> Option<String> {
        let bytes = read_up_to(self, repository_path, MAX_TEXT_BYTES)?;
        Some(decode(&bytes).into_owned())
    }
}

fn read_up_to(tree: &WorkTree, path: &str, max_bytes: u64) -> Option<Vec<u8>> {
    let file = tree.root().join(path).metadata().ok()?;
    if file.len() > max_bytes {
        return None;
    }
    tree.read(path).ok()?
}
