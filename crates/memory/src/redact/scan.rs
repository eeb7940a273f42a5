//! The small scanners that the rules share. They compare bytes, and know only ASCII case.

use std::ops::Range;

/// No rule looks further back from a word than this.
const LOOK_BACK_BYTES: usize = 300;

/// The runs of letters, digits, `_` and `-`. A word may be empty, as after a lone `\n`.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = end + bytes[end..].iter().position(|&byte| is_word_byte(byte))?;
        end = start + prefix_length(&text[start..], is_word_byte);
        // In JSON or a string literal, the `n` of `\n` is no part of the word.
        if start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]) {
            start += 1;
        }
        Some(start..end)
    })
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// How many bytes at the start are wanted. `is_wanted` must treat all bytes above ASCII alike, so
/// that this ends between characters.
pub fn prefix_length(text: &str, is_wanted: impl Fn(u8) -> bool) -> usize {
    text.bytes()
        .position(|byte| !is_wanted(byte))
        .unwrap_or(text.len())
}

/// The bytes that [`prefix_length`] counts.
pub fn take_while(text: &str, is_wanted: impl Fn(u8) -> bool) -> &str {
    &text[..prefix_length(text, is_wanted)]
}

/// The text before the first of `stops`, which are ASCII.
pub fn take_until<'a>(text: &'a str, stops: &[u8]) -> &'a str {
    take_while(text, |byte| !stops.contains(&byte))
}

/// The text before the first white space or quotation mark.
pub fn unquoted_word(text: &str) -> &str {
    take_while(text, |byte| {
        !byte.is_ascii_whitespace() && !b"\"'`".contains(&byte)
    })
}

pub fn starts_with_any_case(text: &str, prefix: &str) -> bool {
    let start = text.as_bytes().get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

pub fn ends_with_any_case(text: &str, suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

/// Whether `word` is one of `list`, in any case.
pub fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// True for empty text too.
pub fn is_all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it has no small letter, like the name of an environment variable.
pub fn is_upper_case(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// The end of the text before a word, which is all that a rule looks back at.
pub fn look_back(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(LOOK_BACK_BYTES))..]
}

/// The word's own line, up to the word.
pub fn line_before(before: &str) -> &str {
    look_back(before).rsplit('\n').next().unwrap_or_default()
}

/// The length of a line's indentation, with a list's dash and a diff's sign.
pub fn indent(line: &str) -> usize {
    prefix_length(line, |byte| b" \t+-".contains(&byte))
}

pub fn is_only_indent(line: &str) -> bool {
    indent(line) == line.len()
}
