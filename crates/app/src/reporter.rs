//! How indexing and questions reach the user while they work: progress, warnings and remarks.
//!
//! The library only reports. The binary installs the [`Reporter`] that shows it all, and without
//! one nothing is shown.

use crate::notices::{Notice, Notices};
use foreword_index::Phase;
use std::fmt::Display;
use std::sync::OnceLock;

static REPORTER: OnceLock<&dyn Reporter> = OnceLock::new();

pub trait Reporter: Sync {
    fn tell(&self, notice: Notice);

    /// Begins to show one fetch or update, which ends when the result is dropped.
    fn start_progress(&self) -> ShowProgress;
}

/// Is told of a step, how much of it is done, and how much there is in all, or 0 if unknown.
pub type ShowProgress = Box<dyn Fn(Phase, usize, usize) + Sync>;

/// Only the first call has an effect.
pub fn install(reporter: &'static dyn Reporter) {
    let _ = REPORTER.set(reporter);
}

/// The sink that passes each notice to the reporter.
pub struct Reported;

impl Notices for Reported {
    fn tell(&mut self, notice: Notice) {
        if let Some(reporter) = REPORTER.get() {
            reporter.tell(notice);
        }
    }
}

pub(crate) fn warn(text: impl Display) {
    Reported.tell(Notice::Warning(text.to_string()));
}

pub(crate) fn remark(text: impl Display) {
    Reported.tell(Notice::Remark(text.to_string()));
}

pub(crate) fn start_progress() -> ShowProgress {
    match REPORTER.get() {
        Some(reporter) => reporter.start_progress(),
        None => Box::new(|_, _, _| {}),
    }
}
