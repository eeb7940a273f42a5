//! Finds what went wrong in a command's output, and recognises the same error later.

mod cause;
mod lines;
mod result;
mod signature;
mod verdict;

pub use cause::{error_in, error_of_failure};
pub use result::{error_lines, summary_lines};
pub(crate) use signature::signature;
pub use verdict::is_for_want_of_set_up;
pub(crate) use verdict::{Verdict, ends_in_error, is_of_cd, verdict};
