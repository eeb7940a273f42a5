//! The vocabulary of the code graph, the snapshot that stores it, and what is read from that.
//!
//! This crate knows no parser, no git and no agent.

pub mod check;
mod cycles;
pub mod diff;
pub mod export;
pub mod facts;
mod ids;
mod kinds;
pub mod links;
pub mod map;
mod patterns;
pub mod private;
pub mod query;
pub mod routes;
pub mod sections;
mod sensitive;
pub mod snapshot;
pub mod survey;
mod symbols;
mod text;
mod uses;

pub use ids::{FileId, Span, SymbolId};
pub use kinds::{DefFlags, EdgeKind, FileFlags, ImportFlags, Kind, Origin, Visibility};
pub use sensitive::is_sensitive;
pub use text::{causes, counted, printable, whole_lines};
