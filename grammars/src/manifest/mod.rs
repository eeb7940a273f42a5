//! What the manifests and lock files of all ecosystems share.
//!
//! [`kind`] is the one list of their names. Each format is parsed by one function, in the
//! `manifest.rs` of its language's folder. The value that it gives serves two readers: the
//! language's module locator, and its `dependencies.rs`, which fills an [`inventory`].

pub mod file;
pub mod inventory;
pub mod json;
pub mod kind;
pub mod lock;
pub mod parsing;
pub mod toml_tree;
pub mod variables;
#[cfg(any(feature = "csharp", feature = "java"))]
pub mod xml;
#[cfg(feature = "typescript")]
pub mod yaml;
