//! Picks from a prompt or an answer the few sentences that stand for it.

use super::prompts::is_pleasantry;
use super::words::{has_any, sentences_of, starts_with_any, unfenced_lines, words_of};
use crate::text::one_line;

/// A line with fewer plain words is a label, a setting or a line of a log.
const MIN_PROSE_WORDS: usize = 3;
/// Under such a heading, an answer says what was done.
#[rustfmt::skip]
const RESULT_HEADINGS: &[&str] = &[
    "changes", "fix", "solution", "the fix", "the solution", "what changed", "what i changed",
];
/// Such a label starts a list of what is left.
#[rustfmt::skip]
const OPEN_LABELS: &[&str] = &[
    "follow-up", "follow-ups", "left to do", "next step", "next steps", "not done", "open items",
    "outstanding", "remaining", "still missing", "still open", "still to do", "to do", "todo",
    "what remains", "what's left",
];
/// A sentence with one of these says what is left.
#[rustfmt::skip]
const OPEN_PHRASES: &[&str] = &[
    "could not run", "couldn't run", "did not run", "didn't run", "have not yet", "haven't",
    "not yet", "remains to be", "still fails", "still failing", "still need", "still needs",
    "still to do",
];
const MAX_LABEL_WORDS: usize = 4;
const MAX_OPEN_ITEMS: usize = 4;

/// The lines of a prompt that read like a person's writing.
pub fn request_lines(prompt: &str) -> impl Iterator<Item = &str> {
    unfenced_lines(prompt).filter(|line| is_prose(line))
}

/// About `bytes` of what a prompt asks, without what was pasted into it.
pub fn request_gist(prompt: &str, bytes: usize) -> String {
    if prompt.len() <= bytes {
        return one_line(prompt, bytes);
    }
    let gist = joined(request_lines(prompt), bytes);
    if gist.is_empty() {
        return one_line(prompt, bytes);
    }
    gist
}

/// About `bytes` of an answer: what it says was done, or else its start.
pub fn answer_gist(answer: &str, bytes: usize) -> String {
    let lines: Vec<_> = unfenced_lines(answer).collect();
    let is_result = |line: &&str| {
        label_of(line).is_some_and(|(label, _)| starts_with_any(&label, RESULT_HEADINGS))
    };
    let start = lines.iter().position(is_result).unwrap_or(0);

    let said = |lines: &[&str]| {
        let before_open = lines
            .iter()
            .take_while(|line| open_items_after(line).is_none());
        let sentences = before_open
            .filter(|line| !is_heading(line))
            .flat_map(|line| sentences_of(without_result_label(without_bullet(line))))
            .filter(|sentence| !is_pleasantry(sentence) && open_items_after(sentence).is_none());
        joined(sentences, bytes)
    };
    let gist = said(&lines[start..]);
    if gist.is_empty() { said(&lines) } else { gist }
}

/// What an answer says is left to do.
pub fn left_to_do(answer: &str) -> Vec<String> {
    let mut items = Vec::new();
    let mut is_in_list = false;
    for line in unfenced_lines(answer).filter(|line| !line.is_empty()) {
        let item = without_bullet(line);
        if is_in_list && !is_heading(line) && (item != line || items.is_empty()) {
            items.push(item);
            continue;
        }
        is_in_list = false;
        for sentence in sentences_of(item) {
            match open_items_after(sentence) {
                Some("") => is_in_list = true,
                Some(rest) => items.push(rest),
                None if has_any(&words_of(sentence), OPEN_PHRASES) => items.push(sentence),
                None => {}
            }
        }
    }
    items.truncate(MAX_OPEN_ITEMS);
    items.iter().map(|item| item.replace("**", "")).collect()
}

/// The rest of a line that starts with a label such as `Still to do:`.
fn open_items_after(line: &str) -> Option<&str> {
    let (label, rest) = label_of(line)?;
    starts_with_any(&label, OPEN_LABELS).then_some(rest)
}

/// `It rounds once.` for `**Fix:** It rounds once.`
fn without_result_label(line: &str) -> &str {
    match label_of(line) {
        Some((label, rest)) if starts_with_any(&label, RESULT_HEADINGS) => rest,
        _ => line,
    }
}

/// The words of a heading, or those before a colon, and the rest of the line.
fn label_of(line: &str) -> Option<(Vec<String>, &str)> {
    let (label, rest) = match line.split_once(':') {
        Some(parts) => parts,
        None if is_heading(line) => (line, ""),
        None => return None,
    };
    let words = words_of(label);
    (words.len() <= MAX_LABEL_WORDS).then(|| (words, rest.trim_start_matches(['*', ' '])))
}

fn is_heading(line: &str) -> bool {
    let is_bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
    line.starts_with('#') || is_bold
}

fn without_bullet(line: &str) -> &str {
    let unnumbered = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let marks: &[&str] = if unnumbered == line {
        &["- ", "* "]
    } else {
        &[". "]
    };
    let rest = marks.iter().find_map(|mark| unnumbered.strip_prefix(mark));
    rest.unwrap_or(line)
}

fn is_prose(line: &str) -> bool {
    let is_word = |token: &&str| {
        let word = token.trim_matches(|letter: char| letter.is_ascii_punctuation());
        !word.is_empty()
            && word
                .chars()
                .all(|letter| letter.is_alphabetic() || "'-".contains(letter))
    };
    let words = line.split_whitespace().filter(is_word).count();
    let first = line.split_whitespace().next().unwrap_or_default();
    let starts_as_log =
        first.starts_with(['[', '>', '$', '#']) || first.matches(char::is_numeric).count() > 3;
    words >= MIN_PROSE_WORDS && 2 * words >= line.split_whitespace().count() && !starts_as_log
}

/// The pieces on one line. It ends with a whole piece if that fills most of `bytes`.
fn joined<'a>(pieces: impl Iterator<Item = &'a str>, bytes: usize) -> String {
    let mut text = String::new();
    for piece in pieces {
        let is_over = text.len() + piece.len() > bytes;
        if is_over && 3 * text.len() >= 2 * bytes {
            break;
        }
        text.extend([&piece.replace("**", ""), " "]);
        if is_over {
            break;
        }
    }
    one_line(&text, bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_falls_into_what_was_done_and_what_is_left() {
        let answer = "Perfect! All done.\n## Problem\nIt rounded twice.\n## Fix\nIt now **rounds** once.\n\
                      ```\nx\n```\n**Still to do:**\n- the docs\n2. a test\n\nBye.";
        assert_eq!(answer_gist(answer, 200), "It now rounds once.");
        assert_eq!(left_to_do(answer), ["the docs", "a test"]);

        let short = "I added the cache. Still to do: expiry.";
        assert_eq!(answer_gist(short, 200), "I added the cache.");
        assert_eq!(left_to_do(short), ["expiry."]);
    }

    #[test]
    fn a_request_is_taken_from_below_a_log() {
        let prompt =
            "2026-01-05 INFO the worker is ready\n".repeat(9) + "id: 7\nWhy does it stall?";
        assert_eq!(request_gist(&prompt, 100), "Why does it stall?");
    }
}
