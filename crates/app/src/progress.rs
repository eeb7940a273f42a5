//! A progress bar on stderr, drawn only on a terminal and only for work that takes a moment.

use foreword_index::Step;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(80);

pub struct Bar {
    /// None if stderr is no terminal.
    started: Option<Instant>,
    shown: Mutex<Option<(Step, ProgressBar)>>,
}

impl Bar {
    pub fn new() -> Self {
        Self {
            started: std::io::stderr().is_terminal().then(Instant::now),
            shown: Mutex::default(),
        }
    }

    pub fn show(&self, step: Step, done: usize, total: usize) {
        let template = match step {
            Step::Waiting => {
                return crate::output::notice("Waiting for another foreword to finish indexing");
            }
            Step::Fetching => "Fetching  {spinner} {bytes}",
            Step::Parsing => "Parsing   [{bar:30}] {pos}/{len} files",
            Step::Resolving => "Resolving [{bar:30}] {pos}/{len} files",
        };
        if self.started.is_none_or(|started| started.elapsed() < DELAY) {
            return;
        }
        // No worker waits for another one's drawing.
        let Ok(mut shown) = self.shown.try_lock() else {
            return;
        };
        shown.take_if(|(shown, _)| *shown != step);
        let (_, bar) = shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(template).expect("the templates are sound");
            let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("=> "));
            (step, bar.with_finish(ProgressFinish::AndClear))
        });
        bar.set_position(done as u64);
    }
}
