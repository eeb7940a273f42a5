//! The vocabulary of HTTP routes: the steps that a file takes with routers, and paths.
//!
//! The resolver records each file's [`RouteStep`]s, and the snapshot's writer joins those of all
//! files into endpoints with full paths.

mod path;
mod pattern;
mod step;

pub use path::{TrailingSlash, UNKNOWN_PART, append};
pub use step::{RouteNode, RouteStep, RouteStepFlags, RouteStepKind};

pub(crate) use path::{ANY_METHOD, local_path};
pub(crate) use pattern::Pattern;
