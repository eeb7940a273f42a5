//! The id by which a project finds its memory again, also after its folder has moved.

use crate::{disk, ids};
use std::path::Path;

/// In git's common directory, which worktrees share and a clone does not copy.
const ID_FILE: &str = "foreword-project";
const ID_DIGITS: usize = 32;

/// The id of the project at `root`, which is made if there is none. Outside git, or where git's
/// folder is read-only, it is a hash of the path.
pub fn project_id(root: &Path, git_common_dir: Option<&Path>) -> String {
    let Some(folder) = git_common_dir else {
        return id_of_path(root);
    };
    stored_project_id(folder)
        .or_else(|| store_new_id(folder))
        .unwrap_or_else(|| id_of_path(folder))
}

/// The id, if the repository has been given one. This never writes.
pub fn stored_project_id(git_common_dir: &Path) -> Option<String> {
    let text = std::fs::read_to_string(git_common_dir.join(ID_FILE)).ok()?;
    let id = text.trim();
    let is_valid = id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_valid.then(|| id.to_owned())
}

fn id_of_path(path: &Path) -> String {
    ids::hex_hash(&path.to_string_lossy())
}

/// Several first hooks may race. All of them get the id of the one that locks first.
fn store_new_id(git_common_dir: &Path) -> Option<String> {
    let path = git_common_dir.join(ID_FILE);
    let _lock = disk::lock(&path.with_extension("guard")).ok()?;
    if stored_project_id(git_common_dir).is_none() {
        let line = format!(
            "{}{}\n",
            ids::to_hex(ids::random()),
            ids::to_hex(ids::random())
        );
        disk::replace(&path, line.as_bytes()).ok()?;
    }
    stored_project_id(git_common_dir)
}
