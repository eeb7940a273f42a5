//! Makes untrusted text safe to print, and cuts it to size.

use std::borrow::Cow;

/// Whether a character could start a line, drive a terminal, or hide or reorder text.
pub fn is_unsafe(letter: char) -> bool {
    letter.is_control()
        || matches!(
            letter,
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        )
        || matches!(letter, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// The text on one line, with each control character replaced.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_unsafe) {
        text.replace(is_unsafe, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Like [`printable`], and cut to about `bytes`.
pub fn capped(text: &str, bytes: usize) -> Cow<'_, str> {
    let text = printable(text);
    if text.len() <= bytes {
        return text;
    }
    format!("{}…", &text[..text.floor_char_boundary(bytes)]).into()
}

/// Like [`capped`], but keeps the end, which tells most about a path.
pub fn capped_path(path: &str, bytes: usize) -> Cow<'_, str> {
    let path = printable(path);
    if path.len() <= bytes {
        return path;
    }
    format!("…{}", &path[path.ceil_char_boundary(path.len() - bytes)..]).into()
}

/// The lines that fit into `bytes`, since half a line could end in half a line number. A first line
/// that is too long is cut.
pub fn whole_lines(text: &str, bytes: usize) -> &str {
    let head = &text[..text.floor_char_boundary(bytes)];
    if head.len() == text.len() {
        return text;
    }
    head.rsplit_once('\n').map_or(head, |(lines, _)| lines)
}

/// An error with its sources, on one line.
pub fn causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    let mut chain: Vec<_> = chain.map(ToString::to_string).collect();
    chain.dedup();
    chain.join(": ")
}

/// `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `7` or `7-12`.
pub fn line_range(first: u32, last: u32) -> String {
    if last > first {
        format!("{first}-{last}")
    } else {
        first.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_on_one_line_and_in_its_order() {
        assert_eq!(
            printable("a\nb\u{1b}[0m\u{202e}é"),
            "a\u{fffd}b\u{fffd}[0m\u{fffd}é"
        );
    }

    #[test]
    fn caps_fall_between_characters() {
        assert_eq!(capped("ééé", 3), "é…");
        assert_eq!(capped_path("ééé", 3), "…é");
    }

    #[test]
    fn long_text_is_cut_at_a_line_if_it_has_one() {
        assert_eq!(whole_lines("a 1-9\nb 10-25", 13), "a 1-9\nb 10-25");
        assert_eq!(whole_lines("a 1-9\nb 10-25", 12), "a 1-9");
        assert_eq!(whole_lines("ééé", 3), "é");
    }
}
