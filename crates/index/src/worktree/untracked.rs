//! Keeps files that foreword writes into a user's folder out of `git status`.

use super::git_dir::GitDir;
use super::root::WorkTree;
use crate::error::{Error, Result};
use foreword_base::files::{self, DRAFT_PREFIX};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Has git ignore the files `names` in `folder`, and their drafts, without changing a tracked file.
///
/// A folder below the root that has no `.gitignore` gets one. Otherwise the rules go into the
/// clone's own `info/exclude`.
pub fn keep_out_of_git(folder: &Path, names: &[&str]) -> Result<()> {
    let tree = WorkTree::at(folder)?;
    let Some(git) = GitDir::of(tree.root()) else {
        return Ok(());
    };
    let Some(mut prefix) = tree.relative(folder) else {
        return Ok(());
    };
    let is_root = prefix.is_empty();
    if !is_root {
        prefix.push('/');
    }
    let is_ignored = |name: &&str| tree.ignores(&format!("{prefix}{name}"));
    if names.iter().all(is_ignored) {
        return Ok(());
    }

    let drafts = format!("{DRAFT_PREFIX}*");
    let mut patterns = names.to_vec();
    patterns.push(&drafts);

    let gitignore = folder.join(".gitignore");
    if !is_root && gitignore.symlink_metadata().is_err() {
        patterns.push(".gitignore");
        let rules = rules_for("", &patterns);
        return files::replace(&gitignore, |file| file.write_all(rules.as_bytes()))
            .map_err(Error::io("write", &gitignore));
    }

    let rules = rules_for(&escape_wildcards(&prefix), &patterns);
    let exclude_file = git.exclude_file();
    append_once(&exclude_file, &rules).map_err(Error::io("write", &exclude_file))
}

/// Rules that match the patterns in one folder alone. `prefix` is empty or ends in a slash.
fn rules_for(prefix: &str, patterns: &[&str]) -> String {
    let mut rules = "# Written by foreword.\n".to_owned();
    for pattern in patterns {
        rules += &format!("/{prefix}{pattern}\n");
    }
    rules
}

fn escape_wildcards(path: &str) -> String {
    let mut escaped = String::with_capacity(path.len());
    for letter in path.chars() {
        if matches!(letter, '\\' | '*' | '?' | '[') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// Appends `rules` to a file that does not hold them yet, and creates the file if it is missing.
fn append_once(path: &Path, rules: &str) -> io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|text| text.contains(rules)) {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::options().create(true).append(true).open(path)?;
    write!(file, "\n{rules}")
}
