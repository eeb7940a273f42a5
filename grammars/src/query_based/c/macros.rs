//! Hides the macros that decorate declarations, which no grammar can tell from types.

use crate::query_based::conditionals::{self, blank};
use std::borrow::Cow;

/// Words that may stand before a function's name without being its type.
const QUALIFIERS: &str = "const constexpr enum explicit extern friend inline local static struct \
                          typedef union virtual volatile";
/// Words that start a statement, and so no declaration.
const STATEMENTS: &str = "case do else for if return sizeof switch typedef while";
/// How far the macros after a function's parameters are sought.
const MAX_HEAD_BYTES: usize = 1000;

pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut input = conditionals::repair(text);
    let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
    let (mut lines, mut starts_statement) = (text.lines().peekable(), true);
    while let Some(line) = lines.next() {
        // The grammar wants a directive's line to end with its last word.
        let code = line.trim_ascii_end();
        if code.starts_with('#') && code.len() < line.len() {
            input.to_mut()[offset(line) + code.len()] = b'\n';
        }
        let next = lines.peek().copied().unwrap_or_default();
        let rest = &text[offset(line)..text.floor_char_boundary(offset(line) + MAX_HEAD_BYTES)];
        let words = [decorations(line, next), trailers(rest), shields(code)]
            .into_iter()
            .flatten();
        for word in words
            .chain(attributes(code))
            .chain(invocation(code, next))
            .chain(guard(code))
        {
            blank(&mut input, offset(word)..offset(word) + word.len());
        }
        // After `if (a)`, a semicolon would part the `else` from it. After a type, it is a definition.
        let is_loop = starts_statement && is_loop_macro(code);
        starts_statement = code.is_empty() || code.ends_with([';', '{', '}', '/']);
        if is_loop && code.ends_with(") {") {
            input.to_mut()[offset(code) + code.len() - 2] = b';';
        } else if is_loop && code.ends_with(')') && next.starts_with([' ', '\t']) {
            input.to_mut()[offset(next)] = b';';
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

fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.split_whitespace().any(|it| it == word)
}

fn names_function(line: &str) -> bool {
    line.split_once('(')
        .is_some_and(|it| it.0.trim_end().chars().all(is_letter))
}

fn decorations<'a>(line: &'a str, next: &str) -> Vec<&'a str> {
    let end = line
        .find(|it| !is_letter(it) && !" \t*&".contains(it))
        .unwrap_or(line.len());
    let mut words: Vec<_> = line[..end]
        .split(|it| !is_letter(it))
        .filter(|it| !it.is_empty())
        .collect();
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
    words.retain(|word| !is_qualifier(word));
    let spare = words.len().saturating_sub(1);
    words
        .into_iter()
        .rev()
        .filter(|word| is_macro(word))
        .take(spare)
        .collect()
}

/// A macro with arguments outside any block: a whole line that declares something, as
/// `static DEFINE(a, b)` does, or an attribute before a type, as in `static ATTR(1) char *name(`.
fn invocation<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let name_in = |line: &'_ str| -> Option<usize> {
        let head = line.split_once('(')?.0;
        let name = head.rsplit(' ').next()?;
        let before = &head[..head.len() - name.len()];
        (is_macro(name) && before.split_terminator(' ').all(is_qualifier)).then_some(before.len())
    };
    let (start, end) = (name_in(line)?, end_of_parentheses(line)?);
    if end < line.len() {
        let (head, _) = line[end..].split_once('(')?;
        let words = head
            .split([' ', '*'])
            .filter(|it| !it.is_empty() && !is_qualifier(it));
        let is_plain = head.chars().all(|it| is_letter(it) || " *".contains(it));
        return (is_plain && words.count() > 1).then(|| &line[start..end]);
    }
    // Otherwise it is the head of a function, or its type.
    let is_followed =
        next.starts_with(['{', ':', ' ', '\t']) || names_function(next) && name_in(next).is_none();
    (!is_followed).then_some(line)
}

/// Just after the first pair.
fn end_of_parentheses(text: &str) -> Option<usize> {
    let mut depth = 0;
    let is_last = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ')' && depth == 0
    };
    text.find(is_last).map(|at| at + 1)
}

/// The words before the first parenthesis, if they can start a declaration, and the rest.
fn head_of(text: &str) -> Option<(Vec<&str>, &str)> {
    let (head, rest) = text.split_at(text.find(|it| !is_letter(it) && !" \t*&:~<>".contains(it))?);
    let words = rest
        .starts_with('(')
        .then(|| head.split(|it| !is_letter(it)))?;
    let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
    let is_statement = STATEMENTS.split(' ').any(|it| words.contains(&it));
    (!is_statement).then_some((words, rest))
}

/// The macros in `void lock() const EXCLUDES(a) NOEXCEPT {`, which may span lines.
fn trailers(text: &str) -> Vec<&str> {
    let after_parameters = || {
        let (words, rest) = head_of(text)?;
        // Alone, only a constructor's name starts a declaration.
        let is_declared = words.len() > 1 || words.first()?.starts_with(char::is_uppercase);
        (is_declared && !is_macro(words.last()?)).then_some(())?;
        Some(&rest[end_of_parentheses(rest)?..])
    };
    let (mut found, mut rest) = (
        Vec::new(),
        after_parameters().unwrap_or_default().trim_start(),
    );
    while !rest.starts_with([';', '{', '=']) {
        let (word, after) = rest.split_at(rest.find(|it| !is_letter(it)).unwrap_or(0));
        let arguments = after
            .starts_with('(')
            .then(|| end_of_parentheses(after))
            .flatten();
        let (whole, after) = rest.split_at(word.len() + arguments.unwrap_or(0));
        if is_macro(word) {
            found.push(whole);
        } else if !["const", "final", "noexcept", "override"].contains(&word) {
            return Vec::new();
        }
        rest = after.trim_start();
    }
    found
}

/// The annotation in `Table* table GUARDED_BY(mutex);`.
fn guard(line: &str) -> Option<&str> {
    let at = line
        .find("GUARDED_BY(")
        .filter(|_| !line.starts_with('#'))?;
    let annotation = &line[line[..at].trim_end_matches(is_letter).len()..];
    Some(&annotation[..end_of_parentheses(annotation)?])
}

/// The parentheses that keep macros off the name in `API int (top) (State *state);`, and its `API`.
fn shields(line: &str) -> Vec<&str> {
    let find = || {
        let (mut words, rest) = head_of(line).filter(|_| line.starts_with(is_letter))?;
        let (name, after) = rest[1..].split_once(')')?;
        let is_name = !name.is_empty() && name.chars().all(is_letter);
        words.retain(|word| !is_qualifier(word));
        // In `TYPE(int) (name)` or `MACRO(a)(b)`, the parentheses are a macro's own.
        let is_apart = line[..line.len() - rest.len()].ends_with([' ', '*']);
        (is_name && is_apart && after.trim_start().starts_with('(')).then_some(())?;
        words.pop()?;
        words.retain(|word| is_macro(word));
        Some([words, vec![&rest[..1], &rest[1 + name.len()..][..1]]].concat())
    };
    find().unwrap_or_default()
}

/// The `UNUSED` in `(int flags UNUSED,`.
fn attributes(line: &str) -> impl Iterator<Item = &str> {
    const TYPES: [&str; 8] = [
        "char", "double", "float", "int", "long", "short", "signed", "unsigned",
    ];
    let parts = line
        .split_inclusive(['(', ',', ')'])
        .filter(|_| !line.starts_with('#'));
    parts.filter_map(|part| {
        let part = part.strip_suffix([',', ')'])?;
        let (rest, word) = part.rsplit_once(' ').filter(|it| is_macro(it.1))?;
        let (before, name) = rest.rsplit_once([' ', '*'])?;
        let is_name =
            name.starts_with(char::is_lowercase) && !TYPES.contains(&name) && !is_qualifier(name);
        let is_plain = rest.chars().all(|it| is_letter(it) || " \t*".contains(it));
        let has_type = before
            .split_whitespace()
            .any(|it| it.starts_with(is_letter) && !is_qualifier(it));
        (is_name && is_plain && has_type && !before.trim_start().starts_with('*')).then_some(word)
    })
}

/// `list_for_each(item, list) {` reads as a call and a block once a semicolon parts them.
fn is_loop_macro(line: &str) -> bool {
    let head = line
        .strip_prefix([' ', '\t'])
        .and_then(|it| it.split_once('('));
    let name = head.map_or("", |(name, _)| name.trim());
    ["for_each", "foreach", "FOR_EACH", "FOREACH"]
        .iter()
        .any(|it| name.contains(it))
        && name.chars().all(is_letter)
        && line.matches('(').count() == line.matches(')').count()
}

#[cfg(test)]
mod tests {
    use super::decorations;

    #[test]
    fn a_loop_macro_is_closed_only_where_a_statement_starts() {
        assert_eq!(
            *super::repair("{\n  for_each(a) {\n"),
            *b"{\n  for_each(a);{\n"
        );
        for text in ["if (a)\n  for_each(a) {\n", "  void\n  for_each(F f) {\n"] {
            assert_eq!(*super::repair(text), *text.as_bytes());
        }
    }

    #[test]
    fn decorations_go_and_types_stay() {
        assert_eq!(decorations("API int CALL run(void)", ""), ["CALL", "API"]);
        assert_eq!(decorations("static BOOL WINAPI", "run(void)"), ["WINAPI"]);
        assert_eq!(decorations("class API Cart : Base {", ""), ["API"]);
        assert_eq!(decorations("BEGIN_DECL", ""), ["BEGIN_DECL"]);
        for line in [
            "static BOOL run(void)",
            "struct URL final {",
            "struct URL a;",
            "x = A * f(1)",
        ] {
            assert_eq!(decorations(line, ""), [""; 0], "{line}");
        }
        assert_eq!(decorations("BOOL", "run(void)"), [""; 0]);
    }
}
