//! The hook format of Claude Code, which Codex has too: its events, replies and settings.
//!
//! One reader knows the tools and fields of both agents, because a hook without `--agent` may be
//! run by either.

pub mod event;
pub mod hooks;
mod look_up;
pub mod prompt;
pub mod reply;
mod shell_tool;
pub mod tool;
