//! Runs the real binary on scratch repositories. All areas share one test binary, to link once.

mod settings;
mod support;
