//! The languages. The folder of each holds its extractor, its module locator, data about its
//! library and frameworks, and the parsers of its ecosystem's manifests and lock files.
//!
//! Nothing here touches the disk, and an extractor sees one file alone, with the definitions of the
//! Rust macros that it calls.
//!
//! This crate is internal to foreword, and its interface changes freely.

// The shared parts serve all languages, so a build with fewer leaves some of them unused.
#![cfg_attr(not(feature = "all"), allow(unused))]

pub mod client;
#[cfg(feature = "components")]
mod component;
#[cfg(feature = "csharp")]
mod csharp;
mod dependencies;
mod extraction;
pub mod family;
mod file_flags;
pub mod framework;
#[cfg(feature = "go")]
mod go;
mod hash;
#[cfg(feature = "java")]
mod java;
mod language;
mod lower;
mod macro_rules;
mod manifest;
#[cfg(feature = "markdown")]
mod markdown;
#[cfg(feature = "python")]
mod python;
pub mod query_based;
mod registry;
#[cfg(feature = "rust")]
mod rust;
mod source;
mod strings;
mod syntax;
#[cfg(feature = "typescript")]
mod typescript;

pub use dependencies::{cargo_package_name, list_dependencies};
pub use extraction::{extract, extract_keeping, skipped, too_large};
pub use file_flags::file_flags;
pub use language::Language;
pub use lower::MAX_LIST_ENTRIES;
pub use macro_rules::{MacroSummary, SharedMacros};
pub use manifest::file::Manifest;
pub use manifest::inventory::RepositoryFiles;
pub use manifest::kind::{LockKind, ManifestKind, is_manifest};
pub use registry::{FAMILIES, shared_macros};
pub use source::{MAX_FILE_BYTES, content_hash, text_of};
pub use strings::{Strings, split_login};

/// Raised whenever the same files would give different facts or edges.
pub const VERSION: u32 = 13;

/// The stack that a thread needs to extract and resolve the most deeply nested code allowed.
pub const STACK_BYTES: usize = 32 << 20;
