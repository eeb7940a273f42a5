//! What every question is asked of, and how the paths in a question are read.

use crate::snapshot::{File, Snapshot};
use foreword_base::paths;

/// A snapshot, and where in its repository the questions are asked.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub snapshot: &'a Snapshot<'a>,
    /// The current folder, named from the root. A relative path is tried from here first.
    pub folder: &'a str,
}

impl<'a> Query<'a> {
    /// The name from the root of a folder or file that holds indexed code.
    pub fn locate(&self, path: &str) -> Option<String> {
        self.interpret(path)
            .find(|path| self.snapshot.files_under(path).next().is_some())
    }

    /// The file at `path` from the current folder or the root, or else those that end in it. Only
    /// text with a dot can name a file.
    pub(super) fn files_named(&self, path: &str) -> Vec<File<'a>> {
        if !path.contains('.') {
            return Vec::new();
        }
        if let Some(file) = self
            .interpret(path)
            .find_map(|path| self.snapshot.file_at(&path))
        {
            return vec![file];
        }
        let ending = format!("/{}", path.replace('\\', "/"));
        self.snapshot
            .files()
            .filter(|file| file.path().ends_with(&ending))
            .collect()
    }

    /// What a path may mean, named from the root. One that starts with `/` starts at the root.
    fn interpret(&self, path: &str) -> impl Iterator<Item = String> {
        let from_folder = if path.starts_with('/') {
            None
        } else {
            paths::join(self.folder, path)
        };
        let from_root = paths::join("", path);
        from_folder.into_iter().chain(from_root)
    }
}
