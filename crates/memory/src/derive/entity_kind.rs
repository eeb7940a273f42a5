//! The kinds of entity that an entry can have an edge to.

use serde::{Deserialize, Serialize};

/// The kind of an edge's target. Its name is part of stored keys, and its order that of a node's
/// stored edges.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntityKind {
    Session,
    Document,
    File,
    Symbol,
    Command,
    /// Named by its signature.
    Error,
    Tag,
    /// Named by its id.
    Note,
    /// A vocabulary's term, named by its preferred label.
    Term,
}

impl EntityKind {
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::File | Self::Symbol)
    }
}
