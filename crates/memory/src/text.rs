//! Shortens captured text at word boundaries, and cleans it for storing and printing.

use foreword_base::text::printable;

/// Stands where [`head_and_tail`] has left out the middle of a text.
pub const OMISSION: &str = " […] ";

/// How far a cut moves to fall between words, so that it leaves no half of an unknown secret.
const SLACK_BYTES: usize = 200;

/// At most about `bytes` of the text: its start, and a third from its end, where results and
/// errors stand.
pub fn head_and_tail(text: &str, bytes: usize) -> String {
    let text = text.trim();
    if text.len() <= bytes {
        return text.to_owned();
    }
    let tail_bytes = bytes / 3;
    format!(
        "{}{OMISSION}{}",
        head(text, bytes - tail_bytes),
        tail(text, tail_bytes)
    )
}

/// The start of the text on one line that is safe to print, within about `bytes`.
pub fn one_line(text: &str, bytes: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(&printable(word));
        if line.len() > bytes {
            return format!("{}…", head(&line, bytes));
        }
    }
    line
}

/// The text without a terminal's colour codes, which would run into the words beside them.
pub fn without_colours(text: &str) -> String {
    let is_parameter = |letter: char| letter.is_ascii_digit() || ";:?".contains(letter);
    let is_command = |letter: char| letter.is_ascii_alphabetic();

    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let piece = piece.trim_start_matches(is_parameter);
        plain.push_str(piece.strip_prefix(is_command).unwrap_or(piece));
    }
    plain
}

/// The first `bytes`, without a last word that they cut, unless that word is long.
fn head(text: &str, bytes: usize) -> &str {
    let head = &text[..text.floor_char_boundary(bytes)];
    match head.rfind(char::is_whitespace) {
        Some(space) if head.len() - space < SLACK_BYTES.min(bytes / 2) => &head[..space],
        _ => head,
    }
}

/// The last `bytes`, without a first word that they cut, unless that word is long.
fn tail(text: &str, bytes: usize) -> &str {
    let tail = &text[text.ceil_char_boundary(text.len() - bytes)..];
    match tail.find(char::is_whitespace) {
        Some(space) if space < SLACK_BYTES => tail[space..].trim_start(),
        _ => tail,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_words_or_else_between_characters() {
        assert_eq!(
            head_and_tail("one two three four five six seven", 22),
            "one two three […] seven"
        );
        assert_eq!(head_and_tail(&"語".repeat(9), 12), "語語 […] 語");
        assert_eq!(one_line("a\n b\u{1b} three four", 13), "a b\u{fffd} three…");
    }
}
