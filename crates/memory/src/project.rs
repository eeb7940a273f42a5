//! The id by which a project finds its memory again, also after its folder has moved, or has
//! become a git repository.

use crate::dataset::Dataset;
use crate::store::Stores;
use crate::{disk, ids};
use std::path::{Path, PathBuf};

/// In git's common directory, which worktrees share and a clone does not copy.
const ID_FILE: &str = "foreword-project";
/// Those of an id that was made for a folder, and of one that was made for a repository.
const ID_DIGITS: [usize; 2] = [16, 32];
/// Holds an empty file for each folder's id that a repository has taken over.
const TAKEN_FOLDER: &str = "taken";

impl Stores {
    /// The id of the project at `root`. A repository that has none is given one, unless git's
    /// folder is read-only.
    pub fn project_id(&self, root: &Path, git_common_dir: Option<&Path>) -> String {
        let Some(git) = git_common_dir else {
            return self.folder_id(root);
        };
        stored_project_id(git)
            .or_else(|| self.give_id(root, git))
            .unwrap_or_else(|| hash_of(git))
    }

    /// Like [`Self::project_id`], but it never writes. So a project without memory may get another
    /// id later.
    pub fn known_project_id(&self, root: &Path, git_common_dir: Option<&Path>) -> String {
        let Some(git) = git_common_dir else {
            return self.folder_id(root);
        };
        stored_project_id(git)
            .or_else(|| self.used_folder_id(root))
            .unwrap_or_else(|| hash_of(git))
    }

    /// The id that a folder has outside git, if memory is kept under it.
    pub fn used_folder_id(&self, folder: &Path) -> Option<String> {
        let id = self.folder_id(folder);
        self.has_project(&id).then_some(id)
    }

    /// Whether the project has stored anything, has had a session, or is connected to a team.
    pub fn has_project(&self, id: &str) -> bool {
        self.sessions(id).exist()
            || self.store(Dataset::Project(id.to_owned())).exists()
            || self.connection_path(id).exists()
    }

    /// The file that says which team server the project ships to.
    pub fn connection_path(&self, id: &str) -> PathBuf {
        self.folder().join("connections").join(id)
    }

    /// The file that says which of the notes in the project's repository the user trusts.
    pub fn trust_path(&self, id: &str) -> PathBuf {
        self.folder().join("trusted").join(id)
    }

    /// A hash of the path. A repository that took it over may have moved away with it, so the next
    /// folder at that path gets another.
    fn folder_id(&self, folder: &Path) -> String {
        let mut id = hash_of(folder);
        while self.taken_path(&id).exists() {
            id = ids::hex_hash(&id);
        }
        id
    }

    /// A folder that has memory keeps its id. Several first hooks may race, and all of them get the
    /// id of the one that locks first.
    fn give_id(&self, root: &Path, git: &Path) -> Option<String> {
        let path = git.join(ID_FILE);
        let _lock = disk::lock(&path.with_extension("guard")).ok()?;
        if let Some(id) = stored_project_id(git) {
            return Some(id);
        }

        let inherited = self.used_folder_id(root);
        let id = inherited.clone().unwrap_or_else(random_id);
        disk::replace(&path, format!("{id}\n").as_bytes()).ok()?;
        if inherited.is_some() {
            // The project has its id either way.
            let _ = disk::write(&self.taken_path(&id), b"");
        }
        Some(id)
    }

    fn taken_path(&self, id: &str) -> PathBuf {
        self.folder().join(TAKEN_FOLDER).join(id)
    }
}

/// The id, if the repository has been given one. This never writes.
pub fn stored_project_id(git_common_dir: &Path) -> Option<String> {
    let text = std::fs::read_to_string(git_common_dir.join(ID_FILE)).ok()?;
    let id = text.trim();
    let is_valid = ID_DIGITS.contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_valid.then(|| id.to_owned())
}

fn hash_of(path: &Path) -> String {
    ids::hex_hash(&path.to_string_lossy())
}

fn random_id() -> String {
    ids::to_hex(ids::random()) + &ids::to_hex(ids::random())
}
