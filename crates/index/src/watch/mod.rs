//! Tells when a work tree is worth another update.
//!
//! An event only wakes the caller, who then compares the whole disk with the snapshot. So a lost,
//! merged or misreported event costs time, never correctness.

mod events;
mod relevance;
mod state;
mod watcher;

pub use state::WatchState;
pub use watcher::Watcher;
