//! The memory graph, laid out for drawing.

use crate::promote::{Link, Relation, Thing, derive};
use crate::text::one_line;
use crate::{Kind, Result, Store, Time};
use foreword_graph::survey::{Memories, Memory};
use rustc_hash::FxHashMap;

/// The newest this many are drawn, with notes and fixes first.
const MAX_ENTRIES: usize = 3000;
const TEXT_BYTES: usize = 1200;

/// What holds now, without the tool calls, whose files and errors their turn has.
pub fn picture(stores: &[Store], project: &str) -> Result<Memories> {
    let (mut nodes, now) = (Vec::new(), Time::now());
    for store in stores {
        for journal in store.journals()? {
            let all = derive(&journal.name, store.read(&journal.name)?.entries);
            let before: Vec<_> = all
                .iter()
                .map(|it| it.follows.map(|at| all[at as usize].entry.id.clone()))
                .collect();
            nodes.extend(
                all.into_iter()
                    .zip(before)
                    .filter(|(it, _)| it.entry.kind != Kind::Tool && it.entry.until() > now),
            );
        }
    }
    nodes.sort_by_key(|(it, _)| {
        (
            !matches!(it.entry.kind, Kind::Note | Kind::Fix),
            std::cmp::Reverse(it.entry.time),
        )
    });
    nodes.truncate(MAX_ENTRIES);
    let (mut picture, mut places) = (Memories::default(), FxHashMap::default());
    for (node, _) in &nodes {
        let entry = &node.entry;
        places.insert((Thing::Note, entry.id.clone()), picture.nodes.len());
        let is_ours = entry.project.is_empty() || entry.project == project;
        let touched = node
            .links
            .iter()
            .filter(|it| it.1 == Thing::File && entry.anchors.is_empty())
            .map(|it| (it.2.clone(), String::new()));
        let code = entry
            .anchors
            .iter()
            .map(|it| (it.path.clone(), it.symbol.clone()))
            .chain(touched);
        picture.nodes.push(Memory {
            kind: entry.kind.to_string(),
            text: one_line(&entry.text, TEXT_BYTES),
            about: format!("{}, {}", entry.time.day(), one_line(&entry.id, 80)),
            code: code.filter(|_| is_ours).collect(),
        });
    }
    for (place, (node, before)) in nodes.iter().enumerate() {
        let before = before.clone().and_then(|id| places.get(&(Thing::Note, id)));
        picture.edges.extend(before.map(|&before| (before, place)));
        for Link(relation, thing, name) in &node.links {
            let text = match (thing, &node.entry.call) {
                (Thing::Session | Thing::Document | Thing::Tag | Thing::Command, _) => name,
                (Thing::Error, Some(call)) if *relation == Relation::Fixes => &call.error,
                _ => continue,
            };
            let other = *places.entry((*thing, name.clone())).or_insert_with(|| {
                let (kind, text, about) = (
                    thing.to_string(),
                    one_line(text, TEXT_BYTES),
                    node.entry.time.day(),
                );
                picture.nodes.push(Memory {
                    kind,
                    text,
                    about,
                    code: Vec::new(),
                });
                picture.nodes.len() - 1
            });
            picture.edges.push((other, place));
        }
    }
    Ok(picture)
}
