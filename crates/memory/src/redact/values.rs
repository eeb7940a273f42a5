//! Reads what follows a name: the separator, and a value that is quoted or a YAML block.

use super::scan::{indent, is_word_byte, line_before, prefix_length, take_until};

/// The longer ones come first. `:**` ends a bold label in Markdown.
const SIGNS: [&str; 8] = ["===", "==", "=>", ":=", "::", ":**", "=", ":"];
/// The longer ones come first. `\"` opens a string inside a JSON string.
const QUOTES: [&str; 5] = [TRIPLE_QUOTE, "\\\"", "\"", "'", "`"];
const TRIPLE_QUOTE: &str = "\"\"\"";

/// What joins a name to its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    /// `=` without spaces, as in a shell, a settings file or a URL's query.
    BareEquals,
    /// `:` right after the name, as in YAML and JSON.
    Colon,
    /// The word "is", as in a sentence.
    Is,
    /// Any other sign, or the space after a flag.
    Other,
}

/// The separator at the start of the text `after` a name, and the text from the value on.
pub fn split_at_separator(after: &str) -> Option<(Separator, &str)> {
    // The name may be quoted, as in `"name":`, `env['NAME'] =` and `**name**:`.
    let after = after.trim_start_matches(['\\', '"', '\'', '`', '*']);
    let after = after.strip_prefix(']').unwrap_or(after);

    let from_sign = after.trim_start_matches([' ', '\t']);
    let sign = SIGNS.into_iter().find(|sign| from_sign.starts_with(sign))?;
    let mut value = from_sign[sign.len()..].trim_start_matches([' ', '\t']);

    let is_path = sign == "::";
    let is_comparison_with_code = sign.starts_with("==") && quoted(value).is_none();
    if is_path || is_comparison_with_code {
        return None;
    }
    if sign.starts_with(':') {
        value = after_type_annotation(value).unwrap_or(value);
    }

    let separator = match &after[..after.len() - value.len()] {
        "=" => Separator::BareEquals,
        spelling if spelling.trim_end() == ":" => Separator::Colon,
        _ => Separator::Other,
    };
    Some((separator, value))
}

/// For `password: str = "…"`, the text from the string on.
fn after_type_annotation(text: &str) -> Option<&str> {
    let type_length = prefix_length(text, |byte| is_word_byte(byte) || b"&[]<>".contains(&byte));
    text[type_length..].strip_prefix(" = ")
}

/// The inside of the string that `text` starts with. One that is not closed ends with its line, or
/// if it has triple quotes, with the text.
pub fn quoted(text: &str) -> Option<&str> {
    let text = text.strip_prefix(['b', 'r', 'f']).unwrap_or(text);
    let quote = QUOTES.into_iter().find(|quote| text.starts_with(quote))?;
    let mut inside = &text[quote.len()..];
    if quote != TRIPLE_QUOTE {
        inside = take_until(inside, b"\n");
    }

    for (end, _) in inside.match_indices(quote) {
        let is_escaped = quote.len() == 1 && inside[..end].ends_with('\\');
        if !is_escaped {
            return Some(&inside[..end]);
        }
    }
    Some(inside)
}

/// The lines of a YAML block, if `text` opens one. `before` is the text before its key.
pub fn yaml_block<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let (indicators, lines) = text.strip_prefix(['|', '>'])?.split_once('\n')?;
    if !indicators.trim_matches(['-', '+', ' ', '\r']).is_empty() {
        return None;
    }
    let key_indent = indent(line_before(before));
    let length = lines
        .split_inclusive('\n')
        .take_while(|line| indent(line) > key_indent || line.trim().is_empty())
        .map(str::len)
        .sum();
    Some(lines[..length].trim())
}

/// A stand-in for a value that is kept elsewhere, or one that is masked already.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || name
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    });
    let is_template = value.starts_with("{{")
        || (value.starts_with('{') && value.ends_with('}'))
        || (value.starts_with('<') && value.ends_with('>'));
    let is_masked = value.starts_with("[redacted:")
        || value.starts_with("[private")
        || value.chars().all(|letter| "*.…".contains(letter));
    is_variable || is_template || is_masked
}
