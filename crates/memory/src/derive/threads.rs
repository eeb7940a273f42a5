//! Strings a journal's entries into threads: the turns of a session, or the passages of a document.
//! Recall ranks an entry with the help of its neighbours in its thread.

use super::agent_call::AgentCall;
use super::fixes::{Findings, find_fixes};
use super::node::{Contents, Edge, MAX_MENTIONS, Node, Relation};
use crate::entry::{Call, Entry, Kind};
use crate::episode::{Detail, Episode};
use crate::journal;
use crate::rules::{Observations, observe};
use rustc_hash::FxHashMap;

/// A turn takes edges from its tool calls until it has this many.
const MAX_TURN_EDGES: usize = 4 * MAX_MENTIONS;

/// The nodes of a journal: its entries without the markers, and then the fixes and episodes that
/// they show. Repeats of a tool call are merged into the first.
pub fn derive_nodes(journal: &str, entries: Vec<Entry>) -> Vec<Node> {
    derive(journal, entries).0
}

/// The [nodes](derive_nodes) of a journal, and what it shows that bears on other sessions.
pub fn derive(journal: &str, mut entries: Vec<Entry>) -> (Vec<Node>, Observations) {
    expire_temporary_notes(&mut entries);
    let actions: Vec<_> = entries.iter().filter_map(AgentCall::of).collect();
    let findings = Findings::of(&actions);
    let observations = observe(journal, &entries, &actions, &findings);
    let episodes: Vec<_> = Episode::split(&entries, &actions)
        .iter()
        .filter(|episode| episode.is_worth_a_summary())
        .map(episode_node)
        .filter(|node| !node.entry.text.is_empty())
        .collect();

    let fixes = findings.unstored_fixes(&entries);
    for (index, time) in findings.disproved(&entries) {
        entries[index].superseded = Some(time);
    }
    entries.extend(fixes);
    let mut nodes = threaded(journal, entries);
    nodes.extend(episodes);
    (nodes, observations)
}

fn episode_node(episode: &Episode) -> Node {
    let summary = episode.summary(Detail::Usual);
    let contents = Contents {
        text: episode.searched_text(&summary),
        turns: episode.speech().map(|turn| turn.id.clone()).collect(),
    };
    Node {
        contents: Some(contents),
        ..Node::new(summary)
    }
}

fn threaded(journal: &str, entries: Vec<Entry>) -> Vec<Node> {
    let mut nodes = Vec::<Node>::with_capacity(entries.len());
    let mut last_in_thread = FxHashMap::<String, u32>::default();
    let mut first_of_call = FxHashMap::<u64, u32>::default();
    for entry in entries {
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
            && node.entry.kind == Kind::Tool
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
pub fn with_fixes(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.extend(find_fixes(&entries));
    entries.retain(|entry| !entry.kind.is_marker());
    entries
}
