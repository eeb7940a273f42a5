//! Uploaded snapshots, and the questions that are put to them.

mod ask;
pub(super) mod loaded;
mod snapshots;
mod uploaded;
