//! From one journal's entries to the nodes of the graph, and to what it observes for other
//! sessions. It is pure, so promoting twice changes nothing, and a reader can do the same for a
//! journal that is not promoted yet.
//!
//! The graph and the view store the result, so a change here needs a new version of both.

pub(crate) mod agent_call;
mod entity_kind;
pub(crate) mod fixes;
pub(crate) mod mentions;
mod node;
mod threads;

pub use entity_kind::EntityKind;
pub use mentions::mentions;

pub(crate) use fixes::{find_fixes, fix_as_one_line};
pub(crate) use node::{Contents, Edge, Node, Relation, edges_of};
pub(crate) use threads::{derive, derive_nodes, expire_temporary_notes, with_fixes};
