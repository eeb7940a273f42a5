//! Recognises a tool that runs a command, whatever its agent or MCP server calls it, and finds the
//! command among its arguments.

use foreword_shell::Dialect;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A tool with one of these arguments is a shell, whatever its name.
#[rustfmt::skip]
const COMMAND_FIELDS: [&str; 8] = [
    "command", "commands", "cmd", "command_line", "commandLine", "CommandLine", "shell_command",
    "argv",
];
/// These hold a command only in a tool whose name says that it is a shell.
const SCRIPT_FIELDS: [&str; 3] = ["script", "code", "cmdline"];
/// Some tools take the program's arguments apart from it.
const ARGUMENT_FIELDS: [&str; 2] = ["args", "arguments"];
/// What is typed into a program that runs already. It may be a command, or a password.
const TYPED_FIELDS: [&str; 4] = ["chars", "input", "keys", "text"];
#[rustfmt::skip]
const FOLDER_FIELDS: [&str; 8] = [
    "cwd", "Cwd", "workdir", "working_dir", "working_directory", "workingDirectory", "directory",
    "dir_path",
];
const BACKGROUND_FIELDS: [&str; 4] = [
    "run_in_background",
    "is_background",
    "isBackground",
    "background",
];
/// The name of a shell holds one of these, in small letters.
const NAME_PARTS: [&str; 6] = ["bash", "shell", "terminal", "pwsh", "stdin", "exec_command"];
/// Editing tools take one of these as their `command`, beside a `path`.
const EDITOR_COMMANDS: [&str; 5] = ["view", "create", "str_replace", "insert", "undo_edit"];

/// What a call gives to a shell.
pub struct ShellInput {
    /// Empty if the call only fetches the output of an earlier one.
    pub line: String,
    /// Where the line starts.
    pub folder: PathBuf,
    pub dialect: Dialect,
    pub start: Start,
}

/// How a line is started.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// The response is its result.
    Foreground,
    Background,
    /// It goes to whatever runs in a terminal.
    Typed,
}

impl ShellInput {
    /// None if the tool is no shell. `folder` is the agent's.
    pub fn of(name: &str, input: &Value, folder: &Path) -> Option<Self> {
        if is_editor(input) {
            return None;
        }
        let name = name.to_lowercase();
        let is_named_so = NAME_PARTS.iter().any(|part| name.contains(part));

        let mut command = line_in(input, &COMMAND_FIELDS);
        if command.is_none() && is_named_so {
            command = line_in(input, &SCRIPT_FIELDS);
        }
        let is_background = BACKGROUND_FIELDS.iter().any(|field| input[field] == true);
        let (line, start) = match command {
            Some(line) if is_background => (with_arguments(line, input), Start::Background),
            Some(line) => (with_arguments(line, input), Start::Foreground),
            None if is_named_so => (
                line_in(input, &TYPED_FIELDS).unwrap_or_default(),
                Start::Typed,
            ),
            None => return None,
        };

        let own_folder = FOLDER_FIELDS.iter().find_map(|field| input[field].as_str());
        let dialect = if name.contains("powershell") || name.contains("pwsh") {
            Dialect::PowerShell
        } else {
            Dialect::guess(&line)
        };
        Some(Self {
            line,
            dialect,
            folder: own_folder.map_or_else(|| folder.to_owned(), |own| folder.join(own)),
            start,
        })
    }
}

fn is_editor(input: &Value) -> bool {
    let command = input["command"].as_str().unwrap_or_default();
    input["path"].is_string() && EDITOR_COMMANDS.contains(&command)
}

/// The first of the fields that holds a line, or a list of words, or of whole commands.
fn line_in(input: &Value, fields: &[&str]) -> Option<String> {
    fields.iter().find_map(|&field| match &input[field] {
        Value::String(line) => Some(line.clone()),
        Value::Array(lines) if field == "commands" => {
            let lines: Vec<_> = lines.iter().filter_map(Value::as_str).collect();
            (!lines.is_empty()).then(|| lines.join("\n"))
        }
        Value::Array(words) => Some(quoted_words(words)),
        _ => None,
    })
}

fn with_arguments(line: String, input: &Value) -> String {
    match line_in(input, &ARGUMENT_FIELDS) {
        Some(arguments) if !arguments.is_empty() => format!("{line} {arguments}"),
        _ => line,
    }
}

/// A line that a shell would split into these words again.
fn quoted_words(words: &[Value]) -> String {
    let quoted = |word: &Value| {
        let word = word
            .as_str()
            .map_or_else(|| word.to_string(), str::to_owned);
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:=,@+".contains(letter);
        if !word.is_empty() && word.chars().all(is_plain) {
            word
        } else {
            format!("'{}'", word.replace('\'', r#"'"'"'"#))
        }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_command_is_found_in_each_form() {
        for (name, input, line) in [
            ("run", json!({"cmd": "cat a"}), Some("cat a")),
            (
                "run",
                json!({"command": ["sh", "-c", "cat a"]}),
                Some("sh -c 'cat a'"),
            ),
            (
                "run",
                json!({"command": "cat", "args": ["a b"]}),
                Some("cat 'a b'"),
            ),
            (
                "run",
                json!({"commands": ["cd x", "cat a"]}),
                Some("cd x\ncat a"),
            ),
            ("mcp__a__shell", json!({"script": "cat a"}), Some("cat a")),
            ("BashOutput", json!({"bash_id": "1"}), Some("")),
            ("mcp__a__render", json!({"script": "cat a"}), None),
            ("editor", json!({"command": "view", "path": "a"}), None),
            ("run", json!("no object"), None),
        ] {
            let found = ShellInput::of(name, &input, Path::new(""));
            assert_eq!(found.map(|shell| shell.line).as_deref(), line, "{input}");
        }
    }
}
