//! Reads as much of a shell's command line as foreword needs: its simple commands and their words,
//! the files that it prints, and the text that it may write.
//!
//! Nothing is expanded or run. What is not understood yields nothing.

mod command;
pub(crate) mod content;
mod lexer;
mod reads;

pub use command::SimpleCommand;
pub(crate) use command::program_name;
pub use lexer::simple_commands;
pub use reads::files_read;
