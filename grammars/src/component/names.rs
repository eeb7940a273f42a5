//! A small scanner for the JavaScript in a component's markup. It finds names, and passes over
//! strings, comments and regular expressions.

/// How far on its line the end of a string is sought.
const MAX_STRING_BYTES: usize = 2000;

/// A name such as `cart.items.add`, with the rest of its expression on either side.
pub struct Name<'s> {
    pub path: &'s str,
    pub before: &'s str,
    pub after: &'s str,
}

/// What the `>` of a tag means in an expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Elements {
    /// Expressions hold no elements, so it is an operator.
    Absent,
    /// Expressions may hold elements, as in Astro, so what follows a tag is text.
    Allowed,
}

/// The names in an expression, in order.
pub struct Names<'s> {
    code: &'s str,
    elements: Elements,
    offset: usize,
    /// For each open template string, the braces that are open in its `${`. With none, the scanner
    /// is in the string's text.
    templates: Vec<usize>,
}

impl<'s> Names<'s> {
    pub fn new(code: &'s str, elements: Elements) -> Self {
        Self {
            code,
            elements,
            offset: 0,
            templates: Vec::new(),
        }
    }

    /// How many bytes of a template string's text to pass over.
    fn step_in_template(&mut self, first: char, rest: &str) -> usize {
        if first == '`' {
            self.templates.pop();
        } else if rest.starts_with("${")
            && let Some(open_braces) = self.templates.last_mut()
        {
            *open_braces = 1;
            return 2;
        }
        first.len_utf8()
    }

    /// How many bytes of code to pass over, where no name starts.
    fn step_in_code(&mut self, first: char, before: &str, rest: &str) -> usize {
        match (first, self.templates.last_mut()) {
            ('`', _) => self.templates.push(0),
            ('{', Some(open_braces)) => *open_braces += 1,
            ('}', Some(open_braces)) => *open_braces -= 1,
            ('>', _) if self.elements == Elements::Allowed && !before.ends_with([' ', '=']) => {
                return rest.find(['<', '{']).unwrap_or(rest.len());
            }
            ('/', _) if starts_regex(before, rest) => return regex_length(rest).unwrap_or(1),
            _ => {
                if let Some(length) = literal_length(rest.as_bytes()) {
                    return rest.ceil_char_boundary(length);
                }
            }
        }
        first.len_utf8()
    }
}

impl<'s> Iterator for Names<'s> {
    type Item = Name<'s>;

    fn next(&mut self) -> Option<Name<'s>> {
        loop {
            let (before, rest) = self.code.split_at(self.offset);
            let first = rest.chars().next()?;
            if self.templates.last() == Some(&0) {
                self.offset += self.step_in_template(first, rest);
                continue;
            }
            if !is_name_char(first) {
                self.offset += self.step_in_code(first, before, rest);
                continue;
            }

            let (path, after) = rest.split_at(path_length(rest));
            self.offset += path.len();
            if !first.is_numeric() {
                return Some(Name {
                    path,
                    before,
                    after,
                });
            }
        }
    }
}

pub fn is_name_char(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The length of the `a.b?.c` at the start of `text`.
fn path_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_name_char);
    while let Some(member) = rest.strip_prefix("?.").or(rest.strip_prefix('.'))
        && member.starts_with(|first: char| is_name_char(first) && !first.is_numeric())
    {
        rest = member.trim_start_matches(is_name_char);
    }
    text.len() - rest.len()
}

/// A slash with no operand before it cannot divide.
fn starts_regex(before: &str, rest: &str) -> bool {
    before.trim_end_matches(' ').ends_with(['(', ',']) && !rest[1..].starts_with(['/', '*'])
}

/// The length of the regular expression at the start of `text`, up to its slash or its line's end.
fn regex_length(text: &str) -> Option<usize> {
    let mut ends = text.match_indices(['/', '\n']).skip(1);
    let (end, _) = ends.find(|(end, _)| !text[..*end].ends_with('\\'))?;
    Some(end + 1)
}

/// The offset of the `}` that closes a brace just before `code`.
pub fn closing_brace(code: &str) -> Option<usize> {
    let bytes = code.as_bytes();
    let mut depth = 0usize;
    let mut offset = 0;
    while let Some(byte) = bytes.get(offset) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(offset),
            b'}' => depth -= 1,
            _ => {}
        }
        offset += literal_length(&bytes[offset..]).unwrap_or(1);
    }
    None
}

/// The length of the string, comment or escape at the start of `code`, if there is one.
fn literal_length(code: &[u8]) -> Option<usize> {
    match code {
        // As in a regular expression, where the sign after a backslash stands for itself.
        [b'\\', sign, ..] if sign.is_ascii_punctuation() => Some(2),
        // In `https://` the slashes start no comment.
        [b':', b'/', b'/', ..] => Some(3),
        [b'/', b'/', ..] => Some(memchr::memchr(b'\n', code).unwrap_or(code.len())),
        [b'/', b'*', ..] => Some(comment_length(code, b"*/")),
        [b'<', b'!', b'-', b'-', ..] => Some(comment_length(code, b"-->")),
        [b'"' | b'\'', ..] => string_length(code),
        _ => None,
    }
}

/// A comment that is not closed runs to the end.
fn comment_length(code: &[u8], end: &[u8]) -> usize {
    match memchr::memmem::find(&code[2..], end) {
        Some(offset) => 2 + offset + end.len(),
        None => code.len(),
    }
}

/// A quote that is not closed on its line starts no string, since it may be an apostrophe.
fn string_length(code: &[u8]) -> Option<usize> {
    let quote = code[0];
    for offset in 1..code.len().min(MAX_STRING_BYTES) {
        if code[offset] == b'\n' {
            break;
        }
        if code[offset] == quote && code[offset - 1] != b'\\' {
            return Some(offset + 1);
        }
    }
    None
}
