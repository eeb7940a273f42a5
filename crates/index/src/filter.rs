//! Which paths the settings keep out of the index. It sees paths alone, so that a work tree and
//! a revision agree.

use crate::{Error, Result};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Folders of installed packages. A pattern such as `!node_modules/` brings one back.
const INSTALLED: [&str; 3] = ["node_modules", "site-packages", ".venv"];

/// The `include` and `exclude` settings. Patterns are written as in `.gitignore`.
#[derive(Clone, Default)]
pub struct Filter {
    include: Option<Gitignore>,
    exclude: Option<Gitignore>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        Ok(Self {
            include: compile(include)?,
            exclude: compile(exclude)?,
        })
    }

    /// Whether a source file, named from the root, is kept out.
    pub fn excludes(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.any(|folder| self.reason(folder, true).is_some())
            || self.reason(path, false).is_some()
            || !self.includes(path)
    }

    /// Why an entry is excluded, given that the folders around it are not.
    pub(crate) fn reason(&self, path: &str, is_folder: bool) -> Option<String> {
        match self
            .exclude
            .as_ref()
            .map_or(Match::None, |it| it.matched(path, is_folder))
        {
            Match::Ignore(glob) => Some(format!("excluded by `{}`", glob.original())),
            Match::Whitelist(_) => None,
            Match::None => {
                let name = path.rsplit('/').next().unwrap_or(path);
                (is_folder && INSTALLED.contains(&name)).then(|| "installed packages".to_owned())
            }
        }
    }

    pub(crate) fn includes(&self, path: &str) -> bool {
        (self.include.as_ref())
            .is_none_or(|include| include.matched_path_or_any_parents(path, false).is_ignore())
    }
}

fn compile(patterns: &[String]) -> Result<Option<Gitignore>> {
    if patterns.is_empty() {
        return Ok(None);
    }
    let malformed = |pattern: &str, error: ignore::Error| Error::Pattern {
        pattern: pattern.to_owned(),
        reason: error.to_string(),
    };
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let line = pattern
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'));
        builder
            .add_line(None, line.unwrap_or(pattern))
            .map_err(|it| malformed(pattern, it))?;
    }
    builder
        .build()
        .map(Some)
        .map_err(|error| malformed(&patterns.join(", "), error))
}
