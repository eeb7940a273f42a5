//! What foreword needs to sit inside a coding agent. It knows no storage layout and no parser.

mod guard;
mod ledger;
mod log;
mod private;
mod protocol;
mod sensitive;
pub mod shell;
mod tool;

pub use guard::{Fault, guarded};
pub use ledger::{Ledger, Page};
pub use log::log;
pub use protocol::{BadEvent, Event, Happening, Reader, Reply, Start};
pub use sensitive::is_sensitive;
pub use tool::{BadTool, ToolList, ToolUse};
