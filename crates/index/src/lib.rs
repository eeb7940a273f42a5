//! Turns a repository into a snapshot. This crate knows no agent and no memory.

pub mod resolve;
