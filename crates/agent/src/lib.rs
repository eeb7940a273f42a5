//! What foreword needs to sit inside a coding agent. It knows no storage layout and no parser.

mod board;
mod content;
mod guard;
pub mod install;
mod ledger;
mod log;
pub mod mcp;
mod protocol;
pub mod shell;
mod tool;

pub use board::{Board, Lag, Link, Served};
pub use content::without_content;
pub use guard::{Fault, guarded};
pub use ledger::{Ledger, Page};
pub use log::log;
pub use protocol::{BadEvent, Event, Happening, Reader, Reply, Start};
pub use tool::{BadTool, ToolList, ToolUse};

/// Tells a child which agent it works for.
pub const AGENT_VARIABLE: &str = "FOREWORD_AGENT";
