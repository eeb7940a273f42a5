//! What the local MCP server's tools do. `foreword_agent::mcp` has the protocol and the tools'
//! descriptions.
//!
//! [`serve`] runs in the long-lived server, and [`answer`] in the child that it starts for a call.

mod answer;
mod host;

pub use answer::answer;
pub use host::serve;
