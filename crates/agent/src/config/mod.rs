//! The parts from which an adapter describes its install: ways to add entries to a settings file,
//! to know them again, and to take them out so that the file is byte for byte as it was.

pub mod auto_memory;
pub mod file;
pub mod json;
pub mod managed;
pub mod merge;
pub mod program;
pub mod skills;
