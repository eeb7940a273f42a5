//! Where memory lives: one folder for each dataset.

use crate::entry::{hex, random};
use crate::journal::{self, Content, Listed};
use crate::{Entry, Error, Result, disk};
use foreword_base::hash::hash;
use std::fs::File;
use std::path::{Path, PathBuf};

/// In git's common directory, which worktrees share and a clone does not copy.
const ID_FILE: &str = "foreword-project";
const MAX_NAME_BYTES: usize = 64;

/// All of one user's memory.
#[derive(Clone, Debug)]
pub struct Stores {
    folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dataset {
    /// A project's own, by the project's id.
    Project(String),
    /// Shared by the projects that choose this name.
    Named(String),
    Global,
    /// What one project records for a dataset on a team server. `key` stands for both and the server.
    Team {
        name: String,
        key: String,
    },
}

/// One dataset. Nothing is created until it is written.
#[derive(Clone, Debug)]
pub struct Store {
    pub dataset: Dataset,
    folder: PathBuf,
}

impl Stores {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where to write a page that shows a project's memory.
    pub fn page(&self, project: &str) -> PathBuf {
        self.folder.join("pages").join(format!("{project}.html"))
    }

    pub fn write_page(&self, project: &str, page: &str) -> Result<()> {
        disk::write(&self.page(project), page.as_bytes())
    }

    /// The pages would still show what has been forgotten.
    pub fn remove_pages(&self) -> Result<()> {
        disk::remove(&self.folder.join("pages"))
    }

    pub fn store(&self, dataset: Dataset) -> Store {
        let name = match &dataset {
            Dataset::Project(id) => format!("project-{id}"),
            Dataset::Named(name) => format!("named-{name}"),
            Dataset::Global => "global".to_owned(),
            Dataset::Team { name, key } => format!("team-{key}-{name}"),
        };
        Store {
            folder: self.folder.join(name),
            dataset,
        }
    }

    /// Those that exist, of all projects.
    pub fn all(&self) -> Result<Vec<Store>> {
        let mut names: Vec<_> = disk::list(&self.folder)?
            .iter()
            .map(|it| it.file_name())
            .collect();
        names.sort();
        let dataset = |name: &str| match name.split_once('-') {
            Some(("project", id)) => Some(Dataset::Project(id.to_owned())),
            Some(("named", name)) => Some(Dataset::Named(name.to_owned())),
            Some(("team", rest)) => (rest.split_once('-')).map(|(key, name)| Dataset::Team {
                name: name.into(),
                key: key.into(),
            }),
            _ => (name == "global").then_some(Dataset::Global),
        };
        Ok(names
            .iter()
            .filter_map(|name| Some(self.store(dataset(name.to_str()?)?)))
            .collect())
    }
}

impl Dataset {
    /// `project` or nothing is the project's own. Case is ignored, as some file systems do.
    pub fn named(name: &str, project: &str) -> Result<Self> {
        let is_allowed = |it: char| it.is_alphanumeric() || "-_.".contains(it);
        match name.to_lowercase() {
            name if name.is_empty() || name == "project" => Ok(Self::Project(project.to_owned())),
            name if name == "global" => Ok(Self::Global),
            name if name.len() <= MAX_NAME_BYTES
                && name.chars().all(is_allowed)
                && !name.ends_with('.') =>
            {
                Ok(Self::Named(name))
            }
            _ => Err(Error::Invalid(format!(
                "{name:?} cannot name a dataset; use up to {MAX_NAME_BYTES} letters, digits, `-`, \
                 `_` or inner dots"
            ))),
        }
    }

    /// `name` is one that the server accepts.
    pub fn team(name: &str, server: &str, project: &str) -> Self {
        Self::Team {
            name: name.to_owned(),
            key: hex(hash(&format!("{project} {server}"))),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Project(_) => "project",
            Self::Named(name) | Self::Team { name, .. } => name,
            Self::Global => "global",
        }
    }
}

/// The id of the project at `root`. Outside git, or where git's folder is read-only, it follows
/// from the path.
pub fn project_id(root: &Path, git_common_dir: Option<&Path>) -> String {
    let of_path = || hex(hash(&git_common_dir.unwrap_or(root).to_string_lossy()));
    let Some(folder) = git_common_dir else {
        return of_path();
    };
    stored_project_id(folder)
        .or_else(|| make_id(folder))
        .unwrap_or_else(of_path)
}

/// The id, if the repository has been given one. This never writes.
pub fn stored_project_id(git_common_dir: &Path) -> Option<String> {
    let id = std::fs::read_to_string(git_common_dir.join(ID_FILE)).ok()?;
    let id = id.trim();
    (id.len() == 32 && id.bytes().all(|it| it.is_ascii_hexdigit())).then(|| id.to_owned())
}

fn make_id(folder: &Path) -> Option<String> {
    // Several first hooks may race.
    let path = folder.join(ID_FILE);
    let _lock = disk::lock(&path.with_extension("guard")).ok()?;
    if stored_project_id(folder).is_none() {
        disk::replace(
            &path,
            format!("{}{}\n", hex(random()), hex(random())).as_bytes(),
        )
        .ok()?;
    }
    stored_project_id(folder)
}

impl Store {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn exists(&self) -> bool {
        self.journal_folder().exists()
    }

    /// Appends to the journal of the entry's session. It waits for no promotion.
    pub fn capture(&self, entry: &Entry) -> Result<()> {
        self.append(
            &journal::of_session(&entry.session),
            std::slice::from_ref(entry),
        )
        .map(drop)
    }

    pub fn has_session(&self, session: &str) -> bool {
        self.journal(&journal::of_session(session)).exists()
    }

    /// What one session has recorded, promoted or not.
    pub fn session(&self, session: &str) -> Result<Vec<Entry>> {
        Ok(self.read(&journal::of_session(session))?.entries)
    }

    /// The size of the journals.
    pub fn bytes(&self) -> Result<u64> {
        Ok(self.journals()?.iter().map(|it| it.length).sum())
    }

    /// How many lines of the journals cannot be read.
    pub fn damaged_lines(&self) -> Result<usize> {
        self.journals()?
            .iter()
            .map(|it| Ok(self.read(&it.name)?.damaged.len()))
            .sum()
    }

    pub(crate) fn append(&self, journal: &str, entries: &[Entry]) -> Result<File> {
        let _lock = self.lock_appending()?;
        journal::append(&self.journal(journal), entries)
    }

    /// Held for one append, or while one session's journal is rewritten.
    pub(crate) fn lock_appending(&self) -> Result<File> {
        disk::lock(&self.folder.join("append.lock"))
    }

    pub(crate) fn journals(&self) -> Result<Vec<Listed>> {
        journal::list(&self.journal_folder())
    }

    pub(crate) fn read(&self, journal: &str) -> Result<Content> {
        journal::read(&self.journal(journal))
    }

    pub(crate) fn journal(&self, name: &str) -> PathBuf {
        self.journal_folder()
            .join(format!("{name}.{}", journal::EXTENSION))
    }

    pub(crate) fn journal_folder(&self) -> PathBuf {
        self.folder.join("journals")
    }

    pub(crate) fn view_folder(&self) -> PathBuf {
        self.folder.join("view")
    }

    pub(crate) fn graph_folder(&self) -> PathBuf {
        self.folder.join("graph")
    }
}
