//! Finds the code that a tool call read or changed.

use super::policy::Policy;
use super::project::ProjectFiles;
use foreword_agent::{TextChange, ToolCall, ToolKind, ToolOutcome};
use foreword_grammars::{Language, extract};
use foreword_graph::Kind;
use foreword_memory::Anchor;
use std::collections::HashSet;

const MAX_FILES: usize = 16;
/// Symbols are sought in so many files of one edit, since each is parsed for that.
const MAX_PARSED_FILES: usize = 2;
const MAX_SYMBOLS: usize = 4;
const MAX_SOUGHT_LINES: usize = 64;

/// The project's files that the call names, or that its command writes. Those that it changed get
/// the hash of their new content, and are followed by the symbols that an edit changed.
pub fn anchors(call: &ToolCall, policy: &Policy, files: &impl ProjectFiles) -> Vec<Anchor> {
    let mut written = call.written_files();
    // Any other file is most likely a log.
    written.retain(|file| file.to_str().and_then(Language::of).is_some());
    let is_change = call.kind == ToolKind::Edit || !written.is_empty();

    let mut anchors = Vec::new();
    let mut symbols = Vec::new();
    for (index, file) in call
        .paths
        .iter()
        .chain(&written)
        .take(MAX_FILES)
        .enumerate()
    {
        let Some(name) = files.repository_path(file) else {
            continue;
        };
        let path = policy.mask_path(&name);
        let hash = if is_change {
            files.content_hash(&name)
        } else {
            None
        };
        let Some(hash) = hash else {
            anchors.push(Anchor {
                path,
                ..Anchor::default()
            });
            continue;
        };
        anchors.push(Anchor::on_content(&path, hash));

        if index < MAX_PARSED_FILES && call.outcome != ToolOutcome::Failed {
            for (symbol, body_hash) in changed_symbols(&name, &call.change, files) {
                symbols.push(Anchor::on_body(
                    &path,
                    &policy.mask_path(&symbol),
                    body_hash,
                ));
            }
        }
    }
    anchors.extend(symbols);
    anchors
}

/// The qualified name and the body's hash of the innermost symbol around each changed line.
fn changed_symbols(
    path: &str,
    change: &TextChange,
    files: &impl ProjectFiles,
) -> Vec<(String, u64)> {
    let Some((language, text)) = Language::of(path).zip(files.text(path)) else {
        return Vec::new();
    };
    let lines = changed_lines(change, &text);
    if lines.is_empty() {
        return Vec::new();
    }

    let parsed = extract(language, text.as_bytes());
    let facts = parsed.view();
    let mut symbols = Vec::new();
    for line in lines {
        let definitions = facts.symbols().map(|(_, definition)| definition);
        let innermost = definitions
            .filter(|definition| !matches!(definition.kind, Kind::File | Kind::Impl))
            .filter(|definition| (definition.first_line..=definition.last_line).contains(&line))
            .min_by_key(|definition| definition.last_line - definition.first_line);
        if let Some(definition) = innermost {
            let symbol = (
                facts.text(definition.qualified).to_owned(),
                definition.body_hash,
            );
            if !symbols.contains(&symbol) && symbols.len() < MAX_SYMBOLS {
                symbols.push(symbol);
            }
        }
    }
    symbols
}

/// The numbers of the lines of `text` that an edit has put in. If it only took some out, the first
/// that it kept. A line whose place is in doubt is left out.
fn changed_lines(change: &TextChange, text: &str) -> Vec<u32> {
    let old: HashSet<_> = change.old.lines().map(str::trim).collect();
    let new: Vec<_> = change.new.lines().map(str::trim).collect();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    if new.iter().all(|line| line.is_empty()) {
        return Vec::new();
    }

    let mut added: Vec<_> = (0..new.len())
        .filter(|&index| !new[index].is_empty() && !old.contains(new[index]))
        .collect();
    if added.is_empty() {
        added.extend(new.iter().position(|line| !line.is_empty()));
    }
    // An edit may start and end inside a line.
    let is_block = |window: &[&str]| {
        window
            .iter()
            .zip(&new)
            .all(|(line, part)| line.contains(part))
    };
    let indices: Vec<_> = match only_position(lines.windows(new.len()), is_block) {
        Some(start) => added.iter().map(|index| start + index).collect(),
        // A patch gives its lines without those between them.
        None => added
            .iter()
            .take(MAX_SOUGHT_LINES)
            .filter_map(|&index| only_position(lines.iter(), |line| *line == new[index]))
            .collect(),
    };
    indices.into_iter().map(|index| index as u32 + 1).collect()
}

fn only_position<T>(
    items: impl Iterator<Item = T>,
    is_wanted: impl Fn(T) -> bool,
) -> Option<usize> {
    let mut found = items
        .enumerate()
        .filter_map(|(index, item)| is_wanted(item).then_some(index));
    let first = found.next()?;
    found.next().is_none().then_some(first)
}
