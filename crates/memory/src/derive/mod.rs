//! From one journal's entries to nodes of the graph. It is pure, so promoting twice changes nothing.

use super::fixes;
use crate::entry::hex;
use crate::{Entry, Kind, failure, journal};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// More mentions in one entry are a listing, and link nothing.
const MAX_MENTIONS: usize = 12;

/// An entry with the edges that start at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub entry: Entry,
    /// The place in its journal's nodes of the one that it follows.
    pub follows: Option<u32>,
    pub links: Vec<Link>,
    /// How many entries were merged into it.
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link(pub Relation, pub Thing, pub String);

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Relation {
    PartOf,
    Touched,
    Mentions,
    Ran,
    Failed,
    Fixes,
    Supersedes,
    Tagged,
    Narrower,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Thing {
    Session,
    Document,
    File,
    Symbol,
    Command,
    Error,
    Tag,
    Note,
    Term,
}

impl Node {
    pub fn of(entry: Entry, follows: Option<u32>) -> Self {
        Self {
            links: links(&entry),
            entry,
            follows,
            count: 1,
        }
    }
}

/// Makes each note that was for one session expire where that session ended.
pub fn end_temporary(entries: &mut [Entry]) {
    let mut ends = FxHashMap::default();
    for entry in entries.iter_mut().rev() {
        if entry.kind == Kind::End {
            ends.insert(entry.session.clone(), entry.time);
        } else if entry.temporary {
            entry.expires = ends
                .get(&entry.session)
                .copied()
                .into_iter()
                .chain(entry.expires)
                .min();
        }
    }
}

pub fn derive(journal: &str, mut entries: Vec<Entry>) -> Vec<Node> {
    end_temporary(&mut entries);
    let fixes = fixes::find(&entries);
    let mut nodes = Vec::<Node>::with_capacity(entries.len());
    let (mut last, mut calls) = (FxHashMap::<String, u32>::default(), FxHashMap::default());
    for entry in entries
        .into_iter()
        .chain(fixes)
        .filter(|entry| !entry.kind.is_marker())
    {
        let place = nodes.len() as u32;
        // A team server gets no `call`, and must find each entry by its id.
        if entry.kind == Kind::Tool && entry.call.is_some() && !journal::is_import(journal) {
            let first = *calls.entry(entry.fingerprint()).or_insert(place);
            if let Some(first) = nodes.get_mut(first as usize) {
                first.count += 1;
                continue;
            }
        }
        let thread = match entry.kind {
            Kind::Passage if entry.superseded.is_none() => &entry.source,
            Kind::Prompt | Kind::Answer | Kind::Tool => &entry.session,
            Kind::Note if journal::is_import(journal) => &entry.session,
            _ => "",
        };
        let follows = match (thread, entry.kind) {
            ("", _) => None,
            (_, Kind::Tool) => last.get(thread).copied(),
            _ => last.insert(thread.to_owned(), place),
        };
        let links = links(&entry);
        // A turn involves what its calls edited, and the errors that they met.
        if let (Some(call), Some(prompt)) = (&entry.call, follows) {
            let of_turn = links.iter().filter(|Link(relation, ..)| match relation {
                Relation::Touched => call.changed,
                other => *other == Relation::Failed,
            });
            let known = &mut nodes[prompt as usize].links;
            for link in of_turn {
                if known.len() < 4 * MAX_MENTIONS && !known.contains(link) {
                    known.push(link.clone());
                }
            }
        }
        nodes.push(Node {
            entry,
            follows,
            links,
            count: 1,
        });
    }
    nodes
}

/// A journal's memories, with the fixes that follow from them.
pub fn with_fixes(journal: &str, mut entries: Vec<Entry>) -> Vec<Entry> {
    if entries
        .iter()
        .any(|it| it.kind == Kind::Tool && it.call.as_ref().is_some_and(|it| it.failed))
    {
        let stored: FxHashSet<_> = entries.iter().map(|it| it.id.clone()).collect();
        let derived = derive(journal, entries.clone())
            .into_iter()
            .map(|node| node.entry);
        entries.extend(derived.filter(|it| !stored.contains(&it.id)));
    }
    entries.retain(|entry| !entry.kind.is_marker());
    entries
}

fn links(entry: &Entry) -> Vec<Link> {
    let mut links = Vec::new();
    let mut add = |relation, thing, name: &str| {
        links.extend((!name.is_empty()).then(|| Link(relation, thing, name.to_owned())));
    };
    add(Relation::PartOf, Thing::Session, &entry.session);
    add(Relation::PartOf, Thing::Document, &entry.source);
    add(Relation::Supersedes, Thing::Note, &entry.replaces);
    entry
        .tags
        .iter()
        .for_each(|tag| add(Relation::Tagged, Thing::Tag, tag));
    for label in entry.concept.iter().flat_map(|it| &it.narrower) {
        add(Relation::Narrower, Thing::Term, label);
    }
    for anchor in &entry.anchors {
        add(Relation::Touched, Thing::File, &anchor.path);
        add(Relation::Touched, Thing::Symbol, &anchor.symbol);
    }
    if let Some(call) = &entry.call {
        add(Relation::Ran, Thing::Command, &call.command);
        if call.failed && !call.command.is_empty() {
            let relation = if entry.kind == Kind::Fix {
                Relation::Fixes
            } else {
                Relation::Failed
            };
            add(
                relation,
                Thing::Error,
                &hex(failure::signature(&call.error, &call.command)),
            );
        }
    }
    let said = entry.call.as_ref().filter(|_| entry.kind == Kind::Tool);
    for (thing, name) in mentions(said.map_or(&entry.text, |call| &call.edit)).take(MAX_MENTIONS) {
        add(Relation::Mentions, thing, name);
    }
    links.sort();
    links.dedup();
    links
}

/// The words that are written as only paths and identifiers are.
pub fn mentions(text: &str) -> impl Iterator<Item = (Thing, &str)> {
    const EXTENSIONS: &str = "astro c cc cjs cpp cs ex exs go h hpp html java js json jsx kt lua md \
        mjs mts php py pyi rb rs sh sql svelte swift toml ts tsx vue yaml yml";
    let is_inside = |it: char| it.is_ascii_alphanumeric() || "_./-:`(".contains(it);
    text.split(move |it| !is_inside(it)).filter_map(|raw| {
        let (word, is_called) = raw
            .split_once('(')
            .filter(|it| !it.0.is_empty())
            .map_or((raw, false), |it| (it.0, true));
        let word = word
            .trim_start_matches(['`', '('])
            .trim_start_matches("./")
            .trim_end_matches(['`', '.', ':']);
        let path = word.split(':').next()?;
        if path.rsplit_once('.').is_some_and(|(stem, end)| {
            !stem.is_empty() && EXTENSIONS.split(' ').any(|it| it == end)
        }) {
            return Some((Thing::File, path));
        }
        let bytes = word.as_bytes();
        let has_hump = bytes
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        let is_member =
            word.contains("::") || word.contains('.') && word.split('.').all(|it| it.len() > 2);
        let is_name =
            word.len() > 2 && !bytes[0].is_ascii_digit() && !word.contains(['/', '-', '`']);
        let is_code =
            has_hump || is_member || is_called || word.contains('_') || raw.starts_with('`');
        (is_name && is_code).then_some((Thing::Symbol, word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_told_from_prose() {
        let text = "See (shop/cart.py:12), e.g. Cart.total, `load`, save() or max_size. It's 3.14.";
        let names: Vec<_> = mentions(text).map(|(_, name)| name).collect();
        assert_eq!(
            names,
            ["shop/cart.py", "Cart.total", "load", "save", "max_size"]
        );
    }
}
