//! The commands for a team: running its server, and joining it.

pub mod connect;
mod flags;
pub mod keys;
pub mod push;
pub mod serve;
