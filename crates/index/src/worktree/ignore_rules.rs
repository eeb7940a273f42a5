//! Git's ignore rules: each `.gitignore` from the root down, and `.git/info/exclude`. A user's
//! global rules and those above the root are left out, so that everyone lists the same files.
//!
//! A folder's *prefix* is its name from the root with a closing slash, and empty for the root.

use super::git_dir::GitDir;
use crate::disk;
use crate::entry::{EntryKind, folders_around};
use foreword_base::paths;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::Path;
use std::sync::Arc;

/// The rules that hold in one folder. Cloning is cheap, since folders share the outer ones.
#[derive(Clone, Default)]
pub struct IgnoreRules {
    innermost: Option<Arc<RuleFile>>,
}

struct RuleFile {
    /// How much of a name to cut off to make it relative to the rules' folder.
    prefix_len: usize,
    patterns: Gitignore,
    /// What holds where none of the patterns matches.
    outer: IgnoreRules,
}

impl IgnoreRules {
    /// The rules at the root of a repository, which those of an outer one do not reach.
    pub fn of_repository(git: &GitDir, prefix: &str) -> Self {
        Self::default().with_file(&git.exclude_file(), prefix)
    }

    /// Adds the rules in the `.gitignore` of `folder`, if it has one.
    pub fn with_gitignore(self, folder: &Path, prefix: &str) -> Self {
        self.with_file(&folder.join(".gitignore"), prefix)
    }

    fn with_file(self, file: &Path, prefix: &str) -> Self {
        let Some(patterns) = read_patterns(file) else {
            return self;
        };
        let innermost = RuleFile {
            prefix_len: prefix.len(),
            patterns,
            outer: self,
        };
        Self {
            innermost: Some(Arc::new(innermost)),
        }
    }

    /// Whether an entry of the folder, named from the root, is ignored.
    pub fn ignores(&self, name: &str, kind: EntryKind) -> bool {
        let mut rules = self;
        while let Some(file) = &rules.innermost {
            let relative = &name[file.prefix_len..];
            match file.patterns.matched(relative, kind.is_folder()) {
                Match::Ignore(_) => return true,
                Match::Whitelist(_) => return false,
                Match::None => rules = &file.outer,
            }
        }
        false
    }
}

/// Whether the file `name`, or a folder around it, is ignored.
pub fn ignores(root: &Path, name: &str) -> bool {
    let folders = folders_around(name).map(|folder| (folder, EntryKind::Folder));
    let mut rules = IgnoreRules::default();
    for (entry, kind) in folders.chain([(name, EntryKind::File)]) {
        let (prefix, entry_name) = paths::split(entry);
        let folder = root.join(prefix);
        if let Some(git) = GitDir::of(&folder) {
            rules = IgnoreRules::of_repository(&git, prefix);
        }
        rules = rules.with_gitignore(&folder, prefix);
        if entry_name == ".git" || rules.ignores(entry, kind) {
            return true;
        }
    }
    false
}

/// None if the file cannot be read, or has no patterns.
fn read_patterns(file: &Path) -> Option<Gitignore> {
    let bytes = disk::read_regular(file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut builder = GitignoreBuilder::new(".");
    for line in text.trim_start_matches('\u{feff}').lines() {
        // Git also passes over a pattern that it cannot read.
        let _ = builder.add_line(None, &escape_braces(line));
    }
    builder.build().ok().filter(|patterns| !patterns.is_empty())
}

/// The matcher would read `{a,b}` as a choice, where git takes braces as they are.
fn escape_braces(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    let mut follows_backslash = false;
    for letter in pattern.chars() {
        if !follows_backslash && matches!(letter, '{' | '}') {
            escaped.push('\\');
        }
        escaped.push(letter);
        follows_backslash = !follows_backslash && letter == '\\';
    }
    escaped
}
