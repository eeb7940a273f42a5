//! What the commands about code do, one module for each. The binary adds their flags, and prints
//! what they return.

pub mod ask;
pub mod cache;
pub mod check;
pub mod diff;
pub mod export;
pub mod index;
mod map;
pub mod view;
pub mod watch;
