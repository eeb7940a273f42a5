//! Parses with tree-sitter and copies the named nodes into a flat array, in one cursor walk.
//!
//! The walk uses no recursion and leaves out what lies deeper than [`MAX_DEPTH`], so that
//! extractors may recurse. Reading the array is also far cheaper than asking tree-sitter for
//! children and fields. Keywords and operators are not nodes here: they are the text between nodes.

mod brackets;
#[cfg(any(feature = "c", feature = "csharp", feature = "swift"))]
pub mod conditionals;
mod grammar;
mod joining;
mod node;
mod parser;
mod recovery;
mod respelling;
mod unfinished;

pub use grammar::{Grammar, MAX_DEPTH};
pub use node::{Field, Node, NodeKinds, Syntax};
pub use recovery::parse_recovering;
pub use respelling::Respelling;
