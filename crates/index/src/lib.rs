//! Turns a repository into a snapshot. This crate knows no agent and no memory.

mod disk;
mod error;
mod filter;
pub mod resolve;
mod worktree;

pub use error::Error;
pub use filter::Filter;
pub use worktree::{Unusable, WorkTree};

/// The repository's own settings, relative to its root.
pub const SETTINGS_FILE: &str = ".enola/foreword.toml";

type Result<T, E = Error> = std::result::Result<T, E>;
