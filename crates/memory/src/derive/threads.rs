//! Strings a journal's entries into threads: the turns of a session, or the passages of a document.
//! Recall ranks an entry with the help of its neighbours in its thread.

use super::fixes::find_fixes;
use super::node::{Edge, MAX_MENTIONS, Node, Relation};
use crate::entry::{Call, Entry, Kind};
use crate::journal;
use rustc_hash::{FxHashMap, FxHashSet};

/// A turn takes edges from its tool calls until it has this many.
const MAX_TURN_EDGES: usize = 4 * MAX_MENTIONS;

/// The nodes of a journal: its entries without the markers, and then the fixes that they show.
/// Repeats of a tool call are merged into the first.
pub fn derive_nodes(journal: &str, mut entries: Vec<Entry>) -> Vec<Node> {
    expire_temporary_notes(&mut entries);
    let fixes = find_fixes(&entries);

    let mut nodes = Vec::<Node>::with_capacity(entries.len());
    let mut last_in_thread = FxHashMap::<String, u32>::default();
    let mut first_of_call = FxHashMap::<u64, u32>::default();
    for entry in entries.into_iter().chain(fixes) {
        if entry.kind.is_marker() {
            continue;
        }
        let index = nodes.len() as u32;

        // A team server gets no `call`, and must find each entry by its id, so it merges none.
        if entry.kind == Kind::Tool && entry.call.is_some() && !journal::is_import(journal) {
            let first = *first_of_call.entry(entry.fingerprint()).or_insert(index);
            if first != index {
                nodes[first as usize].count += 1;
                continue;
            }
        }

        let follows = match thread_of(&entry, journal) {
            None => None,
            // A tool call hangs on its turn, and nothing follows it.
            Some(thread) if entry.kind == Kind::Tool => last_in_thread.get(thread).copied(),
            Some(thread) => last_in_thread.insert(thread.to_owned(), index),
        };
        let node = Node {
            follows,
            ..Node::new(entry)
        };
        if let Some(call) = &node.entry.call
            && let Some(turn) = follows
        {
            add_edges_to_turn(&mut nodes[turn as usize], call, &node.edges);
        }
        nodes.push(node);
    }
    nodes
}

/// The name of the document or session in whose order the entry stands.
fn thread_of<'a>(entry: &'a Entry, journal: &str) -> Option<&'a str> {
    let name = match entry.kind {
        Kind::Passage if entry.superseded.is_none() => &entry.source,
        Kind::Prompt | Kind::Answer | Kind::Tool => &entry.session,
        Kind::Note if journal::is_import(journal) => &entry.session,
        _ => return None,
    };
    if name.is_empty() { None } else { Some(name) }
}

/// A turn involves the code that its calls edited, and the errors that they met.
fn add_edges_to_turn(turn: &mut Node, call: &Call, call_edges: &[Edge]) {
    for edge in call_edges {
        let is_edit = edge.relation == Relation::Touched && call.changed;
        let is_wanted = is_edit || edge.relation == Relation::Failed;
        if is_wanted && turn.edges.len() < MAX_TURN_EDGES && !turn.edges.contains(edge) {
            turn.edges.push(edge.clone());
        }
    }
}

/// Makes each temporary note expire, at the latest, where its session next ended.
pub fn expire_temporary_notes(entries: &mut [Entry]) {
    let mut next_end = FxHashMap::default();
    for entry in entries.iter_mut().rev() {
        if entry.kind == Kind::End {
            next_end.insert(entry.session.clone(), entry.time);
        } else if entry.temporary
            && let Some(&end) = next_end.get(&entry.session)
        {
            entry.expires = Some(entry.expires.map_or(end, |expires| expires.min(end)));
        }
    }
}

/// A journal's entries without the markers, and with the fixes that follow from them.
pub fn with_fixes(journal: &str, mut entries: Vec<Entry>) -> Vec<Entry> {
    let is_failed_call = |entry: &Entry| {
        entry.kind == Kind::Tool && entry.call.as_ref().is_some_and(|call| call.failed)
    };
    if entries.iter().any(is_failed_call) {
        let stored: FxHashSet<_> = entries.iter().map(|entry| entry.id.clone()).collect();
        for node in derive_nodes(journal, entries.clone()) {
            if !stored.contains(&node.entry.id) {
                entries.push(node.entry);
            }
        }
    }
    entries.retain(|entry| !entry.kind.is_marker());
    entries
}
