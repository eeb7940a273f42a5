//! Makes the entry for a tool call. Each text is masked before it is cut, since half a secret is
//! not recognised.

use super::gist::gist;
use super::policy::Policy;
use super::project::ProjectFiles;
use foreword_agent::{ToolCall, ToolKind, ToolOutcome};
use foreword_memory::{Anchor, Call, Entry, error_in, error_of_failure, head_and_tail, one_line};
use std::path::Path;

const TOOL_NAME_BYTES: usize = 100;
const ARGUMENT_BYTES: usize = 1000;
const OUTPUT_BYTES: usize = 2000;
/// Little is kept of what a read shows, since the file can be read again.
const READ_OUTPUT_BYTES: usize = 300;
const MAX_ANCHORS: usize = 16;

/// Fills `blank` in with the call. `error` is what [`error`] found.
pub fn entry(
    call: &ToolCall,
    error: Option<&str>,
    policy: &Policy,
    files: &impl ProjectFiles,
    blank: Entry,
) -> Entry {
    let output_bytes = if call.kind == ToolKind::Read {
        READ_OUTPUT_BYTES
    } else {
        OUTPUT_BYTES
    };
    let name = one_line(&call.name, TOOL_NAME_BYTES);
    let arguments = head_and_tail(&policy.mask(&call.arguments), ARGUMENT_BYTES);
    let output = head_and_tail(
        &policy.mask_output(&call.output, files.root()),
        output_bytes,
    );
    let text = format!("{name}: {arguments}\n{output}");

    let details = Call {
        tool: name,
        command: masked_command(call, policy),
        failed: error.is_some(),
        error: error.unwrap_or_default().to_owned(),
        changed: call.may_change(),
        edit: gist(
            &policy.mask(&call.change.old),
            &policy.mask(&call.change.new),
        ),
    };
    Entry {
        text: text.trim_end().to_owned(),
        anchors: anchors(call, policy, files),
        call: Some(details),
        ..blank
    }
}

/// The masked lines that say what went wrong, if the call failed.
pub fn error(call: &ToolCall, policy: &Policy, root: &Path) -> Option<String> {
    match call.outcome {
        ToolOutcome::Passed => None,
        ToolOutcome::Failed => Some(error_of_failure(&policy.mask_output(&call.output, root))),
        // `grep Error` prints errors without failing.
        ToolOutcome::Unknown if !call.may_change() => None,
        ToolOutcome::Unknown => error_in(&policy.mask_output(&call.output, root)),
    }
}

/// The command as an entry holds it. It is empty if the call has none.
pub fn masked_command(call: &ToolCall, policy: &Policy) -> String {
    let command = call.command.as_deref().unwrap_or_default();
    head_and_tail(&policy.mask(command), ARGUMENT_BYTES)
}

/// The project's files that the call names. Those of an edit get the hash of their new content.
fn anchors(call: &ToolCall, policy: &Policy, files: &impl ProjectFiles) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for file in call.paths.iter().take(MAX_ANCHORS) {
        let Some(name) = files.repository_path(file) else {
            continue;
        };
        let path = policy.mask_path(&name);
        if call.kind == ToolKind::Edit
            && let Some(hash) = files.content_hash(&name)
        {
            anchors.push(Anchor::on_content(&path, hash));
        } else {
            anchors.push(Anchor {
                path,
                ..Anchor::default()
            });
        }
    }
    anchors
}
