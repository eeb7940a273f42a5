//! The parts that answers are made of: lists that are cut to a limit, and their entries.
//!
//! They own their text, so an answer outlives its snapshot. Their fields' names are those of the
//! JSON output. Their `Display` forms pass all text from a repository through `printable`.

mod endpoint;
mod limited;
mod symbol;

pub(crate) use endpoint::{RequestInfo, RouteInfo};
pub use limited::Limited;
pub use symbol::SymbolInfo;
pub(crate) use symbol::UnresolvedInfo;
