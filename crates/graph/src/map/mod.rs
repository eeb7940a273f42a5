//! The line map: what a file holds, on which lines, and how the rest of the repository uses it.
//!
//! An [`Outline`] is filled from the snapshot or from a fresh parse, and then laid out within a
//! budget. It holds names and routes only: never comments, other strings or default values.

mod changes;
mod fold;
mod neighbours;
mod outline;
mod routes;

pub use outline::Outline;

use std::ops::RangeInclusive;

/// The budgets that a map can keep to. Agents cut hook output at about 10,000 characters.
pub const BUDGETS: RangeInclusive<usize> = 200..=9000;

/// How to lay a map out.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The lines that are being read, if not all.
    pub lines: Option<RangeInclusive<u32>>,
    /// The most bytes that the map may take, within [`BUDGETS`]. Without one it is whole.
    pub budget: Option<usize>,
    /// What is remembered about the file, best first, each on one line.
    pub notes: Vec<String>,
}

/// A longer name is cut.
const NAME_BYTES: usize = 64;
const PATH_BYTES: usize = 120;
