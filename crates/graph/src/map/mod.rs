//! The line map: what a file holds, on which lines, and how the rest of the repository uses it.
//!
//! An [`Outline`] is filled from the snapshot or from a fresh parse. Its items are ranked (`rank`),
//! and then laid out within a budget (`layout`) with their callers and callees (`neighbours`).
//!
//! A map holds names and routes only: never comments, other strings or default values.

mod changes;
mod item;
mod labels;
mod layout;
mod limits;
mod lines;
mod neighbours;
mod outline;
mod rank;
mod render;
mod routes;

pub use limits::BUDGETS;
pub use outline::Outline;
pub use render::MapOptions;
