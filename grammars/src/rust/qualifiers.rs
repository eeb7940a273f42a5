//! Turns source text, such as a `cfg` or the trait of an `impl`, into a part of a symbol's name.

/// How much of the text is kept.
const MAX_BYTES: usize = 80;

/// The text on one short line. It has no comments, which must not reach the facts, no quotes, and
/// no dots, which separate the parts of a qualified name. Spaces stay only between two words.
pub fn compact(text: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';

    let mut short = String::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (code, after_comment) = split_at_comment(rest);
        rest = after_comment;
        for token in code.split_whitespace() {
            if short.ends_with(is_word) && token.starts_with(is_word) {
                short.push(' ');
            }
            short.extend(token.chars().filter(|letter| !matches!(letter, '"' | '.')));
            if short.len() > MAX_BYTES {
                short.truncate(short.floor_char_boundary(MAX_BYTES));
                return short;
            }
        }
    }
    short
}

/// The text before the first comment, and the text after it.
fn split_at_comment(text: &str) -> (&str, &str) {
    for (start, _) in text.match_indices('/') {
        let (code, comment) = text.split_at(start);
        let at_end = if comment.starts_with("//") {
            comment.split_once('\n')
        } else if comment.starts_with("/*") {
            // Block comments nest, so all up to the last `*/` is dropped.
            comment.rsplit_once("*/")
        } else {
            continue;
        };
        return (code, at_end.map_or("", |(_, after)| after));
    }
    (text, "")
}
