//! Finds the scripts of a component: its `<script>` elements, and Astro's front matter.

use super::names::is_name_char;
use crate::language::Language;
use std::ops::Range;

/// Svelte's runes that have members, as in `$state.raw(...)`.
const RUNES_WITH_MEMBERS: [&str; 5] = ["state.", "derived.", "effect.", "props.", "inspect."];

pub struct Script<'s> {
    /// The text of its opening tag after `<script`. Front matter has none.
    pub attributes: &'s str,
    /// Where its code stands in the file.
    pub range: Range<usize>,
}

impl Script<'_> {
    /// Whether it is like `<script type="application/json">`, and holds no code.
    fn is_data(&self) -> bool {
        let has = |word: &str| self.attributes.contains(word);
        has("type=") && (has("json") || has("importmap") || has("template"))
    }
}

/// The scripts that hold code, in order.
pub fn find(text: &str, language: Language) -> Vec<Script<'_>> {
    let mut scripts = Vec::new();
    let mut offset = 0;
    if language == Language::Astro
        && let Some(range) = front_matter(text)
    {
        offset = range.end;
        scripts.push(Script {
            attributes: "",
            range,
        });
    }

    while let Some(script) = next_element(text, offset) {
        offset = script.range.end;
        if !script.is_data() {
            scripts.push(script);
        }
    }
    scripts
}

/// The code between the two lines of `---` at the top of an Astro file.
fn front_matter(text: &str) -> Option<Range<usize>> {
    let rest = text.trim_start().strip_prefix("---")?;
    let start = text.len() - rest.len();
    Some(start..start + rest.find("\n---")?)
}

/// The first `<script>` from `offset` on, outside comments.
fn next_element(text: &str, mut offset: usize) -> Option<Script<'_>> {
    let after_name = loop {
        offset += text[offset..].find('<')? + 1;
        let tag = &text[offset..];
        if tag.starts_with("!--") {
            offset += tag.find("-->")?;
        } else if let Some(rest) = tag.strip_prefix("script")
            && rest.starts_with(|next: char| next == '>' || next.is_whitespace())
        {
            break rest;
        }
    };

    let attributes = &after_name[..end_of_tag(after_name)?];
    let start = text.len() - after_name.len() + attributes.len() + 1;
    let end = if attributes.ends_with('/') {
        start
    } else {
        start + text[start..].find("</script")?
    };
    Some(Script {
        attributes,
        range: start..end,
    })
}

/// The offset of the `>` that ends a tag. An attribute such as `generic="T extends A<B>"` may hold
/// another.
fn end_of_tag(tag: &str) -> Option<usize> {
    let mut open_quote = None;
    for (offset, byte) in tag.bytes().enumerate() {
        match open_quote {
            Some(quote) if quote == byte => open_quote = None,
            None if byte == b'"' || byte == b'\'' => open_quote = Some(byte),
            None if byte == b'>' => return Some(offset),
            _ => {}
        }
    }
    None
}

/// Appends a Svelte script with a space for the `$` of `$cart`, which reads the store `cart`.
pub fn push_without_store_marks(script: &str, code: &mut String) {
    let mut copied = 0;
    for (offset, _) in script.match_indices('$') {
        if is_store_mark(&script[..offset], &script[offset + 1..]) {
            code.push_str(&script[copied..offset]);
            code.push(' ');
            copied = offset + 1;
        }
    }
    code.push_str(&script[copied..]);
}

/// Whether the `$` between `before` and `after` marks a store.
fn is_store_mark(before: &str, after: &str) -> bool {
    // It may be part of a name, or start a string or a regular expression.
    let is_inside_a_token = before.ends_with(|last| is_name_char(last) || "\\'\"`/".contains(last));
    if is_inside_a_token || !after.starts_with(char::is_alphabetic) {
        return false;
    }
    // A rune such as `$state` is always called.
    let is_called = after
        .trim_start_matches(is_name_char)
        .starts_with(['(', '<']);
    let is_rune = is_called
        || RUNES_WITH_MEMBERS
            .iter()
            .any(|rune| after.starts_with(rune));
    !is_rune
}
