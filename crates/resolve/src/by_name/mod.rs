//! Resolves the query-based languages, whose files declare into one shared tree of namespaces.
//!
//! It follows scopes, imports and declared types, and infers nothing else. What is not certain
//! from those stays unresolved.

mod files;
mod links;
mod lookup;
mod members;
mod overrides;
mod table;

pub use table::Table;
