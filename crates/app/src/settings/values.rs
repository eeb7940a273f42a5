//! The types of the settings whose values are more than a plain string, number or flag.

use serde::Deserialize;

/// One text or several. A variable holds several as a JSON array.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum List {
    One(String),
    /// Lists nest where a repository adds to the user's.
    Many(Vec<List>),
}

impl List {
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::One(text) if text.is_empty() => Vec::new(),
            Self::One(text) => serde_json::from_str(text).unwrap_or_else(|_| vec![text.clone()]),
            Self::Many(lists) => lists.iter().flat_map(Self::items).collect(),
        }
    }
}

/// Whether something happens by itself.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Switch {
    #[serde(alias = "always", alias = "on", alias = "true", alias = "1")]
    Auto,
    #[serde(alias = "false", alias = "0")]
    Off,
}

/// Where a project's memory is kept.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// On the team server if the project is connected, and else on this machine.
    Auto,
    Local,
    Remote,
}
