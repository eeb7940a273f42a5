//! What foreword needs to sit inside a coding agent. It knows no storage layout and no parser.

mod content;
mod guard;
pub mod install;
mod log;
pub mod mcp;
mod protocol;
mod served_maps;
pub mod shell;
mod status_file;
mod tool;

pub use content::without_content;
pub use guard::{Fault, guarded};
pub use log::log;
pub use protocol::{BadEvent, Event, Happening, Reader, Reply, Start};
pub use served_maps::{Page, ServedMaps};
pub use status_file::{Lag, Link, Served, StatusFile};
pub use tool::{BadTool, ToolList, ToolUse};

/// Tells a child which agent it works for.
pub const AGENT_VARIABLE: &str = "FOREWORD_AGENT";
