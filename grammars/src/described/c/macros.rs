//! Hides the macros that decorate declarations, which no grammar can tell from types.

use crate::described::conditionals::{self, blank};
use std::borrow::Cow;

/// Words that may stand before a function's name without being its type.
const QUALIFIERS: &str = "const constexpr enum explicit extern friend inline local static struct \
                          typedef union virtual volatile";

pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut input = conditionals::repair(text);
    let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        // The grammar wants a directive's line to end with its last word.
        let code = line.trim_ascii_end();
        if code.starts_with('#') && code.len() < line.len() {
            input.to_mut()[offset(line) + code.len()] = b'\n';
        }
        for word in decorations(line, lines.peek().copied().unwrap_or_default()) {
            blank(&mut input, offset(word)..offset(word) + word.len());
        }
    }
    input
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_macro(word: &str) -> bool {
    word.len() > 2
        && word.chars().all(is_letter)
        && !word.starts_with(|it: char| it.is_ascii_digit())
        && (word.starts_with("__") || !word.contains(char::is_lowercase))
}

fn decorations<'a>(line: &'a str, next: &str) -> Vec<&'a str> {
    let end = line.find(|it| !is_letter(it) && !" \t*&".contains(it)).unwrap_or(line.len());
    let mut words: Vec<_> =
        line[..end].split(|it| !is_letter(it)).filter(|it| !it.is_empty()).collect();
    let names_function =
        |line: &str| line.split_once('(').is_some_and(|it| it.0.trim_end().chars().all(is_letter));
    match (&words[..], line[end..].chars().next()) {
        // `class API Name {`
        (&["class" | "struct", word, name, ..], None | Some('{' | ':'))
            if is_macro(word) && name != "final" =>
        {
            return vec![word];
        }
        // `BEGIN_DECLARATIONS`, on a line of its own.
        (&[word], None)
            if is_macro(word)
                && line.trim_end() == word
                && !names_function(next)
                && !next.starts_with('}') =>
        {
            return vec![word];
        }
        // `API int CALL name(`, or the same with the name on the next line.
        (_, Some('(')) if !words.contains(&"return") && !words.contains(&"operator") => {
            words.truncate(words.len().saturating_sub(1))
        }
        (_, None) if names_function(next) && !line.starts_with([' ', '\t']) => {}
        _ => return Vec::new(),
    }
    words.retain(|word| !QUALIFIERS.split_whitespace().any(|it| it == *word));
    let spare = words.len().saturating_sub(1);
    words.into_iter().rev().filter(|word| is_macro(word)).take(spare).collect()
}

#[cfg(test)]
mod tests {
    use super::decorations;

    #[test]
    fn decorations_go_and_types_stay() {
        assert_eq!(decorations("API int CALL run(void)", ""), ["CALL", "API"]);
        assert_eq!(decorations("static BOOL WINAPI", "run(void)"), ["WINAPI"]);
        assert_eq!(decorations("class API Cart : Base {", ""), ["API"]);
        assert_eq!(decorations("BEGIN_DECL", ""), ["BEGIN_DECL"]);
        for line in ["static BOOL run(void)", "struct URL final {", "struct URL a;", "x = A * f(1)"]
        {
            assert_eq!(decorations(line, ""), [""; 0], "{line}");
        }
        assert_eq!(decorations("BOOL", "run(void)"), [""; 0]);
    }
}
