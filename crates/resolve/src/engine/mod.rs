//! Infers types and resolves references for the typed languages.
//!
//! The engine names no language. Where languages differ it asks [`semantics::Semantics`], and the
//! names of built-in types and members come from the family's data.
//!
//! [`resolver::Resolver`] holds the state of the work on one file. Most modules here add the
//! methods for one topic to it, and call each other's, since a member's type may need a call's
//! result, which may need another member. The work starts in `links`.

pub mod bindings;
pub mod calls;
mod compatibility;
mod construction;
mod eval;
mod fields;
mod generics;
pub mod glob_index;
mod imports;
mod inference;
mod inherit;
pub mod links;
pub mod members;
pub mod modules;
pub mod names;
mod narrow;
mod overloads;
pub mod packaged;
pub mod resolver;
pub mod semantics;
pub mod services;
pub mod ty;
pub mod world;
pub mod world_view;
