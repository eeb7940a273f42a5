//! The keys of the lists that are not those of words. They are stored, so a change to them needs a
//! new [`VERSION`](super::segment::VERSION).

use crate::derive::EntityKind;
use crate::entry::Kind;
use foreword_base::hash::hash;

/// Lists the standing rules.
pub const PINNED: u64 = 1;
/// Lists all that is in a segment's table of anchors.
pub const ANCHORED: u64 = 2;
/// Lists a vocabulary's terms.
pub const VOCABULARY: u64 = 3;
/// Lists the episodes.
pub const EPISODES: u64 = 4;

/// Lists the episodes that have this term. They are ranked among themselves, so their lists are
/// apart from those of words.
pub fn episode_term_key(term: u64) -> u64 {
    term.rotate_left(1)
}

/// Lists the episode that sums up the turn with this id.
pub fn episode_of_turn_key(id: &str) -> u64 {
    hash(&format!("episode of {id}"))
}

/// In a table of anchors, lists the entries on a symbol of this name, qualified or not.
pub fn symbol_name_key(name: &str) -> u64 {
    hash(&format!("named {name}"))
}

/// In a table of anchors, lists the entries on one symbol, or on the whole file.
pub fn symbol_key(path: &str, qualified_name: &str) -> u64 {
    hash(&format!("symbol {path} {qualified_name}"))
}

/// Lists the entries that have an edge to this entity.
pub fn edge_key(target: EntityKind, name: &str) -> u64 {
    hash(&format!("{target} {name}"))
}

/// Lists the entries whose author has this term in their name. It is the term's complement, so that
/// a store can keep it in one table with the words.
pub fn author_key(term: u64) -> u64 {
    !term
}

/// Lists the entries that were captured in one worktree and branch.
pub fn place_key(place: &str) -> u64 {
    hash(&format!("place {place}"))
}

/// Lists the entries of one kind. Only an outside index has these lists; a segment has the kind in
/// each document.
pub fn kind_key(kind: Kind) -> u64 {
    hash(&format!("kind {kind}"))
}
