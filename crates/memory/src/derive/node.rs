//! A node of the memory graph, and the edges that one entry gives by itself.

use super::entity_kind::EntityKind;
use super::mentions::mentions;
use crate::entry::{Entry, Kind};
use crate::{failure, ids};
use serde::{Deserialize, Serialize, Serializer};

/// Only the first mentions of an entry give edges, since a text with more is a listing.
pub const MAX_MENTIONS: usize = 12;

/// An entry with the edges that start at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub entry: Entry,
    /// The index, among its journal's nodes, of the turn or passage before it.
    pub follows: Option<u32>,
    #[serde(rename = "links")]
    pub edges: Vec<Edge>,
    /// How many entries were merged into it.
    pub count: u32,
    /// Only an episode has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contents: Option<Contents>,
}

/// What an episode stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    /// The words by which it is found.
    pub text: String,
    /// The ids of its prompts and answers.
    pub turns: Vec<String>,
}

/// An edge to the entity of the kind `target` that has this `name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Edge {
    pub relation: Relation,
    pub target: EntityKind,
    pub name: String,
}

/// An edge is stored as an array of its fields, which the derived `Deserialize` reads too.
impl Serialize for Edge {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.relation, self.target, &self.name).serialize(serializer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    PartOf,
    /// The entry is anchored on the target.
    Touched,
    /// The entry's text names the target.
    Mentions,
    Ran,
    Failed,
    Fixes,
    Supersedes,
    Tagged,
    Narrower,
}

impl Node {
    /// A node that follows no other.
    pub fn new(entry: Entry) -> Self {
        Self {
            edges: edges_of(&entry),
            entry,
            follows: None,
            count: 1,
            contents: None,
        }
    }
}

/// Sorted, and without repeats.
pub fn edges_of(entry: &Entry) -> Vec<Edge> {
    let mut edges = Vec::new();
    let mut add = |relation, target, name: &str| {
        if !name.is_empty() {
            edges.push(Edge {
                relation,
                target,
                name: name.to_owned(),
            });
        }
    };

    add(Relation::PartOf, EntityKind::Session, &entry.session);
    add(Relation::PartOf, EntityKind::Document, &entry.source);
    add(Relation::Supersedes, EntityKind::Note, &entry.replaces);
    for tag in &entry.tags {
        add(Relation::Tagged, EntityKind::Tag, tag);
    }
    if let Some(concept) = &entry.concept {
        for label in &concept.narrower {
            add(Relation::Narrower, EntityKind::Term, label);
        }
    }
    for anchor in &entry.anchors {
        add(Relation::Touched, EntityKind::File, &anchor.path);
        add(Relation::Touched, EntityKind::Symbol, &anchor.symbol);
    }

    if let Some(call) = &entry.call {
        add(Relation::Ran, EntityKind::Command, &call.command);
        if call.failed && !call.command.is_empty() {
            let relation = if entry.kind == Kind::Fix {
                Relation::Fixes
            } else {
                Relation::Failed
            };
            let signature = failure::signature(&call.error, &call.command);
            add(relation, EntityKind::Error, &ids::to_hex(signature));
        }
    }

    // Of a tool call, only the edit counts, and not the output.
    let text = match &entry.call {
        Some(call) if entry.kind == Kind::Tool => &call.edit,
        _ => &entry.text,
    };
    for (target, name) in mentions(text).take(MAX_MENTIONS) {
        add(Relation::Mentions, target, name);
    }

    edges.sort();
    edges.dedup();
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_keeps_its_stored_form() {
        let entry = Entry {
            session: "s1".into(),
            ..Entry::default()
        };
        let node = Node::new(entry);
        let json = serde_json::to_string(&node).unwrap();
        let end = r#""follows":null,"links":[["part_of","session","s1"]],"count":1}"#;
        assert!(json.ends_with(end), "{json}");
        assert_eq!(serde_json::from_str::<Node>(&json).unwrap(), node);
    }
}
