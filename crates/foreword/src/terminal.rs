//! Shows on stderr what the library reports. A progress bar is drawn only on a terminal, and only
//! for work that takes a moment.

use crate::output;
use foreword_app::notices::Notice;
use foreword_app::reporter::{Reporter, ShowProgress};
use foreword_index::Phase;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(80);

pub struct Terminal;

/// The progress of one fetch or update. Its bar is cleared when it is dropped.
struct Progress {
    is_terminal: bool,
    started: Instant,
    shown: Mutex<Option<(Phase, ProgressBar)>>,
}

impl Reporter for Terminal {
    fn tell(&self, notice: Notice) {
        output::notice(notice);
    }

    fn start_progress(&self) -> ShowProgress {
        let progress = Progress {
            is_terminal: std::io::stderr().is_terminal(),
            started: Instant::now(),
            shown: Mutex::default(),
        };
        Box::new(move |step, done, total| progress.show(step, done, total))
    }
}

impl Progress {
    fn show(&self, step: Phase, done: usize, total: usize) {
        let template = match step {
            Phase::Waiting => {
                output::notice("Waiting for another foreword to finish indexing");
                return;
            }
            Phase::Fetching => "Fetching  {spinner} {bytes}",
            Phase::Parsing => "Parsing   [{bar:30}] {pos}/{len} files",
            Phase::Resolving => "Resolving [{bar:30}] {pos}/{len} files",
            Phase::Importing => "Importing [{bar:30}] {pos}/{len} sessions",
        };
        if !self.is_terminal || self.started.elapsed() < DELAY {
            return;
        }
        // No worker waits for another one's drawing.
        let Ok(mut shown) = self.shown.try_lock() else {
            return;
        };

        // Each step has a bar of its own.
        shown.take_if(|(shown_step, _)| *shown_step != step);
        let (_, bar) = shown.get_or_insert_with(|| (step, new_bar(template, total)));
        bar.set_position(done as u64);
    }
}

fn new_bar(template: &str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are sound");
    ProgressBar::new(total as u64)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear)
}
