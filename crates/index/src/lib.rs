//! Turns a repository into a snapshot. This crate knows no agent and no memory.

mod cache;
mod disk;
mod error;
mod filter;
mod git;
mod listing;
mod packages;
mod pipeline;
mod source;
mod watch;
mod worktree;

pub use cache::{Cache, CacheEntry};
pub use error::Error;
pub use filter::Filter;
pub use git::{
    Fetch, GitDetails, Remote, Repository, Revision, SUBMODULE, prepare_tls, without_credentials,
};
pub use listing::Note;
pub use packages::read_manifests;
pub use pipeline::{
    Freshness, Index, Options, Progress, Step, Work, freshness, start_threads, update,
};
pub use source::Source;
pub use watch::{WatchState, Watcher};
pub use worktree::{Unusable, WorkTree, keep_out_of_git};

/// The repository's own settings, relative to its root.
pub const SETTINGS_FILE: &str = ".enola/foreword.toml";

type Result<T, E = Error> = std::result::Result<T, E>;
