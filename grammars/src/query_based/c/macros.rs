//! Hides the macros that decorate C and C++ declarations, which no grammar can tell from types.
//!
//! No preprocessor runs, so a macro is known only by its spelling, in capitals or with `__`, and by
//! where it stands. Each function here finds one usual position, and returns the text to blank.

use crate::syntax::conditionals::{self, blank};
use std::borrow::Cow;

/// Words that may stand before a function's name without being its type.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "const", "constexpr", "enum", "explicit", "extern", "friend", "inline", "local", "static",
    "struct", "typedef", "union", "virtual", "volatile",
];

/// Words that start a statement, and so no declaration.
const STATEMENT_KEYWORDS: &[&str] = &[
    "case", "do", "else", "for", "if", "return", "sizeof", "switch", "typedef", "while",
];

const NUMBER_TYPES: &[&str] = &[
    "char", "double", "float", "int", "long", "short", "signed", "unsigned",
];

/// How far from the start of its line the macros after a function's parameters are sought.
const MAX_HEAD_BYTES: usize = 1000;

/// A copy of `text` with spaces in place of conditional directives and decorating macros.
pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut output = conditionals::repair(text);
    let offset_of = |slice: &str| slice.as_ptr() as usize - text.as_ptr() as usize;
    let mut lines = text.lines().peekable();
    let mut starts_statement = true;

    while let Some(line) = lines.next() {
        let start = offset_of(line);
        let code = line.trim_ascii_end();
        let code_end = start + code.len();
        let next = lines.peek().copied().unwrap_or_default();
        let from_here = &text[start..text.floor_char_boundary(start + MAX_HEAD_BYTES)];

        // The grammar wants a directive's line to end with its last word.
        if code.starts_with('#') && code.len() < line.len() {
            output.to_mut()[code_end] = b'\n';
        }

        let mut hidden = before_the_name(line, next);
        hidden.extend(after_the_parameters(from_here));
        hidden.extend(around_a_parenthesised_name(code));
        hidden.extend(on_parameters(code));
        hidden.extend(top_level_invocation(code, next));
        hidden.extend(lock_annotation(code));
        for slice in hidden {
            let slice_start = offset_of(slice);
            blank(&mut output, slice_start..slice_start + slice.len());
        }

        // With a semicolon after it, a loop macro reads as a call and a block. That is safe only
        // where a statement starts: after `if (a)` it would part the `else` from its `if`, and
        // after a type the line is a definition.
        if starts_statement && is_loop_macro(code) {
            if code.ends_with(") {") {
                output.to_mut()[code_end - 2] = b';';
            } else if code.ends_with(')') && is_indented(next) {
                output.to_mut()[offset_of(next)] = b';';
            }
        }
        starts_statement = code.is_empty() || code.ends_with([';', '{', '}', '/']);
    }
    output
}

/// The `API` and `CALL` of `API int CALL name(`, also if the name is on the next line; the `API` of
/// `class API Name {`; and `BEGIN_DECLARATIONS` on a line of its own.
fn before_the_name<'a>(line: &'a str, next: &str) -> Vec<&'a str> {
    let head_end = line.find(|letter| !is_name_char(letter) && !" \t*&".contains(letter));
    let (head, rest) = line.split_at(head_end.unwrap_or(line.len()));
    let mut words = words_in(head);

    if let ["class" | "struct", word, name, ..] = words[..]
        && (rest.is_empty() || rest.starts_with(['{', ':']))
        && is_macro(word)
        && name != "final"
    {
        return vec![word];
    }
    if let [word] = words[..]
        && is_macro(word)
        && line.trim_end() == word
        && rest.is_empty()
        && !starts_with_function_name(next)
        && !next.starts_with('}')
    {
        return vec![word];
    }

    let has_name_here =
        rest.starts_with('(') && !words.contains(&"return") && !words.contains(&"operator");
    let has_name_below = rest.is_empty() && starts_with_function_name(next) && !is_indented(line);
    if has_name_here {
        words.pop();
    } else if !has_name_below {
        return Vec::new();
    }

    // One word must stay as the type, even if it is spelt like a macro, as `BOOL` is.
    words.retain(|word| !is_qualifier(word));
    let most = words.len().saturating_sub(1);
    let from_the_end = words.into_iter().rev();
    from_the_end
        .filter(|word| is_macro(word))
        .take(most)
        .collect()
}

/// The macros in `void lock() const EXCLUDES(a) NOEXCEPT {`, which may span lines.
fn after_the_parameters(text: &str) -> Vec<&str> {
    let Some(mut rest) = text_after_parameters(text) else {
        return Vec::new();
    };
    let mut macros = Vec::new();
    loop {
        rest = rest.trim_start();
        if rest.starts_with([';', '{', '=']) {
            return macros;
        }
        let Some(word_end) = rest.find(|letter| !is_name_char(letter)) else {
            return Vec::new();
        };
        let (word, after_word) = rest.split_at(word_end);
        let mut end = word_end;
        if after_word.starts_with('(') {
            end += end_of_parentheses(after_word).unwrap_or(0);
        }

        if is_macro(word) {
            macros.push(&rest[..end]);
        } else if !["const", "final", "noexcept", "override"].contains(&word) {
            return Vec::new();
        }
        rest = &rest[end..];
    }
}

/// What follows the parameters, if `text` starts with the declaration of a function.
fn text_after_parameters(text: &str) -> Option<&str> {
    let (words, rest) = split_declaration(text)?;
    let name = words.last()?;
    // With no type before it, only a constructor's name starts a declaration.
    let is_declaration = words.len() > 1 || name.starts_with(char::is_uppercase);
    if !is_declaration || is_macro(name) {
        return None;
    }
    Some(&rest[end_of_parentheses(rest)?..])
}

/// The parentheses that keep macros off the name in `API int (top) (State *state);`, and its `API`.
fn around_a_parenthesised_name(line: &str) -> Vec<&str> {
    if !line.starts_with(is_name_char) {
        return Vec::new();
    }
    let Some((mut words, rest)) = split_declaration(line) else {
        return Vec::new();
    };
    let Some((name, after)) = rest[1..].split_once(')') else {
        return Vec::new();
    };

    let is_name = !name.is_empty() && name.chars().all(is_name_char);
    // In `TYPE(int) (name)` or `MACRO(a)(b)`, the parentheses are a macro's own.
    let is_apart = line[..line.len() - rest.len()].ends_with([' ', '*']);
    let has_parameters = after.trim_start().starts_with('(');
    words.retain(|word| !is_qualifier(word));
    let has_type = words.pop().is_some();
    if !(is_name && is_apart && has_parameters && has_type) {
        return Vec::new();
    }

    words.retain(|word| is_macro(word));
    let closing = 1 + name.len();
    words.extend([&rest[..1], &rest[closing..closing + 1]]);
    words
}

/// The `UNUSED` in `(int flags UNUSED,`.
fn on_parameters(line: &str) -> Vec<&str> {
    if line.starts_with('#') {
        return Vec::new();
    }
    line.split_inclusive(['(', ',', ')'])
        .filter_map(|piece| macro_after_parameter(piece.strip_suffix([',', ')'])?))
        .collect()
}

fn macro_after_parameter(parameter: &str) -> Option<&str> {
    let (declaration, word) = parameter.rsplit_once(' ')?;
    if !is_macro(word) {
        return None;
    }
    let (before, name) = declaration.rsplit_once([' ', '*'])?;

    let is_name = name.starts_with(char::is_lowercase)
        && !NUMBER_TYPES.contains(&name)
        && !is_qualifier(name);
    let is_plain = declaration
        .chars()
        .all(|letter| is_name_char(letter) || " \t*".contains(letter));
    let has_type = before
        .split_whitespace()
        .any(|word| word.starts_with(is_name_char) && !is_qualifier(word));
    let is_in_comment = before.trim_start().starts_with('*');
    (is_name && is_plain && has_type && !is_in_comment).then_some(word)
}

/// A macro with arguments outside any block: a whole line that declares something, as
/// `static DEFINE(a, b)` does, or an attribute before a type, as in `static ATTR(1) char *name(`.
fn top_level_invocation<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let start = start_of_invocation(line)?;
    let end = end_of_parentheses(line)?;

    if end < line.len() {
        let (head, _) = line[end..].split_once('(')?;
        let type_and_name = head
            .split([' ', '*'])
            .filter(|word| !word.is_empty() && !is_qualifier(word));
        let is_plain = head
            .chars()
            .all(|letter| is_name_char(letter) || " *".contains(letter));
        let is_attribute = is_plain && type_and_name.count() > 1;
        return is_attribute.then(|| &line[start..end]);
    }

    // It must stay if it is the head of a function, as `TEST(a, b)` is, or the type of one.
    let is_head = next.starts_with(['{', ':']) || is_indented(next);
    let is_type = starts_with_function_name(next) && start_of_invocation(next).is_none();
    if is_head || is_type {
        return None;
    }
    Some(line)
}

/// The offset of `MACRO(`, if only qualifiers stand before it.
fn start_of_invocation(line: &str) -> Option<usize> {
    let (head, _) = line.split_once('(')?;
    let name = head.rsplit(' ').next()?;
    let start = head.len() - name.len();
    let has_only_qualifiers = head[..start].split_terminator(' ').all(is_qualifier);
    (is_macro(name) && has_only_qualifiers).then_some(start)
}

/// The annotation in `Table* table ABSL_GUARDED_BY(mutex);`.
fn lock_annotation(line: &str) -> Option<&str> {
    if line.starts_with('#') {
        return None;
    }
    let suffix_start = line.find("GUARDED_BY(")?;
    let start = line[..suffix_start].trim_end_matches(is_name_char).len();
    let annotation = &line[start..];
    Some(&annotation[..end_of_parentheses(annotation)?])
}

/// Whether an indented line is like `list_for_each(item, list) {`.
fn is_loop_macro(line: &str) -> bool {
    if !is_indented(line) {
        return false;
    }
    let Some((name, _)) = line.split_once('(') else {
        return false;
    };
    let name = name.trim();
    let says_for_each = ["for_each", "foreach", "FOR_EACH", "FOREACH"]
        .iter()
        .any(|spelling| name.contains(spelling));
    says_for_each
        && name.chars().all(is_name_char)
        && line.matches('(').count() == line.matches(')').count()
}

/// The words before the first parenthesis, if they can start a declaration, and the text from it.
fn split_declaration(text: &str) -> Option<(Vec<&str>, &str)> {
    let head_end = text.find(|letter| !is_name_char(letter) && !" \t*&:~<>".contains(letter))?;
    let (head, rest) = text.split_at(head_end);
    if !rest.starts_with('(') {
        return None;
    }
    let words = words_in(head);
    if words.iter().any(|word| STATEMENT_KEYWORDS.contains(word)) {
        return None;
    }
    Some((words, rest))
}

/// The offset just after the parenthesis that closes the first open one.
fn end_of_parentheses(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 1 => return Some(offset + 1),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn words_in(text: &str) -> Vec<&str> {
    text.split(|letter| !is_name_char(letter))
        .filter(|word| !word.is_empty())
        .collect()
}

fn is_name_char(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether a word is spelt as macros are: in capitals, or with `__` in front.
fn is_macro(word: &str) -> bool {
    word.len() > 2
        && word.chars().all(is_name_char)
        && !word.starts_with(|letter: char| letter.is_ascii_digit())
        && (word.starts_with("__") || !word.contains(char::is_lowercase))
}

fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.contains(&word)
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

/// Whether a line starts like `name(`.
fn starts_with_function_name(line: &str) -> bool {
    line.split_once('(')
        .is_some_and(|(name, _)| name.trim_end().chars().all(is_name_char))
}

#[cfg(test)]
mod tests {
    use super::{before_the_name, repair};

    #[test]
    fn a_loop_macro_is_closed_only_where_a_statement_starts() {
        assert_eq!(*repair("{\n  for_each(a) {\n"), *b"{\n  for_each(a);{\n");
        for text in ["if (a)\n  for_each(a) {\n", "  void\n  for_each(F f) {\n"] {
            assert_eq!(*repair(text), *text.as_bytes());
        }
    }

    #[test]
    fn macros_before_a_name_go() {
        assert_eq!(
            before_the_name("API int CALL run(void)", ""),
            ["CALL", "API"]
        );
        assert_eq!(
            before_the_name("static BOOL WINAPI", "run(void)"),
            ["WINAPI"]
        );
        assert_eq!(before_the_name("class API Cart : Base {", ""), ["API"]);
        assert_eq!(before_the_name("BEGIN_DECL", ""), ["BEGIN_DECL"]);
    }

    #[test]
    fn types_and_values_in_capitals_stay() {
        for line in [
            "static BOOL run(void)",
            "struct URL final {",
            "struct URL a;",
            "x = A * f(1)",
        ] {
            assert_eq!(before_the_name(line, ""), [""; 0], "{line}");
        }
        assert_eq!(before_the_name("BOOL", "run(void)"), [""; 0]);
    }
}
