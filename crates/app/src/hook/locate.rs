//! Finds the work tree of a file that an agent names, if the hook may speak of that file.

use foreword_base::is_sensitive;
use foreword_index::WorkTree;
use std::path::Path;

/// The file's work tree, and its repository path there. The tree is the indexed one around the
/// file, or else its git repository. None for a file that is missing or sensitive.
pub fn locate(path: &Path) -> Option<(WorkTree, String)> {
    let (tree, name) = WorkTree::of_file(path).or_else(|| in_repository(path))?;
    let real = tree.root().join(&name);
    if is_sensitive(path) || is_sensitive(&real) || !real.is_file() {
        return None;
    }
    Some((tree, name))
}

fn in_repository(path: &Path) -> Option<(WorkTree, String)> {
    let tree = WorkTree::at(path).ok()?;
    tree.git_common_dir()?;
    let name = tree.relative(path)?;
    if name.starts_with(".git/") {
        return None;
    }
    Some((tree, name))
}
