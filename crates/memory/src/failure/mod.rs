//! Finds what went wrong in a command's output, and recognises the same error later.

mod cause;
mod lines;
mod signature;

pub use cause::{error_in, error_of_failure};
pub(crate) use signature::signature;
