//! The settings that select tool calls by name: `capture_tools` and `capture_deny_tools`.

use crate::tool::ToolCall;
use globset::{Glob, GlobSet};

/// A list of names, patterns with `*`, and entries such as `Bash(git log:*)`.
pub struct ToolList {
    selectors: Vec<Selector>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a tool's name, a pattern with `*`, or `Bash(command:*)`")]
pub struct BadTool(String);

/// One entry of the list.
struct Selector {
    name: NamePattern,
    /// The words that the command must start with.
    command_prefix: Option<String>,
}

enum NamePattern {
    /// Most entries are plain names, for which a hook need not compile anything.
    Exact(String),
    /// A set of one glob. Unlike a single matcher, a set that is too large fails without a panic.
    Glob(GlobSet),
}

impl ToolList {
    /// Each of `items` holds entries joined by `|`.
    pub fn new(items: &[String]) -> Result<Self, BadTool> {
        let mut selectors = Vec::new();
        for entry in items.iter().flat_map(|item| item.split('|')) {
            let entry = entry.trim();
            if entry.is_empty() {
                continue;
            }
            let selector = Selector::parse(entry).ok_or_else(|| BadTool(entry.to_owned()))?;
            selectors.push(selector);
        }
        Ok(Self { selectors })
    }

    /// As a list of what is allowed. An empty list allows all, and a prefix must start the whole
    /// command line.
    pub fn allows(&self, call: &ToolCall) -> bool {
        self.selectors.is_empty() || self.selects(call, command_line(call))
    }

    /// As a list of what is denied. A prefix may start any part of the command line, as `git log`
    /// does in `cd x && git log`.
    pub fn denies(&self, call: &ToolCall) -> bool {
        let mut parts = call.simple_commands.iter();
        self.selects(call, command_line(call))
            || parts.any(|part| self.selects(call, &part.words.join(" ")))
    }

    fn selects(&self, call: &ToolCall, command: &str) -> bool {
        let mut selectors = self.selectors.iter();
        selectors.any(|selector| selector.name.matches(call) && selector.matches_command(command))
    }
}

fn command_line(call: &ToolCall) -> &str {
    call.command.as_deref().unwrap_or_default().trim()
}

impl Selector {
    fn parse(entry: &str) -> Option<Self> {
        let Some((name, rest)) = entry.split_once('(') else {
            return Some(Self {
                name: NamePattern::parse(entry)?,
                command_prefix: None,
            });
        };

        let prefix = rest.strip_suffix(":*)")?.trim();
        if prefix.is_empty() {
            return None;
        }
        Some(Self {
            name: NamePattern::parse(name)?,
            command_prefix: Some(prefix.to_owned()),
        })
    }

    fn matches_command(&self, command: &str) -> bool {
        let Some(prefix) = &self.command_prefix else {
            return true;
        };
        command
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
    }
}

impl NamePattern {
    fn parse(text: &str) -> Option<Self> {
        // Of the signs that mean something in a glob, only `*` passes.
        let is_allowed = |letter: char| letter.is_alphanumeric() || "_-.*".contains(letter);
        if text.is_empty() || !text.chars().all(is_allowed) {
            return None;
        }
        if !text.contains('*') {
            return Some(Self::Exact(text.to_owned()));
        }
        let glob = Glob::new(text).ok()?;
        GlobSet::new([glob]).ok().map(Self::Glob)
    }

    fn matches(&self, call: &ToolCall) -> bool {
        match self {
            Self::Exact(name) => *name == call.name || call.aliases.contains(&name.as_str()),
            Self::Glob(glob) => glob.is_match(&call.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> ToolCall {
        ToolCall {
            name: name.to_owned(),
            ..ToolCall::default()
        }
    }

    fn bash(command: &str) -> ToolCall {
        ToolCall {
            command: Some(command.to_owned()),
            simple_commands: foreword_shell::simple_commands(command),
            ..named("Bash")
        }
    }

    fn list(entries: &str) -> ToolList {
        ToolList::new(&[entries.to_owned()]).unwrap()
    }

    #[test]
    fn lists_match_names_patterns_and_whole_words() {
        let list = ToolList::new(&["Bash(rg:*)|Read".into(), "mcp__*__get*".into()]).unwrap();
        assert!(list.allows(&bash("rg x")));
        assert!(list.allows(&named("Read")));
        assert!(list.allows(&named("mcp__a__get_b")));
        assert!(!list.allows(&named("mcp__a__put")));
        assert!(!list.allows(&bash("rgx")));
        assert!(!list.allows(&bash("cd x && rg y")));
        assert!(list.denies(&bash("cd x && rg y")));
    }

    #[test]
    fn a_star_stands_for_any_text() {
        for (pattern, name) in [
            ("*", "Read"),
            ("**", "a/b"),
            ("a**b", "ab"),
            ("*.get", "files.get"),
            ("mcp__*", "mcp__a/b"),
            ("*é*", "café"),
        ] {
            assert!(list(pattern).allows(&named(name)), "{pattern}");
        }
        for (pattern, name) in [("a*a", "a"), ("read*", "Read"), ("a.*", "ab")] {
            assert!(!list(pattern).allows(&named(name)), "{pattern}");
        }
    }

    #[test]
    fn an_alias_is_selected_by_name_but_not_by_pattern() {
        let patch = ToolCall {
            aliases: &["Edit"],
            ..named("apply_patch")
        };
        assert!(list("Edit").denies(&patch));
        assert!(!list("Ed*").denies(&patch));
    }

    #[test]
    fn a_malformed_entry_is_refused() {
        for entry in ["Bash(rg", "Bash(:*)", "Read Write", "[\"Read\"", "Rea?"] {
            assert!(ToolList::new(&[entry.into()]).is_err(), "{entry}");
        }
    }
}
