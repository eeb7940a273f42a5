//! Fetches single commits of a repository elsewhere into the cache.
//!
//! The user's own git settings apply. Nothing prompts, and no login is stored or printed.

mod activity;
mod address;
mod connection;
mod failure;
mod fetch;
mod transfer;

pub use address::Remote;
pub use connection::prepare_tls;
pub use fetch::FetchOptions;
