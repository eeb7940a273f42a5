//! Sets of paths, written as in `.gitignore`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub(crate) struct PathSet(Gitignore);

impl PathSet {
    /// The error is the malformed pattern, and the reason.
    pub fn new(patterns: &[String]) -> Result<Self, (String, String)> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            let line = pattern
                .strip_prefix('.')
                .filter(|rest| rest.starts_with('/'));
            let added = builder.add_line(None, line.unwrap_or(pattern));
            added.map_err(|error| (pattern.clone(), error.to_string()))?;
        }
        builder
            .build()
            .map(Self)
            .map_err(|error| (patterns.join(", "), error.to_string()))
    }

    /// The match nearest to the file decides, so `!` can take a file out of a folder.
    pub fn contains(&self, path: &str) -> bool {
        self.0
            .matched_path_or_any_parents(path.trim_start_matches('/'), false)
            .is_ignore()
    }
}
