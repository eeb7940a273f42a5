//! Says in a few words what an edit did.

use super::policy::Policy;
use crate::surroundings::Surroundings;
use foreword_agent::TextChange;
use foreword_grammars::Language;
use foreword_memory::one_line;
use std::collections::HashSet;

/// The most that is quoted of one line.
const QUOTED_BYTES: usize = 70;
const COMMENT_STARTS: [&str; 5] = ["# ", "//", "/*", "* ", "\"\"\""];

/// The file that an edit has changed, as it is now.
pub struct EditedFile<'a> {
    pub path: &'a str,
    /// None if it cannot be read.
    pub text: Option<&'a str>,
}

/// The first line that an edit took out, and the first that it put in, both masked. Empty if there
/// is neither.
pub fn gist(change: &TextChange, file: &EditedFile, policy: &Policy) -> String {
    let old = policy.mask(&change.old);
    let new = policy.mask(&change.new);
    let mut removed = first_line_only_in(&old, &new).map(str::to_owned);
    let mut added = first_line_only_in(&new, &old).map(str::to_owned);

    // An edit is a fragment, and what marks its value as a secret may stand outside it.
    match surroundings_of(change, file) {
        Some(surroundings) => {
            removed = removed.map(|line| policy.mask_within(&line, &surroundings));
            added = added.map(|line| policy.mask_within(&line, &surroundings));
        }
        None if Language::of(file.path).is_none() => return String::new(),
        None => {}
    }

    match (
        removed.as_deref().map(start_of),
        added.as_deref().map(start_of),
    ) {
        (Some(removed), Some(added)) => format!("`{removed}` → `{added}`"),
        (None, Some(added)) => format!("added `{added}`"),
        (Some(removed), None) => format!("removed `{removed}`"),
        (None, None) => String::new(),
    }
}

/// Those of the first line that was put in, or else of one that was kept.
fn surroundings_of(change: &TextChange, file: &EditedFile) -> Option<Surroundings> {
    let sought = first_line_only_in(&change.new, &change.old)
        .or_else(|| first_line_only_in(&change.new, ""))?;
    let lines = Vec::from_iter(file.text?.lines());
    let index = lines.iter().position(|line| line.contains(sought))?;
    let (line_start, _) = lines[index].split_once(sought)?;
    Some(Surroundings::of(file.path, &lines, index).with_line_start(line_start))
}

fn first_line_only_in<'a>(text: &'a str, other: &str) -> Option<&'a str> {
    let other_lines: HashSet<_> = other.lines().map(str::trim).collect();
    let lines = text.lines().map(str::trim);
    // Code says more than the comment above it.
    let is_comment = |line: &&str| COMMENT_STARTS.iter().any(|start| line.starts_with(start));
    lines
        .filter(|line| !line.is_empty() && !other_lines.contains(line))
        .min_by_key(is_comment)
}

/// The start of a line. It keeps no part of a word, since `forget` would not find half a secret.
fn start_of(line: &str) -> String {
    // This cut falls well after the one below, which minds the words.
    let line = one_line(line, 4 * QUOTED_BYTES);
    if line.len() <= QUOTED_BYTES {
        return line;
    }

    let start = &line[..line.floor_char_boundary(QUOTED_BYTES + 1)];
    let last_space = start.rfind(' ');
    let end = last_space.or_else(|| start.find(['(', '"', '\'', '=']));
    format!("{}…", &start[..end.unwrap_or(0)])
}
