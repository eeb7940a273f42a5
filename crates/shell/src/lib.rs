//! Reads as much of a shell's command line as foreword needs: its simple commands, their words,
//! where each runs, and where its output and its exit status go.
//!
//! Nothing is run, and nothing is looked up on disk. The parser is written by hand, since it runs
//! before every command of an agent, has to read PowerShell too, and must say when it is unsure.
//! A grammar would recover from an error by guessing.
//!
//! This crate is internal to foreword, and its interface changes freely.

mod command;
mod dialect;
mod lexer;
mod parser;
mod scope;
mod wrappers;

pub use command::{CommandLine, Expansion, Sequel, SimpleCommand, last_part, program_name};
pub use dialect::Dialect;
pub use parser::{parse, parse_as, simple_commands};
