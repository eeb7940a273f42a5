//! The memory commands.

mod flags;
pub mod forget;
pub mod manage;
pub mod recall;
pub mod remember;
pub mod sync;
