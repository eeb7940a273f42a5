//! Records the faults that an agent is not shown.

use crate::home::Home;
use anyhow::Result;
use foreword_agent::append_to_log;
use foreword_memory::Redactor;

/// Records a fault where `status` and `doctor` find it.
pub fn log(error: &anyhow::Error) {
    // If the log cannot be written, there is nobody left to tell.
    let Ok(home) = Home::find() else {
        return;
    };
    let cause = Redactor::default().redact(&format!("{error:#}"));
    let _ = append_to_log(&home.hook_log(), &cause);
}

/// For a step whose failure must not keep the next from running.
pub fn log_if_failed(result: Result<()>) {
    if let Err(error) = result {
        log(&error);
    }
}
