//! Reads qualified names and types from their text. The query-based languages spell them much
//! alike, so their queries need no patterns for the parts of a name.

/// Longer text is not read as a name.
pub const MAX_BYTES: usize = 400;

/// Words around a type or a declared name that do not change which members it has.
const MODIFIERS: [&str; 9] = [
    "any", "class", "const", "inout", "restrict", "some", "struct", "template", "typename",
];

/// What may stand between the parts of a name.
const SEPARATORS: [&str; 4] = [".", "::", "->", "\\"];

/// What may stand before a name that starts at the top namespace.
const ROOTS: [&str; 3] = ["::", "\\", "global::"];

#[derive(Debug, PartialEq)]
pub struct QualifiedName<'s> {
    /// Whether it starts at the top namespace, as `::a` and `\a` do.
    pub is_rooted: bool,
    pub names: Vec<&'s str>,
}

/// Reads `a.b`, `*a::B<T>` or `a?->b`, without type arguments and the signs of pointers and null.
/// Anything else, such as an array type or a call, gives none.
pub fn read(text: &str) -> Option<QualifiedName<'_>> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let text = text.trim_start_matches(['*', '&', '?']);
    let after_root = strip_any(text, &ROOTS);

    let mut names = Vec::new();
    let mut rest = after_root.unwrap_or(text);
    loop {
        let (name, after) = split_name(rest.trim_start());
        if name.is_empty() {
            return None;
        }
        let is_before_a_name = after.starts_with(' ') && after.trim().starts_with(is_name_char);
        if is_before_a_name && MODIFIERS.contains(&name) {
            rest = after;
            continue;
        }
        names.push(name);

        rest = skip_type_arguments(after.trim_start())?;
        rest = rest.trim_start_matches(|sign: char| sign.is_whitespace() || "?!*&".contains(sign));
        if rest.is_empty() {
            return Some(QualifiedName {
                is_rooted: after_root.is_some(),
                names,
            });
        }
        rest = strip_any(rest, &SEPARATORS)?;
    }
}

/// The `at` of the argument `at: 1`.
pub fn label(argument: &str) -> Option<&str> {
    let (name, after) = split_name(argument.trim_start_matches('`'));
    let has_colon = after.trim_start_matches(['`', ' ']).starts_with(':');
    has_colon.then_some(name)
}

/// `Int` for any number, `String` or `Bool`, if the whole text is such a literal.
pub fn type_of_literal(text: &str) -> Option<&'static str> {
    let digits = text.trim_start_matches('-').trim_end_matches(['f', 'L']);
    if digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok() {
        return Some("Int");
    }
    if matches!(text, "true" | "false") {
        return Some("Bool");
    }
    let content = text.strip_prefix('"')?.strip_suffix('"')?;
    (!content.contains('"')).then_some("String")
}

/// The name in a C declarator such as `*const p` or `(*callback)(int)`.
pub fn declared_name(declarator: &str) -> &str {
    declarator
        .split(|letter| !is_name_char(letter))
        .find(|word| !word.is_empty() && !MODIFIERS.contains(word))
        .unwrap_or_default()
}

/// The parts of a qualified name, or else the one name in a declarator.
pub fn names_or_declared(text: &str) -> Vec<&str> {
    match read(text) {
        Some(qualified) => qualified.names,
        None => vec![declared_name(text)],
    }
}

/// Splits the name of a definition, such as `A<T>::operator<`, into its owner and its own name.
pub fn split_defined(text: &str) -> (Vec<&str>, &str) {
    let Some(start) = find_word(text, "operator") else {
        let mut names = names_or_declared(text);
        let name = names.pop().unwrap_or_default();
        return (names, name);
    };

    let (before, operator) = text.split_at(start);
    let owner = read(before.trim_end().trim_end_matches("::"));
    let owner = owner.map_or(Vec::new(), |qualified| qualified.names);
    // In `operator bool() const` the parentheses end the name. In `operator()` they are the name.
    match operator.find("()") {
        Some(end) if end > "operator ".len() => (owner, &operator[..end]),
        _ => (owner, operator),
    }
}

/// A type in the one spelling that two files have in common: without spaces, `?`, type
/// arguments and qualifiers.
pub fn normal_type(text: &str) -> String {
    let mut normal = String::new();
    let mut rest = &text[..text.floor_char_boundary(MAX_BYTES)];
    while let Some(first) = rest.chars().next() {
        // A string, an annotation or a comment ends the type. Strings are never stored.
        if matches!(first, '"' | '`' | '@' | '/') {
            break;
        }
        let (name, after) = split_name(rest);
        if name.is_empty() {
            if !first.is_whitespace() && first != '?' {
                normal.push(first);
            }
            rest = &rest[first.len_utf8()..];
            continue;
        }

        if let Some(member) = after.strip_prefix('.')
            && member.starts_with(is_name_char)
        {
            rest = member;
            continue;
        }
        normal.push_str(name);
        rest = skip_type_arguments(after).unwrap_or_default();
    }
    normal
}

/// The `~` is that of a C++ destructor.
fn is_name_char(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$' | '~')
}

/// The name at the start of `text`, which may be empty, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|letter| !is_name_char(letter));
    text.split_at(end.unwrap_or(text.len()))
}

/// The offset of `word`, where it is not part of a longer name.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let stands_alone = |start: &usize| {
        !text[..*start].ends_with(is_name_char)
            && !text[start + word.len()..].starts_with(is_name_char)
    };
    text.match_indices(word)
        .map(|(start, _)| start)
        .find(stands_alone)
}

fn strip_any<'s>(text: &'s str, prefixes: &[&str]) -> Option<&'s str> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
}

/// What follows a leading `<...>`, or nothing if that is not closed.
fn skip_type_arguments(text: &str) -> Option<&str> {
    if !text.starts_with('<') {
        return Some(text);
    }
    let mut depth = 0;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' if depth == 1 => return Some(&text[offset + 1..]),
            b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qualified_names_are_read_in_every_spelling() {
        for text in [
            "a.b",
            "*a.b",
            "a<T<U>>::b<V>",
            "a?->b",
            "a!!\n  .b",
            "const a::b &",
            r"\a\b",
        ] {
            assert_eq!(read(text).expect(text).names, ["a", "b"], "{text}");
        }
    }

    #[test]
    fn other_expressions_are_no_names() {
        for text in [
            "a[]", "[]a", "a[0].b", "a().b", "a < b", "a + b", ".a", "a * b", "", "a.",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_defined_name_splits_into_owner_and_name() {
        assert_eq!(split_defined("A<T>::operator<"), (vec!["A"], "operator<"));
        assert_eq!(
            split_defined("operator bool() const"),
            (vec![], "operator bool")
        );
        assert_eq!(split_defined("A::~A"), (vec!["A"], "~A"));
        assert_eq!(split_defined("(*const run)(int)"), (vec![], "run"));
    }

    #[test]
    fn types_get_one_spelling() {
        assert_eq!(normal_type("a.List<T>[]"), "List[]");
    }
}
