//! The memory graph as nodes and edges for the page that draws it.

use crate::derive::{Edge, EntityKind, Node, Relation, derive_nodes};
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::ids;
use crate::store::Store;
use crate::text::one_line;
use crate::time::Time;
use foreword_graph::survey::{CodeLink, MemoryGraph, MemoryNode};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// The newest this many are drawn, with notes, fixes and episodes first.
const MAX_ENTRIES: usize = 3000;
const TEXT_BYTES: usize = 1200;
const ID_BYTES: usize = 80;

/// An entry that is drawn.
struct Drawn {
    node: Node,
    /// The id of the entry before it in its thread.
    previous_id: Option<String>,
}

/// The entries that hold at present, and the sessions, documents, tags, commands and fixed errors
/// that they share. Tool calls are left out, since their turn has their files and errors.
pub fn picture(stores: &[Store], project: &str) -> Result<MemoryGraph> {
    let entries = entries_to_draw(stores)?;
    let mut picture = MemoryGraph::default();
    // The positions in `picture.nodes`. An entry of any kind is an `EntityKind::Note` here.
    let mut positions = FxHashMap::<(EntityKind, &str), usize>::default();
    for Drawn { node, .. } in &entries {
        positions.insert((EntityKind::Note, &node.entry.id), picture.nodes.len());
        picture.nodes.push(entry_node(node, project));
    }

    for (position, Drawn { node, previous_id }) in entries.iter().enumerate() {
        if let Some(id) = previous_id
            && let Some(&previous) = positions.get(&(EntityKind::Note, id.as_str()))
        {
            picture.edges.push((previous, position));
        }
        for edge in &node.edges {
            let Some(label) = label_of_target(edge, &node.entry) else {
                continue;
            };
            let target = *positions
                .entry((edge.target, &edge.name))
                .or_insert_with(|| {
                    picture.nodes.push(MemoryNode {
                        kind: edge.target.to_string(),
                        // A command is too long for an address, and would stay in the history.
                        key: ids::hex_hash(&edge.name),
                        text: one_line(label, TEXT_BYTES),
                        about: node.entry.time.day(),
                        code: Vec::new(),
                    });
                    picture.nodes.len() - 1
                });
            picture.edges.push((target, position));
        }
    }
    Ok(picture)
}

fn entries_to_draw(stores: &[Store]) -> Result<Vec<Drawn>> {
    let now = Time::now();
    let mut entries = Vec::new();
    for store in stores {
        for file in store.journals()? {
            let nodes = derive_nodes(&file.name, store.entries(&file.name)?);
            let ids: Vec<_> = nodes.iter().map(|node| node.entry.id.clone()).collect();
            for node in nodes {
                if node.entry.kind != Kind::Tool && node.entry.valid_until() > now {
                    let previous_id = node.follows.map(|index| ids[index as usize].clone());
                    entries.push(Drawn { node, previous_id });
                }
            }
        }
    }

    entries.sort_by_key(|Drawn { node, .. }| {
        let is_lesson = matches!(node.entry.kind, Kind::Note | Kind::Fix | Kind::Episode);
        Reverse((is_lesson, node.entry.time))
    });
    entries.truncate(MAX_ENTRIES);
    Ok(entries)
}

fn entry_node(node: &Node, project: &str) -> MemoryNode {
    let entry = &node.entry;
    MemoryNode {
        kind: entry.kind.to_string(),
        key: entry.id.clone(),
        text: one_line(&entry.text, TEXT_BYTES),
        about: format!("{}, {}", entry.time.day(), one_line(&entry.id, ID_BYTES)),
        code: if entry.belongs_to(project) {
            code_of(node)
        } else {
            Vec::new()
        },
    }
}

/// The path and symbol of each anchor or, if it has none, the files that it has edges to.
fn code_of(node: &Node) -> Vec<CodeLink> {
    let anchors = &node.entry.anchors;
    if !anchors.is_empty() {
        return anchors
            .iter()
            .map(|anchor| CodeLink {
                path: anchor.path.clone(),
                symbol: Some(anchor.symbol.clone()).filter(|symbol| !symbol.is_empty()),
            })
            .collect();
    }
    let files = node
        .edges
        .iter()
        .filter(|edge| edge.target == EntityKind::File);
    files
        .map(|edge| CodeLink {
            path: edge.name.clone(),
            symbol: None,
        })
        .collect()
}

/// `None` if the target of the edge is not drawn as a node.
fn label_of_target<'a>(edge: &'a Edge, entry: &'a Entry) -> Option<&'a str> {
    match edge.target {
        EntityKind::Session | EntityKind::Document | EntityKind::Tag | EntityKind::Command => {
            Some(&edge.name)
        }
        // An error's name is only a hash.
        EntityKind::Error if edge.relation == Relation::Fixes => Some(&entry.call.as_ref()?.error),
        _ => None,
    }
}
