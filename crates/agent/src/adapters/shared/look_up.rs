//! Tells whether a finished tool call of Claude Code or Codex read or searched files, and takes
//! the output from its response.

use super::shell_tool::Start;
use super::tool;
use crate::code_search::CodeSearch;
use crate::event::LookUp;
use crate::search_command::search_in;
use serde_json::Value;
use std::path::Path;

/// Codex may put a few lines before a command's output, which end with this one.
const HEADER_END: &str = "Output:";
const MAX_HEADER_LINES: usize = 6;
/// How the lines start that tell of the command, and not of a file.
const REMARKS: &[&str] = &[
    "Exit code",
    "Process exited with code",
    "Error: Exit code",
    "No files found",
    "No matches found",
    "grep: ",
    "rg: ",
    "ugrep: ",
    "find: ",
];

/// `response` is the tool's, or the text of its failure.
pub fn of_call(name: &str, input: &Value, response: &Value, folder: &Path) -> Option<LookUp> {
    let search = match tool::shell_input(name, input, folder) {
        Some(shell) if shell.start != Start::Foreground => return None,
        Some(shell) => {
            let line = foreword_shell::parse_as(&shell.line, shell.dialect);
            shell_search(&line, response, &shell.folder)
        }
        None if name == "Grep" => grep_tool(input, response, folder),
        None => None,
    };
    if let Some(search) = search {
        return Some(LookUp::Search(search));
    }

    let read = tool::files_read(name, input, folder).into_iter().next()?;
    let text = response["file"]["content"].as_str();
    Some(LookUp::Read {
        path: read.path,
        bytes: text.unwrap_or_else(|| stdout(response)).len(),
    })
}

fn grep_tool(input: &Value, response: &Value, folder: &Path) -> Option<CodeSearch> {
    let output = match (response, response["content"].as_str()) {
        (Value::String(text), _) => without_remarks(text),
        (_, Some(content)) if !content.is_empty() => without_remarks(content),
        _ => {
            let names = response["filenames"].as_array().into_iter().flatten();
            let names: Vec<_> = names.filter_map(Value::as_str).collect();
            names.join("\n")
        }
    };
    Some(CodeSearch {
        patterns: vec![input["pattern"].as_str()?.to_owned()],
        ignores_case: input["-i"] == true,
        folders: vec![folder.to_owned()],
        places: Vec::from_iter(input["path"].as_str().map(Into::into)),
        output,
    })
}

fn shell_search(
    line: &foreword_shell::CommandLine,
    response: &Value,
    folder: &Path,
) -> Option<CodeSearch> {
    let mut search = search_in(line, folder)?;
    search.output = without_remarks(stdout(response));
    Some(search)
}

/// Claude Code sends a command's streams apart. Codex sends one text, as does a failure.
fn stdout(response: &Value) -> &str {
    let text = response.as_str().or_else(|| response["stdout"].as_str());
    text.unwrap_or_default()
}

fn without_remarks(output: &str) -> String {
    let mut head = output.lines().take(MAX_HEADER_LINES);
    let header_end = head.position(|line| line == HEADER_END);
    let mut kept = String::with_capacity(output.len());
    for line in output.lines().skip(header_end.map_or(0, |index| index + 1)) {
        if !REMARKS.iter().any(|remark| line.starts_with(remark)) {
            kept.extend([line, "\n"]);
        }
    }
    kept
}
