//! Decides what of an event is recorded, and masks it.

use crate::memory::Memory;
use anyhow::{Context, Result, ensure};
use foreword_agent::{ToolList, ToolUse};
use foreword_base::is_sensitive;
use foreword_grammars::content_hash;
use foreword_index::Filter;
use foreword_memory::{
    Anchor, Call, Entry, Kind, Redactor, capped, error_in, error_of_failure, one_line,
    without_colours, without_injected,
};
use std::path::Path;

const SPEECH_BYTES: usize = 6000;
const ARGUMENT_BYTES: usize = 1000;
const OUTPUT_BYTES: usize = 2000;
/// The file can be read again.
const READ_BYTES: usize = 300;
const GIST_BYTES: usize = 70;
const MAX_NAME_BYTES: usize = 200;
const MAX_ANCHORS: usize = 16;
/// A larger file is anchored by its path alone.
const MAX_HASHED_BYTES: u64 = 2 << 20;

/// The settings on capture, parsed. If they cannot be, nothing is recorded.
pub struct Policy<'a> {
    memory: &'a Memory,
    allowed: ToolList,
    denied: ToolList,
    paths: Filter,
    redactor: Redactor,
}

impl<'a> Policy<'a> {
    pub fn new(memory: &'a Memory) -> Result<Self> {
        let settings = &memory.settings;
        let paths = settings.capture_deny_paths.items();
        ensure!(
            !paths.iter().any(|it| it.starts_with("[\"")),
            "the setting `capture_deny_paths` is not a JSON array"
        );
        let paths = paths
            .iter()
            .flat_map(|it| it.split(','))
            .map(|it| it.trim().to_lowercase());
        // As in a shell, `*/private/*` means a folder of that name at any depth.
        let paths = paths.filter(|it| !it.is_empty()).map(|it| {
            if it.starts_with("*/") {
                format!("*{it}")
            } else {
                it
            }
        });
        Ok(Self {
            memory,
            allowed: ToolList::new(&settings.capture_tools.items())
                .context("the setting `capture_tools` is malformed")?,
            denied: ToolList::new(&settings.capture_deny_tools.items())
                .context("the setting `capture_deny_tools` is malformed")?,
            paths: Filter::new(&[], &paths.collect::<Vec<_>>())
                .context("the setting `capture_deny_paths` is malformed")?,
            redactor: memory.redactor()?,
        })
    }

    /// A prompt or an answer.
    pub fn speech(&self, kind: Kind, text: &str) -> Option<Entry> {
        let text = capped(&self.clean(text), SPEECH_BYTES);
        (!text.is_empty()).then(|| self.memory.entry(kind, text))
    }

    /// What went wrong, if a command failed.
    pub fn error(&self, tool: &ToolUse) -> Option<String> {
        let output = || self.clean(&self.without_sensitive_lines(&tool.output));
        match tool.failed {
            Some(true) => Some(error_of_failure(&output())),
            // `grep Error` prints errors without failing.
            None if tool.may_change() => error_in(&output()),
            _ => None,
        }
    }

    pub fn command(&self, tool: &ToolUse) -> String {
        capped(&self.clean(&tool.command), ARGUMENT_BYTES)
    }

    pub fn call(&self, tool: &ToolUse, error: Option<&str>) -> Option<Entry> {
        let is_private = || {
            tool.possible_paths().any(|word| {
                self.is_private(Path::new(word), tool.paths.len() + tool.command.len() < 400)
            })
        };
        if !self.allowed.allows(tool) || self.denied.denies(tool) || is_private() {
            return None;
        }
        let room = if tool.name == "Read" {
            READ_BYTES
        } else {
            OUTPUT_BYTES
        };
        let arguments = capped(&self.clean(&tool.arguments), ARGUMENT_BYTES);
        let output = capped(
            &self.clean(&self.without_sensitive_lines(&tool.output)),
            room,
        );
        let name = one_line(&tool.name, 100);
        let text = format!("{name}: {arguments}\n{output}")
            .trim_end()
            .to_owned();
        let anchors = tool
            .paths
            .iter()
            .take(MAX_ANCHORS)
            .filter_map(|path| self.anchor(path, tool.edits));
        let call = Call {
            tool: name,
            command: self.command(tool),
            failed: error.is_some(),
            error: error.unwrap_or_default().to_owned(),
            changed: tool.may_change(),
            edit: gist(&self.clean(&tool.change.0), &self.clean(&tool.change.1)),
        };
        Some(Entry {
            anchors: anchors.collect(),
            call: Some(call),
            ..self.memory.entry(Kind::Tool, text)
        })
    }

    fn clean(&self, text: &str) -> String {
        self.redactor.redact(&without_injected(text))
    }

    /// With `follow`, a link to a private file is private too.
    fn is_private(&self, path: &Path, follow: bool) -> bool {
        let root = self.memory.tree.root();
        let is_listed = |path: &Path| {
            let name = path
                .strip_prefix(root)
                .unwrap_or(path)
                .to_string_lossy()
                .to_lowercase()
                .replace('\\', "/");
            is_sensitive(path)
                || self
                    .paths
                    .excludes(name.trim_start_matches("./").trim_start_matches('/'))
        };
        is_listed(path)
            || follow
                && root
                    .join(path)
                    .canonicalize()
                    .is_ok_and(|real| is_listed(&real))
    }

    /// A search through a folder prints lines of its sensitive files, each after the file's name,
    /// and a diff prints them under it.
    fn without_sensitive_lines(&self, output: &str) -> String {
        let is_private = |name: &str| self.is_private(Path::new(name), false);
        let is_found = |line: &str| {
            let line = line.trim_start_matches("content: ");
            let head = &line[..line.floor_char_boundary(MAX_NAME_BYTES)];
            let head = head.split_inclusive([' ', ':']).next().unwrap_or_default();
            // A match has `:` after the name, and a line of context has `-`.
            head.match_indices([':', '-'])
                .any(|(at, _)| at > 0 && is_private(&head[..at]))
        };
        let mut is_in_private_diff = false;
        let is_kept = |line: &&str| {
            if let Some(names) = line.strip_prefix("diff -") {
                let mut names = names.split_whitespace().map(|it| it.trim_matches('"'));
                is_in_private_diff = names.any(|it| {
                    is_private(
                        it.strip_prefix("a/")
                            .or(it.strip_prefix("b/"))
                            .unwrap_or(it),
                    )
                });
            } else if line.starts_with("commit ") {
                is_in_private_diff = false;
            }
            !is_in_private_diff && !is_found(line)
        };
        without_colours(output)
            .split_inclusive('\n')
            .filter(is_kept)
            .collect()
    }

    fn anchor(&self, path: &Path, is_edited: bool) -> Option<Anchor> {
        let name = self.memory.tree.relative(path).filter(|_| !path.is_dir())?;
        let is_hashed = is_edited && path.metadata().is_ok_and(|it| it.len() <= MAX_HASHED_BYTES);
        let bytes = is_hashed
            .then(|| self.memory.tree.read(&name).ok()?)
            .flatten();
        let name = self.redactor.redact(&name);
        Some(match bytes {
            Some(bytes) => Anchor::on_content(&name, content_hash(&bytes)),
            None => Anchor {
                path: name,
                ..Anchor::default()
            },
        })
    }
}

/// The first line that an edit took out, and the first that it put in.
fn gist(old: &str, new: &str) -> String {
    let only_in = |text: &str, other: &str| {
        let other: std::collections::HashSet<_> = other.lines().map(str::trim).collect();
        text.lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !other.contains(line))
            .map(whole_words)
    };
    match (only_in(old, new), only_in(new, old)) {
        (Some(old), Some(new)) => format!("`{old}` → `{new}`"),
        (None, Some(new)) => format!("added `{new}`"),
        (Some(old), None) => format!("removed `{old}`"),
        (None, None) => String::new(),
    }
}

/// The start of a line. It keeps no part of a word, since `forget` would not find half a secret.
fn whole_words(line: &str) -> String {
    let line = one_line(line, 4 * GIST_BYTES);
    if line.len() <= GIST_BYTES {
        return line;
    }
    let head = &line[..line.floor_char_boundary(GIST_BYTES + 1)];
    let end = head.rfind(' ').or_else(|| head.find(['(', '"', '\'', '=']));
    format!("{}…", &head[..end.unwrap_or(0)])
}
