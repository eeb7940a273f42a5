//! Removes memories, with what was derived from them and what quotes them.
//!
//! It takes two steps, so that the user can be asked in between: [`plan_forget`] finds what would
//! go and changes nothing, and [`ForgetPlan::apply`] removes it.

mod apply;
mod outcome;
mod plan;
mod request;
mod server;

pub use outcome::Forgotten;
pub use plan::{ForgetPlan, plan_forget};
pub use request::{ForgetIn, ForgetRequest};
