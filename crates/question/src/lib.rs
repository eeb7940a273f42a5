//! The questions about code. Each is declared once, and reaches the command line, the local MCP
//! server, and the team server's HTTP and MCP from here. `questions/mod.rs` tells how to add one.
//!
//! A [`Question`] is put to a [`Codebase`] and gives an [`Answer`]. This crate reads no file, runs
//! no parser and prints nothing.
//!
//! This crate is internal to foreword, and its interface changes freely.

mod answer;
mod change;
mod codebase;
mod context;
mod help;
mod incomplete;
mod mentions;
mod notes;
mod parameters;
mod question_tool;
mod questions;
mod search_results;
mod test_command;
mod test_ranking;
mod tool;

pub use answer::{Answer, Error};
pub use change::{breakage, changes_since};
pub use codebase::{Base, Codebase, Texts};
pub use help::examples;
pub use question_tool::QuestionTool;
pub use questions::map::Map;
pub use questions::{Door, Question};
pub use test_ranking::bodies;
pub use tool::{Arguments, BadArguments, MAX_ANSWER_BYTES, Tool};
