//! Says in a few words what an edit did.

use foreword_memory::one_line;
use std::collections::HashSet;

/// The most that is quoted of one line.
const QUOTED_BYTES: usize = 70;

/// The first line that an edit took out, and the first that it put in. Empty if there is neither.
pub fn gist(old: &str, new: &str) -> String {
    let removed = first_line_only_in(old, new).map(start_of);
    let added = first_line_only_in(new, old).map(start_of);
    match (removed, added) {
        (Some(removed), Some(added)) => format!("`{removed}` → `{added}`"),
        (None, Some(added)) => format!("added `{added}`"),
        (Some(removed), None) => format!("removed `{removed}`"),
        (None, None) => String::new(),
    }
}

fn first_line_only_in<'a>(text: &'a str, other: &str) -> Option<&'a str> {
    let other_lines: HashSet<_> = other.lines().map(str::trim).collect();
    let mut lines = text.lines().map(str::trim);
    lines.find(|line| !line.is_empty() && !other_lines.contains(line))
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
