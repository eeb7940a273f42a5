//! Resolves the query-based languages, whose files declare into one shared tree of namespaces.
//!
//! It follows scopes, imports and declared types, and infers nothing else. What is not certain
//! from those stays unresolved. Where the languages differ, it reads their `Description`.
//!
//! [`Table`] lists all declarations, and `build` fills it. [`lookup::Lookup`] holds the state of
//! the work on one file, and most other modules add the methods for one topic to it.

mod arguments;
mod build;
mod calls;
mod eval;
mod files;
mod imports;
mod links;
mod lookup;
mod meaning;
mod members;
mod names;
mod overrides;
mod receivers;
mod signatures;
mod table;
mod table_view;
mod visibility;

pub use links::resolve;
pub use table::Table;
