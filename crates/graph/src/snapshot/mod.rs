//! The snapshot: the whole graph as flat arrays in one immutable file, read in place.
//!
//! Opening costs the same for any size. A damaged snapshot may give wrong or empty answers, but
//! never a panic or an endless loop; [`Snapshot::verify`] finds such damage.

mod endpoint;
mod entry;
mod join;
mod layout;
mod read;
mod routers;
mod views;
mod write;

pub use endpoint::Endpoint;
pub use entry::SnapshotEntry;
pub use layout::LAYOUT_VERSION;
pub use read::{Snapshot, Unreadable};
pub use views::{Edge, File, Import, Symbol, Unresolved};
pub use write::write;
