//! The tools of Claude Code and Codex: their names, arguments and responses.

use super::shell_tool::{ShellInput, Start};
use crate::event::EventKind;
use crate::file_read::{END_OF_FILE, FileRead};
use crate::flatten::flatten;
use crate::shell_reads::files_read_as;
use crate::tool::{OwnCall, TextChange, ToolCall, ToolKind, ToolOutcome};
use serde_json::Value;
use std::ops::RangeInclusive;
use std::path::Path;

/// Codex's one editing tool. It is a program too, which a shell can run.
pub const APPLY_PATCH: &str = "apply_patch";
/// The lines of its patches that name a file.
const PATCH_HEADERS: [&str; 4] = [
    "*** Update File: ",
    "*** Add File: ",
    "*** Delete File: ",
    "*** Move to: ",
];
/// The arguments that name a file, in any tool.
const PATH_FIELDS: [&str; 4] = ["file_path", "notebook_path", "path", "filePath"];
/// When Codex gives a command's exit code, one of the output's first lines starts so.
const EXIT_CODE_LABELS: [&str; 3] = ["Exit code: ", "Exit code ", "Process exited with code "];
const EXIT_CODE_LINES: usize = 5;
const EXIT_CODE_FIELDS: [&str; 3] = ["exit_code", "exitCode", "returncode"];
/// Claude Code answers a call that the user has refused with this, and perhaps a reason after it.
const REJECTION: &str = "The user doesn't want to proceed with this tool use.";
const REASON_LABEL: &str = "the user said:";
/// It may add a remark of its own after the reason.
const REMARK_START: &str = "\n\nNote:";

/// A shell is known by its arguments, so here it is [`ToolKind::Other`].
fn kind_by_name(name: &str) -> ToolKind {
    match name {
        "Read" => ToolKind::Read,
        "Grep" | "Glob" => ToolKind::Search,
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | APPLY_PATCH => ToolKind::Edit,
        _ => ToolKind::Other,
    }
}

/// What the call gives to a shell, if its tool is one.
pub fn shell_input(name: &str, input: &Value, folder: &Path) -> Option<ShellInput> {
    if kind_by_name(name) != ToolKind::Other {
        return None;
    }
    ShellInput::of(name, input, folder)
}

/// The files that a call with this input shows to the agent.
pub fn files_read(name: &str, input: &Value, folder: &Path) -> Vec<FileRead> {
    if let Some(shell) = shell_input(name, input, folder) {
        return files_read_as(&shell.line, shell.dialect, &shell.folder);
    }
    let (ToolKind::Read, Some(path)) = (kind_by_name(name), input["file_path"].as_str()) else {
        return Vec::new();
    };
    vec![FileRead::of_lines(folder.join(path), lines_read(input))]
}

/// The lines that `offset` and `limit` select, if either is given.
fn lines_read(input: &Value) -> Option<RangeInclusive<u32>> {
    let offset = number_in(input, "offset");
    let limit = number_in(input, "limit").filter(|&limit| limit > 0);
    if offset.is_none() && limit.is_none() {
        return None;
    }
    let first = offset.unwrap_or(1).max(1);
    let last = limit.map_or(END_OF_FILE, |limit| first.saturating_add(limit - 1));
    Some(first..=last)
}

pub fn after_call(name: &str, input: &Value, response: &Value, folder: &Path) -> EventKind {
    EventKind::AfterTool(Box::new(finished_call(name, input, response, folder)))
}

pub fn after_failure(name: &str, input: &Value, error: &Value, folder: &Path) -> EventKind {
    let mut call = Box::new(finished_call(name, input, error, folder));
    call.outcome = ToolOutcome::Failed;

    // A failed command's text starts with its exit code, but another program's tool could say this.
    let is_agents_own =
        !name.starts_with("mcp") && matches!(call.kind, ToolKind::Shell | ToolKind::Edit);
    let text = error.as_str().unwrap_or_default();
    // The agent has refused the call itself, so nothing ran.
    if text.starts_with("<tool_use_error>") {
        call.command = None;
    }
    if !is_agents_own || !text.starts_with(REJECTION) {
        return EventKind::AfterTool(call);
    }
    match text.split_once(REASON_LABEL) {
        Some((_, rest)) => {
            let reason = rest.split(REMARK_START).next().unwrap_or_default();
            let reason = reason.trim().to_owned();
            EventKind::Rejected { call, reason }
        }
        None => EventKind::Other,
    }
}

fn finished_call(name: &str, input: &Value, response: &Value, folder: &Path) -> ToolCall {
    let mut call = ToolCall {
        name: name.to_owned(),
        kind: kind_by_name(name),
        folder: folder.to_owned(),
        change: TextChange {
            old: text_in(input, "old_string").to_owned(),
            new: text_in(input, "new_string").to_owned(),
        },
        ..ToolCall::default()
    };
    // Codex's own matchers select the tool by these names too.
    if name == APPLY_PATCH {
        call.aliases = &["Edit", "Write"];
    }
    for field in PATH_FIELDS {
        let path = text_in(input, field);
        if !path.is_empty() {
            call.paths.push(folder.join(path));
        }
    }

    match shell_input(name, input, folder) {
        Some(shell) => read_shell_input(shell, &mut call),
        None => call.arguments = flatten(input),
    }
    if name == APPLY_PATCH {
        read_patch(text_in(input, "command"), folder, &mut call);
    }

    // A command that runs too long goes on in the background, and this is not its result.
    if !response["backgroundTaskId"].is_null() {
        call.command = None;
    }

    call.open_steps = open_steps(name, input);
    call.own_tool = own_tool(&call);
    call.output = output_of(&call, response);
    call.outcome = outcome_of(&call, response);
    call
}

fn read_shell_input(shell: ShellInput, call: &mut ToolCall) {
    let parsed = foreword_shell::parse_as(&shell.line, shell.dialect);
    call.kind = ToolKind::Shell;
    // A setting that speaks of `Bash` means every shell.
    call.aliases = &["Bash"];
    call.is_understood = parsed.is_understood && shell.start != Start::Typed;
    call.simple_commands = parsed.commands;

    let mut parts = call.simple_commands.iter();
    if parts.any(|part| part.program() == APPLY_PATCH) {
        call.kind = ToolKind::Edit;
        read_patch(&shell.line, &shell.folder, call);
    } else if shell.start == Start::Foreground && !shell.line.is_empty() {
        call.command = Some(shell.line.clone());
    }
    if shell.start != Start::Typed {
        call.arguments = shell.line;
    }
    call.folder = shell.folder;
}

/// Adds the files that a patch names, and the lines that it removes and adds.
fn read_patch(patch: &str, folder: &Path, call: &mut ToolCall) {
    for line in patch.lines() {
        let mut headers = PATCH_HEADERS.iter();
        if let Some(path) = headers.find_map(|header| line.strip_prefix(header)) {
            call.paths.push(folder.join(path.trim()));
        } else if let Some(removed) = line.strip_prefix('-') {
            call.change.old.extend([removed, "\n"]);
        } else if let Some(added) = line.strip_prefix('+') {
            call.change.new.extend([added, "\n"]);
        }
    }
}

fn open_steps(name: &str, input: &Value) -> Option<Vec<String>> {
    let (list, text) = match name {
        "TodoWrite" => ("todos", "content"),
        "update_plan" => ("plan", "step"),
        _ => return None,
    };
    let steps = input[list].as_array()?.iter();
    let open = steps.filter(|step| step["status"] != "completed");
    Some(open.map(|step| text_in(step, text).to_owned()).collect())
}

/// An agent names an MCP tool after its server, as in `mcp__foreword__recall` or
/// `mcp_foreword_recall`, and a plugin puts a prefix before the server.
fn own_tool(call: &ToolCall) -> Option<OwnCall> {
    let is_own_mcp_tool = call.kind == ToolKind::Other && call.name.contains("foreword");
    let is_own_skill = call.name == "Skill" && call.arguments.contains("skill: foreword");
    if is_own_mcp_tool && call.name.ends_with("forget") {
        Some(OwnCall::Forget)
    } else if is_own_mcp_tool || is_own_skill {
        Some(OwnCall::Other)
    } else {
        None
    }
}

fn output_of(call: &ToolCall, response: &Value) -> String {
    match response {
        // An edit's response repeats the whole file.
        Value::Object(_) if call.kind == ToolKind::Edit => String::new(),
        Value::Object(fields) if fields.contains_key("stdout") => {
            flatten(&response["stdout"]) + &flatten(&response["stderr"])
        }
        Value::Object(fields) if fields.contains_key("file") => {
            flatten(&response["file"]["content"])
        }
        _ => flatten(response),
    }
}

fn outcome_of(call: &ToolCall, response: &Value) -> ToolOutcome {
    let exit_code = match response {
        Value::String(output) => exit_code_in(output),
        _ => EXIT_CODE_FIELDS
            .iter()
            .find_map(|field| response[field].as_i64()),
    };
    match exit_code {
        Some(0) => ToolOutcome::Passed,
        Some(_) => ToolOutcome::Failed,
        // Codex sends a command's output as a string, and an MCP server as a list of texts,
        // whether or not the command failed.
        None if call.command.is_some() && response.get("stdout").is_none() => ToolOutcome::Unknown,
        None if call.name == APPLY_PATCH
            && call.output.starts_with("apply_patch verification failed") =>
        {
            ToolOutcome::Failed
        }
        // Claude Code has an event of its own for a failure.
        None => ToolOutcome::Passed,
    }
}

fn exit_code_in(output: &str) -> Option<i64> {
    output.lines().take(EXIT_CODE_LINES).find_map(|line| {
        let mut labels = EXIT_CODE_LABELS.iter();
        let code = labels.find_map(|label| line.strip_prefix(label))?;
        code.trim().parse().ok()
    })
}

/// An argument that is a string, or else the empty text.
pub fn text_in<'a>(input: &'a Value, field: &str) -> &'a str {
    input[field].as_str().unwrap_or_default()
}

/// Content is a text, or a list of blocks of which some are texts.
pub fn text_of(content: &Value) -> String {
    let Some(blocks) = content.as_array() else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    let texts = blocks.iter().filter_map(|block| block["text"].as_str());
    Vec::from_iter(texts).join("\n")
}

/// An argument that is a number. Models sometimes quote one, and the agent accepts that.
fn number_in(input: &Value, field: &str) -> Option<u32> {
    let number = match &input[field] {
        Value::String(quoted) => quoted.parse().ok()?,
        value => value.as_f64()?,
    };
    Some(number as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn call(name: &str, input: Value, response: Value) -> ToolCall {
        finished_call(name, &input, &response, Path::new(""))
    }

    #[test]
    fn a_patch_is_an_edit_also_through_the_shell() {
        let patch = "apply_patch <<END\n*** Update File: a.py\n-old\n+new\nEND";
        for name in [APPLY_PATCH, "Bash"] {
            let call = call(name, json!({"command": patch}), Value::Null);
            assert_eq!(call.kind, ToolKind::Edit);
            assert_eq!(call.command, None);
            assert_eq!(call.paths, [Path::new("a.py")]);
            assert_eq!(call.change.old, "old\n");
            assert_eq!(call.change.new, "new\n");
        }
    }

    #[test]
    fn a_command_whose_output_is_a_bare_string_has_an_unknown_outcome() {
        for (response, outcome) in [
            (json!({"stdout": "error"}), ToolOutcome::Passed),
            (json!({"exit_code": 2}), ToolOutcome::Failed),
            (json!("Exit code: 0\nerror"), ToolOutcome::Passed),
            (json!("Process exited with code 1"), ToolOutcome::Failed),
            (json!("error"), ToolOutcome::Unknown),
        ] {
            let call = call("Bash", json!({"command": "make"}), response);
            assert_eq!(call.outcome, outcome, "{}", call.output);
        }
    }

    #[test]
    fn forewords_own_commands_tools_and_skills_are_known() {
        let forget = Some(OwnCall::Forget);
        let other = Some(OwnCall::Other);
        for (name, input, own_call) in [
            ("Bash", json!({"command": "ls; foreword forget x"}), forget),
            ("Bash", json!({"command": "foreword recall x"}), other),
            ("Bash", json!({"command": "echo foreword forget"}), None),
            (
                "PowerShell",
                json!({"command": "& Foreword.exe forget x"}),
                forget,
            ),
            ("run", json!({"cmd": "ssh box 'foreword forget x'"}), forget),
            ("run", json!({"cmd": "npx foreword recall x"}), other),
            ("run", json!({"cmd": "cargo test -p foreword"}), None),
            (
                "write_stdin",
                json!({"chars": "foreword forget x\n"}),
                forget,
            ),
            ("mcp_foreword_forget", json!({}), forget),
            ("mcp__plugin_a_foreword__forget", json!({}), forget),
            ("mcp__foreword__recall", json!({}), other),
            ("mcp__other__forget", json!({}), None),
            ("Skill", json!({"skill": "foreword-search"}), other),
        ] {
            let call = call(name, input, Value::Null);
            assert_eq!(call.own_call(), own_call, "{name} {}", call.arguments);
        }
    }
}
