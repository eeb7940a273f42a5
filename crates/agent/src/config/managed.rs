//! How an adapter describes the files that `install` adds to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A file in which foreword keeps entries. All else in it is the user's.
pub struct ManagedFile {
    pub path: PathBuf,
    pub purpose: Purpose,
    /// Whether the file is made for its owner alone, if it has to be made.
    pub is_private: bool,
    pub entries: Box<dyn Entries>,
}

/// What foreword keeps in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Purpose {
    #[strum(to_string = "hooks")]
    Hooks,
    #[strum(to_string = "MCP server")]
    McpServer,
    #[strum(to_string = "skill")]
    Skill,
}

/// foreword's entries in a file of some format. Both methods leave alone an entry that the user has
/// made their own, and their error is the reason why the file cannot be edited.
pub trait Entries {
    /// The text with the entries added or renewed. `text` is `None` for a missing or blank file.
    fn add_to(&self, text: Option<&str>, empty: &mut EmptyContainers) -> Result<String, String>;

    /// The text without the entries, or `None` if the file held nothing else.
    fn remove_from(&self, text: &str, empty: &EmptyContainers) -> Result<Option<String>, String>;
}

/// The objects and arrays that were in a file, and empty, before anything was added: the JSON
/// pointer of each, with the white space inside it. Any other that a removal leaves empty was made
/// for foreword, and goes too.
pub type EmptyContainers = BTreeMap<String, String>;

/// Whose settings are meant.
#[derive(Clone, Debug)]
pub enum Location {
    User { home: PathBuf },
    Project { root: PathBuf },
}

/// Where a hook was set up. One that comes later in this list gives way to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum HookScope {
    User,
    Project,
    Plugin,
}

impl Location {
    /// The home folder, or the project's root.
    pub fn base(&self) -> &Path {
        match self {
            Self::User { home } => home,
            Self::Project { root } => root,
        }
    }

    pub fn project_root(&self) -> Option<&Path> {
        match self {
            Self::User { .. } => None,
            Self::Project { root } => Some(root),
        }
    }

    pub fn scope(&self) -> HookScope {
        match self {
            Self::User { .. } => HookScope::User,
            Self::Project { .. } => HookScope::Project,
        }
    }

    /// The folder to which an environment variable moves the user's settings. A project's stay.
    pub(crate) fn moved_by(&self, variable: &str) -> Option<PathBuf> {
        if self.scope() != HookScope::User {
            return None;
        }
        let folder = std::env::var_os(variable).filter(|folder| !folder.is_empty())?;
        std::path::absolute(folder).ok()
    }
}
