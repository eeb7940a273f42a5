//! Understands a command that an agent ran: which program did the work, what for, and how it
//! ended. Fixes, episodes and rules all learn from this.

mod ecosystem;
mod invocation;
mod outcome;
mod programs;

pub use ecosystem::Ecosystem;
pub use invocation::Invocation;
pub use outcome::Outcome;
pub use programs::Purpose;

pub(crate) use invocation::is_plain;
pub(crate) use programs::rivals_of;
