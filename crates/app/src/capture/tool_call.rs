//! Makes the entry for a tool call. Each text is masked before it is cut, since half a secret is
//! not recognised.

use super::gist::{EditedFile, gist};
use super::policy::Policy;
use super::project::ProjectFiles;
use super::result::CallResult;
use super::touched::anchors;
use foreword_agent::{ToolCall, ToolKind};
use foreword_memory::{Call, Entry, Invocation, head_and_tail, one_line};

const TOOL_NAME_BYTES: usize = 100;
const ARGUMENT_BYTES: usize = 1000;
const MAX_FILES_NAMED: usize = 16;
const MAX_OPEN_STEPS: usize = 8;
const STEP_BYTES: usize = 160;
const MAX_COMMAND_PATHS: usize = 16;

/// Fills `blank` in with the call. None if the call names a private file.
pub fn entry(
    call: &ToolCall,
    result: &CallResult,
    policy: &Policy,
    files: &impl ProjectFiles,
    blank: Entry,
) -> Option<Entry> {
    let named = policy.look_at_files(call, files);
    if named.has_private {
        return None;
    }
    let (error, output) = if named.has_unknown {
        ("", "")
    } else {
        (result.error.as_deref().unwrap_or_default(), &*result.output)
    };

    let name = one_line(&call.name, TOOL_NAME_BYTES);
    let command = masked_command(call, policy);
    let anchors = anchors(call, policy, files);
    let edit = edit_gist(call, policy, files);
    // The arguments of an edit are the content of a file.
    let subject = if call.kind == ToolKind::Edit {
        format!("{} {edit}", edited_files(call, policy, files))
    } else {
        policy.mask(&call.arguments)
    };
    let text = format!(
        "{name}: {}\n{output}",
        head_and_tail(&subject, ARGUMENT_BYTES)
    );

    let details = Call {
        tool: name,
        paths: paths_in(&command, named.existing),
        outcome: call.command.is_some().then_some(result.outcome),
        folder: folder_of(call, policy, files),
        open_steps: open_steps(call, policy),
        command,
        failed: result.error.is_some(),
        error: error.to_owned(),
        changed: call.may_change(),
        edit,
    };
    Some(Entry {
        text: text.trim_end().to_owned(),
        anchors,
        call: Some(details),
        ..blank
    })
}

/// What is kept of a call that the user has rejected.
pub fn rejected(call: &ToolCall, policy: &Policy, files: &impl ProjectFiles) -> Call {
    let mut details = Call {
        tool: one_line(&call.name, TOOL_NAME_BYTES),
        ..Call::default()
    };
    if policy.allows(call) && !policy.look_at_files(call, files).has_private {
        details.command = masked_command(call, policy);
    }
    details
}

/// Where a command did its work. It is empty at the root, and outside the project.
fn folder_of(call: &ToolCall, policy: &Policy, files: &impl ProjectFiles) -> String {
    let run = call.command.as_deref().and_then(Invocation::of);
    let folder = run.and_then(|run| files.repository_folder(&run.folder(&call.folder)?));
    policy.mask_path(&folder.unwrap_or_default())
}

fn open_steps(call: &ToolCall, policy: &Policy) -> Option<Vec<String>> {
    let steps = call.open_steps.as_ref()?.iter().take(MAX_OPEN_STEPS);
    Some(
        steps
            .map(|step| one_line(&policy.mask(step), STEP_BYTES))
            .collect(),
    )
}

fn edit_gist(call: &ToolCall, policy: &Policy, files: &impl ProjectFiles) -> String {
    let Some(file) = call.paths.first().filter(|_| call.kind == ToolKind::Edit) else {
        return String::new();
    };
    let name = files.repository_path(file);
    let text = name.and_then(|name| files.text(&name));
    let edited = EditedFile {
        path: &file.to_string_lossy(),
        text: text.as_deref(),
    };
    gist(&call.change, &edited, policy)
}

fn edited_files(call: &ToolCall, policy: &Policy, files: &impl ProjectFiles) -> String {
    let mut names = Vec::new();
    for file in call.paths.iter().take(MAX_FILES_NAMED) {
        let name = files.repository_path(file);
        names.push(policy.mask_path(&name.unwrap_or_else(|| file.display().to_string())));
    }
    names.join(", ")
}

/// Those of the words that the masked command still holds, each once.
fn paths_in(command: &str, mut words: Vec<String>) -> Vec<String> {
    words.retain(|word| !word.is_empty() && command.contains(word.as_str()));
    words.sort();
    words.dedup();
    words.truncate(MAX_COMMAND_PATHS);
    words
}

/// The command as an entry holds it. It is empty if the call has none.
pub fn masked_command(call: &ToolCall, policy: &Policy) -> String {
    let command = call.command.as_deref().unwrap_or_default();
    head_and_tail(&policy.mask(command), ARGUMENT_BYTES)
}
