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
mod language;
pub mod links;
pub mod map;
mod module_path;
mod patterns;
pub mod query;
pub mod routes;
pub mod snapshot;
pub mod survey;
mod symbols;
mod uses;

pub use ids::{FileId, SymbolId};
pub use kinds::{DefFlags, EdgeKind, FileFlags, ImportFlags, Kind, Origin, Visibility};
pub use language::LanguageId;
