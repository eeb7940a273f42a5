//! Decides what is kept of a tool's output.
//!
//! Raw output is never shown to an agent again, and it is where secrets are. So by default only the
//! lines stay that recall and fixes use: a run's summary, and its errors. The output is masked
//! before they are picked, since the sign of a secret may stand on the line before it.

use super::policy::Policy;
use foreword_agent::{ToolCall, ToolKind, ToolOutcome};
use foreword_memory::{Outcome, error_lines, error_of_failure, head_and_tail, summary_lines};
use std::path::Path;

/// With the setting `capture_output`.
const OUTPUT_BYTES: usize = 2000;
/// Little is kept of what a read shows, since the file can be read again.
const READ_OUTPUT_BYTES: usize = 300;

/// How a call went. All of it is masked.
pub struct CallResult {
    pub outcome: Outcome,
    /// The lines that state the cause, if the call failed.
    pub error: Option<String>,
    /// What the entry's text keeps of the output.
    pub output: String,
}

impl CallResult {
    pub fn of(call: &ToolCall, policy: &Policy, root: &Path) -> Self {
        // `grep Error` prints errors without failing, and `cat` a summary without running a test.
        let is_run = call.command.is_some() && call.may_change();
        let status = match call.outcome {
            ToolOutcome::Passed => Outcome::Passed,
            ToolOutcome::Failed => Outcome::Failed,
            ToolOutcome::Unknown => Outcome::Unknown,
        };
        if !is_run && status != Outcome::Failed && !policy.keeps_output {
            return Self {
                outcome: status,
                error: None,
                output: String::new(),
            };
        }

        let output = policy.mask_output(call, root);
        let outcome = match &call.command {
            Some(command) if is_run => Outcome::of_command(command, status, &output),
            _ => status,
        };
        let error = (outcome == Outcome::Failed).then(|| error_of_failure(&output));
        let output = match call.kind {
            _ if !policy.keeps_output => result_lines(call, &output, outcome, error.as_deref()),
            ToolKind::Read => head_and_tail(&output, READ_OUTPUT_BYTES),
            _ => head_and_tail(&output, OUTPUT_BYTES),
        };
        Self {
            outcome,
            error,
            output,
        }
    }
}

fn result_lines(call: &ToolCall, output: &str, outcome: Outcome, error: Option<&str>) -> String {
    let error_text = error.unwrap_or_default();
    let mut lines: Vec<_> = error_text.lines().map(str::to_owned).collect();
    if call.command.is_none() || !call.may_change() {
        return lines.join("\n");
    }

    let mut more = Vec::new();
    if outcome != Outcome::Passed {
        more = error_lines(output);
    }
    more.extend(summary_lines(output));
    for line in more {
        if !lines
            .iter()
            .any(|kept| kept.contains(line.trim_matches(['=', ' '])))
        {
            lines.push(line);
        }
    }
    lines.join("\n")
}
