//! Runs the real binary on scratch repositories. All areas share one test binary, to link once.

mod ask;
mod check;
mod diff;
mod hook;
mod impact;
mod map;
mod indexing;
mod settings;
mod shop;
mod support;
