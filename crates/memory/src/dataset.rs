//! Datasets: the separate memories that one user has, and the folder name of each.

use crate::error::{Error, Result};
use crate::ids;

const MAX_NAME_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dataset {
    /// A project's own, by the project's id.
    Project(String),
    /// Shared by the projects that choose this name.
    Named(String),
    /// Shared by all of the user's projects.
    Global,
    /// What one project records for a dataset on a team server.
    Team {
        name: String,
        /// A hash of the project's id and the server's address.
        key: String,
    },
}

impl Dataset {
    /// The dataset that the user means by `name`, where `project` or nothing is the project's own.
    /// Case is ignored, as some file systems do.
    pub fn named(name: &str, project: &str) -> Result<Self> {
        let lower = name.to_lowercase();
        match lower.as_str() {
            "" | "project" => Ok(Self::Project(project.to_owned())),
            "global" => Ok(Self::Global),
            other if is_valid_name(other) => Ok(Self::Named(lower)),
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
            key: ids::hex_hash(&format!("{project} {server}")),
        }
    }

    /// What the user calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Project(_) => "project",
            Self::Named(name) | Self::Team { name, .. } => name,
            Self::Global => "global",
        }
    }

    pub(crate) fn folder_name(&self) -> String {
        match self {
            Self::Project(id) => format!("project-{id}"),
            Self::Named(name) => format!("named-{name}"),
            Self::Global => "global".to_owned(),
            Self::Team { name, key } => format!("team-{key}-{name}"),
        }
    }

    /// The inverse of [`Self::folder_name`]. `None` for any other folder.
    pub(crate) fn from_folder_name(folder: &str) -> Option<Self> {
        if folder == "global" {
            return Some(Self::Global);
        }
        match folder.split_once('-')? {
            ("project", id) => Some(Self::Project(id.to_owned())),
            ("named", name) => Some(Self::Named(name.to_owned())),
            ("team", rest) => {
                let (key, name) = rest.split_once('-')?;
                Some(Self::Team {
                    name: name.to_owned(),
                    key: key.to_owned(),
                })
            }
            _ => None,
        }
    }
}

/// The name becomes part of a folder's, and Windows drops a dot at the end of that.
fn is_valid_name(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    name.len() <= MAX_NAME_BYTES && name.chars().all(is_allowed) && !name.ends_with('.')
}
