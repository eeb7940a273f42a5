//! Which paths the settings keep out of the index. It sees paths alone, so that a work tree and
//! a revision agree.

use crate::entry::{EntryKind, folders_around};
use crate::error::{Error, Result};
use foreword_base::paths;
use foreword_base::patterns::{self, BadPattern, Matcher};
use ignore::Match;

/// Folders of installed packages. A pattern such as `!node_modules/` brings one back.
const INSTALLED_FOLDERS: [&str; 3] = ["node_modules", "site-packages", ".venv"];

/// The `include` and `exclude` settings. Patterns are written as in `.gitignore`.
#[derive(Clone, Default)]
pub struct Filter {
    /// None if it is empty, and then all is included.
    include: Option<Matcher>,
    exclude: Option<Matcher>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self> {
        Ok(Self {
            include: compile(include)?,
            exclude: compile(exclude)?,
        })
    }

    /// Whether either setting keeps a source file, named from the root, out.
    pub fn excludes(&self, path: &str) -> bool {
        self.excludes_file_or_folders(path) || !self.includes(path)
    }

    /// Whether `exclude` keeps out a file or any folder around it.
    pub(crate) fn excludes_file_or_folders(&self, path: &str) -> bool {
        folders_around(path).any(|folder| self.exclusion(folder, EntryKind::Folder).is_some())
            || self.exclusion(path, EntryKind::File).is_some()
    }

    /// Why `exclude` keeps an entry out, given that it lets the folders around it in.
    pub(crate) fn exclusion(&self, path: &str, kind: EntryKind) -> Option<String> {
        if let Some(exclude) = &self.exclude {
            match exclude.matched(path, kind.is_folder()) {
                Match::Ignore(glob) => return Some(format!("excluded by `{}`", glob.original())),
                Match::Whitelist(_) => return None,
                Match::None => {}
            }
        }
        if kind.is_folder() && INSTALLED_FOLDERS.contains(&paths::file_name(path)) {
            return Some("installed packages".to_owned());
        }
        None
    }

    /// Whether `include` lets a file in.
    pub(crate) fn includes(&self, path: &str) -> bool {
        let Some(include) = &self.include else {
            return true;
        };
        // The matcher is made for ignore rules, so it calls a match "ignore".
        let is_folder = false;
        let matched = include.matched_path_or_any_parents(path, is_folder);
        matched.is_ignore()
    }
}

fn compile(patterns: &[String]) -> Result<Option<Matcher>> {
    if patterns.is_empty() {
        return Ok(None);
    }

    match patterns::compile(patterns) {
        Ok(matcher) => Ok(Some(matcher)),
        Err(BadPattern { pattern, reason }) => Err(Error::Pattern { pattern, reason }),
    }
}
