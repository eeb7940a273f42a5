//! Ties entries to code, and keeps them tied when the code moves.
//!
//! An anchor holds a path, a symbol's name, and *marks*: hashes of bodies and files that were
//! unique when it was made. When the path or the name is gone, the code is where those marks are.

mod code;
mod follow;
mod marks;
mod notes;

pub use code::AnchorIndex;
pub use notes::FileOnDisk;
