//! Uploaded snapshots, and the questions that are put to them.

mod ask;
mod loaded;
mod snapshots;
mod uploaded;

pub use loaded::Loaded;
