//! Git's ignore rules: each `.gitignore` from the root down, and `.git/info/exclude`. A user's
//! global rules and those above the root are left out, so that everyone lists the same files.

use super::git_dir::GitDir;
use crate::disk;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::Path;
use std::sync::Arc;

/// The rules that hold in one folder, innermost first.
#[derive(Clone, Default)]
pub struct Rules(Option<Arc<Layer>>);

struct Layer {
    /// How much of a name to cut off to make it relative to the rules' folder.
    prefix_len: usize,
    patterns: Gitignore,
    outer: Rules,
}

impl Rules {
    /// The rules at the root of a repository, which those of an outer one do not reach.
    pub fn of_repository(git: &GitDir, prefix: &str) -> Self {
        Self::default().with_file(&git.exclude_file(), prefix)
    }

    /// Adds the rules in `file` for the folder `prefix`, which is empty or ends in a slash.
    pub fn with_file(self, file: &Path, prefix: &str) -> Self {
        let Ok(bytes) = disk::read_regular(file) else {
            return self;
        };
        let mut builder = GitignoreBuilder::new(".");
        for line in String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .lines()
        {
            // Git also passes over a pattern that it cannot read.
            let _ = builder.add_line(None, &without_alternatives(line));
        }
        match builder.build() {
            Ok(patterns) if !patterns.is_empty() => Self(Some(Arc::new(Layer {
                prefix_len: prefix.len(),
                patterns,
                outer: self,
            }))),
            _ => self,
        }
    }

    /// Whether an entry of the folder is ignored.
    pub fn ignore(&self, name: &str, is_folder: bool) -> bool {
        std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref())
            .map(|layer| layer.patterns.matched(&name[layer.prefix_len..], is_folder))
            .find(|found| !found.is_none())
            .is_some_and(|found| found.is_ignore())
    }
}

/// Whether the file `name`, or a folder around it, is ignored.
pub fn ignores(root: &Path, name: &str) -> bool {
    let (mut rules, mut start) = (Rules::default(), 0);
    for end in name
        .match_indices('/')
        .map(|(end, _)| end)
        .chain([name.len()])
    {
        let prefix = &name[..start];
        let folder = root.join(prefix);
        if let Some(git) = GitDir::of(&folder) {
            rules = Rules::of_repository(&git, prefix);
        }
        rules = rules.with_file(&folder.join(".gitignore"), prefix);
        if &name[start..end] == ".git" || rules.ignore(&name[..end], end < name.len()) {
            return true;
        }
        start = end + 1;
    }
    false
}

/// The matcher would read `{a,b}` as a choice, where git takes braces as they are.
fn without_alternatives(pattern: &str) -> String {
    let (mut escaped, mut is_escaped) = (String::with_capacity(pattern.len()), false);
    for letter in pattern.chars() {
        escaped.extend((!is_escaped && "{}".contains(letter)).then_some('\\'));
        escaped.push(letter);
        is_escaped = !is_escaped && letter == '\\';
    }
    escaped
}
