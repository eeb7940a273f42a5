//! Cuts text to size.

/// How far a cut moves to fall between words, so that it leaves no half of an unknown secret.
const SLACK: usize = 200;

/// At most about `bytes` of the text: its start and its end, where results and errors stand.
pub fn capped(text: &str, bytes: usize) -> String {
    let text = text.trim();
    if text.len() <= bytes {
        return text.to_owned();
    }
    let tail = &text[text.ceil_char_boundary(text.len() - bytes / 3)..];
    let start = tail
        .find(char::is_whitespace)
        .filter(|&at| at < SLACK)
        .unwrap_or(0);
    format!(
        "{} […] {}",
        head(text, bytes - bytes / 3),
        tail[start..].trim_start()
    )
}

/// The start of the text on one line that is safe to print, within about `bytes`.
pub fn one_line(text: &str, bytes: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        line.extend([
            if line.is_empty() { "" } else { " " },
            &foreword_base::text::printable(word),
        ]);
        if line.len() > bytes {
            return format!("{}…", head(&line, bytes));
        }
    }
    line
}

/// The text without a terminal's colour codes, which would run into the words beside them.
pub fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| {
        let piece = piece.trim_start_matches(|it: char| it.is_ascii_digit() || ";:?".contains(it));
        piece
            .strip_prefix(|it: char| it.is_ascii_alphabetic())
            .unwrap_or(piece)
    });
    std::iter::once(first).chain(rest).collect()
}

fn head(text: &str, bytes: usize) -> &str {
    let head = &text[..text.floor_char_boundary(bytes)];
    let end = head
        .rfind(char::is_whitespace)
        .filter(|at| head.len() - at < SLACK.min(bytes / 2));
    &head[..end.unwrap_or(head.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_words_or_else_between_characters() {
        assert_eq!(
            capped("one two three four five six seven", 22),
            "one two three […] seven"
        );
        assert_eq!(capped(&"語".repeat(9), 12), "語語 […] 語");
        assert_eq!(one_line("a\n b\u{1b} three four", 13), "a b\u{fffd} three…");
    }
}
