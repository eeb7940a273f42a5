//! What a tool call reads, which decides the line maps that go with it.

use std::ops::RangeInclusive;
use std::path::PathBuf;

/// The last line of a range that runs to the end of its file.
pub(crate) const END_OF_FILE: u32 = u32::MAX;

/// A file that a tool call shows to the agent.
#[derive(Debug, PartialEq)]
pub struct FileRead {
    pub path: PathBuf,
    /// The lines that are asked for, if they are known to be a range.
    pub lines: Option<RangeInclusive<u32>>,
    /// Whether all of the file would reach the agent, and the call does nothing else.
    pub is_whole: bool,
}
