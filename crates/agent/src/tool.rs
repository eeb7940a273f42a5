//! A finished tool call, in one form for both agents.

use crate::shell::{self, Simple};
use serde_json::Value;
use std::path::{Path, PathBuf};

const EDITORS: [&str; 5] = ["Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch"];
const PATCH_HEADS: [&str; 4] = [
    "*** Update File: ",
    "*** Add File: ",
    "*** Delete File: ",
    "*** Move to: ",
];

#[derive(Debug, Default, PartialEq)]
pub struct ToolUse {
    pub name: String,
    /// Only for the shell.
    pub command: String,
    /// Each as `name: value`, on a line of its own.
    pub arguments: String,
    pub output: String,
    /// Codex does not always say.
    pub failed: Option<bool>,
    /// The files that its arguments name.
    pub paths: Vec<PathBuf>,
    /// Whether it edits `paths`.
    pub edits: bool,
    /// The text before and after the edit.
    pub change: (String, String),
    commands: Vec<Simple>,
}

/// Which tools to capture, or not to: names, patterns with `*`, and `Bash(prefix:*)`.
pub struct ToolList(Vec<(String, Option<String>)>);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a tool's name, a pattern with `*`, or `Bash(command:*)`")]
pub struct BadTool(String);

impl ToolUse {
    pub(crate) fn new(name: &str, input: &Value, response: &Value, folder: &Path) -> Self {
        let text = |field: &str| input[field].as_str().unwrap_or_default().to_owned();
        let mut tool = Self {
            name: name.to_owned(),
            edits: EDITORS.contains(&name),
            ..Self::default()
        };
        let paths = ["file_path", "notebook_path", "path", "filePath"].map(text);
        tool.paths.extend(
            paths
                .iter()
                .filter(|it| !it.is_empty())
                .map(|it| folder.join(it)),
        );
        tool.change = (text("old_string"), text("new_string"));
        flatten("", input, &mut tool.arguments);
        let command = text("command");
        if name == "Bash" {
            tool.commands = shell::commands(&command);
            tool.edits = tool.commands.iter().any(|it| it.program() == "apply_patch");
            if !tool.edits {
                tool.arguments = command.clone();
                tool.command = command.clone();
            }
        }
        for line in command.lines().filter(|_| tool.edits) {
            tool.paths.extend(
                PATCH_HEADS
                    .iter()
                    .filter_map(|head| Some(folder.join(line.strip_prefix(head)?.trim()))),
            );
            tool.change
                .0
                .extend(line.strip_prefix('-').into_iter().flat_map(|it| [it, "\n"]));
            tool.change
                .1
                .extend(line.strip_prefix('+').into_iter().flat_map(|it| [it, "\n"]));
        }
        match response {
            // An edit's response repeats the whole file.
            Value::Object(_) if tool.edits => {}
            Value::Object(fields) if fields.contains_key("stdout") => {
                ["stdout", "stderr"]
                    .iter()
                    .for_each(|it| flatten("", &response[it], &mut tool.output));
            }
            Value::Object(fields) if fields.contains_key("file") => {
                flatten("", &response["file"]["content"], &mut tool.output)
            }
            _ => flatten("", response, &mut tool.output),
        }
        let code = response["exit_code"]
            .as_i64()
            .or_else(|| exit_code(response.as_str()?));
        tool.failed = code
            .map(|code| code != 0)
            .or((!response.is_string() || tool.command.is_empty()).then_some(false));
        tool
    }

    /// Whether it is foreword's own command, tool or skill.
    pub fn is_own(&self) -> bool {
        self.commands.iter().any(|it| it.program() == "foreword")
            || self.name.starts_with("mcp__") && self.name.contains("foreword__")
            || self.name == "Skill" && self.arguments.contains("skill: foreword")
    }

    pub fn is_own_forget(&self) -> bool {
        let is_forget =
            |it: &Simple| it.program() == "foreword" && it.words.iter().any(|it| it == "forget");
        self.commands.iter().any(is_forget) || self.is_own() && self.name.ends_with("__forget")
    }

    /// Whether it may have changed files or the machine.
    pub fn may_change(&self) -> bool {
        self.edits || !self.commands.iter().all(Simple::only_looks)
    }

    /// Every word that may name a file: the paths, any word of a command, and a search's pattern
    /// of names.
    pub fn possible_paths(&self) -> impl Iterator<Item = &str> {
        let is_naming = |line: &&str| {
            ["glob", "path", "file", "uri"]
                .iter()
                .any(|it| line.split(':').next().is_some_and(|name| name.contains(it)))
        };
        let named = self
            .arguments
            .lines()
            .filter(move |line| !self.edits && self.command.is_empty() && is_naming(line));
        let words = named.chain([&*self.command]).flat_map(|it| {
            it.split(|it: char| it.is_whitespace() || "\"'`;|&<>()=,@{}:".contains(it))
        });
        let quoted = self
            .commands
            .iter()
            .flat_map(|it| &it.words)
            .map(String::as_str)
            .filter(|it| it.contains(' ') && !self.edits);
        let words = words
            .chain(quoted)
            .map(|word| word.trim_end_matches(['*', '?']))
            .filter(|it| !it.is_empty());
        self.paths
            .iter()
            .filter_map(|path| path.to_str())
            .chain(words)
    }
}

/// Codex puts the status in the first lines of the output, when it gives one.
fn exit_code(output: &str) -> Option<i64> {
    let starts = ["Exit code: ", "Exit code ", "Process exited with code "];
    output.lines().take(5).find_map(|line| {
        starts
            .iter()
            .find_map(|it| line.strip_prefix(it))?
            .trim()
            .parse()
            .ok()
    })
}

/// Strings stay as they are, so that the redactor meets no JSON escapes. serde_json bounds the depth.
fn flatten(name: &str, value: &Value, text: &mut String) {
    let sign = if name.is_empty() { "" } else { ": " };
    match value {
        // The redactor knows a secret by its name, which must reach the fields inside.
        Value::Object(fields) if is_telling(name) => fields
            .iter()
            .for_each(|(inner, value)| flatten(&format!("{name}_{inner}"), value, text)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, value)| flatten(name, value, text)),
        Value::Array(items) => items.iter().for_each(|item| flatten(name, item, text)),
        Value::String(string) if name == "base64" || string.is_empty() => {}
        Value::String(string) => text.extend([name, sign, string, "\n"]),
        Value::Null => {}
        other => text.extend([name, sign, &other.to_string(), "\n"]),
    }
}

fn is_telling(name: &str) -> bool {
    let words = ["secret", "pass", "token", "credential", "key", "auth"];
    name.len() <= 64 && words.iter().any(|it| name.to_lowercase().contains(it))
}

impl ToolList {
    /// Each of `items` holds entries joined by `|`.
    pub fn new(items: &[String]) -> Result<Self, BadTool> {
        let parse = |entry: &str| {
            let (name, prefix) = match entry.split_once('(') {
                Some((name, rest)) => (
                    name,
                    Some(
                        rest.strip_suffix(":*)")
                            .filter(|it| !it.trim().is_empty())?,
                    ),
                ),
                None => (entry, None),
            };
            let is_name = !name.is_empty()
                && name
                    .chars()
                    .all(|it| it.is_alphanumeric() || "_-.*".contains(it));
            is_name.then(|| (name.to_owned(), prefix.map(|it| it.trim().to_owned())))
        };
        let entries = items
            .iter()
            .flat_map(|it| it.split('|'))
            .map(str::trim)
            .filter(|it| !it.is_empty());
        entries
            .map(|it| parse(it).ok_or_else(|| BadTool(it.to_owned())))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// An empty list allows all. A prefix must open the command.
    pub fn allows(&self, tool: &ToolUse) -> bool {
        self.0.is_empty() || self.names(tool, tool.command.trim())
    }

    /// A prefix may open any part of the command, as in `cd x && git log`.
    pub fn denies(&self, tool: &ToolUse) -> bool {
        self.names(tool, tool.command.trim())
            || tool
                .commands
                .iter()
                .any(|it| self.names(tool, &it.words.join(" ")))
    }

    fn names(&self, tool: &ToolUse, command: &str) -> bool {
        let opens = |prefix: &String| {
            command
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
        };
        let is_named = |name: &str| {
            fits(name, &tool.name) || tool.name == "apply_patch" && matches!(name, "Edit" | "Write")
        };
        self.0
            .iter()
            .any(|(name, prefix)| is_named(name) && prefix.as_ref().is_none_or(opens))
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|it| it.strip_suffix(tail));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn bash(command: &str) -> ToolUse {
        ToolUse::new(
            "Bash",
            &json!({"command": command}),
            &Value::Null,
            Path::new(""),
        )
    }

    #[test]
    fn lists_match_names_patterns_and_whole_words() {
        let list = ToolList::new(&["Bash(rg:*)|Read".into(), "mcp__*__get*".into()]).unwrap();
        let named = |name| ToolUse::new(name, &Value::Null, &Value::Null, Path::new(""));
        assert!(list.allows(&bash("rg x")) && list.allows(&named("Read")));
        assert!(list.allows(&named("mcp__a__get_b")) && !list.allows(&named("mcp__a__put")));
        assert!(!list.allows(&bash("rgx")) && !list.allows(&bash("cd x && rg y")));
        assert!(list.denies(&bash("cd x && rg y")));
        for bad in ["Bash(rg", "Bash(:*)", "Read Write", "[\"Read\""] {
            assert!(ToolList::new(&[bad.into()]).is_err(), "{bad}");
        }
    }
}
