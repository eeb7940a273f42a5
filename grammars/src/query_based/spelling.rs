//! Reads qualified names from their text, which these languages spell much alike.

/// Longer text is no mere name.
pub const MAX_BYTES: usize = 400;

/// Words around a type or a declared name that do not change which members it has.
const QUALIFIERS: [&str; 9] = [
    "any", "class", "const", "inout", "restrict", "some", "struct", "template", "typename",
];

#[derive(Debug, PartialEq)]
pub struct Spelling<'s> {
    /// Whether it starts at the top namespace, as `::a` and `\a` do.
    pub is_rooted: bool,
    pub names: Vec<&'s str>,
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$' | '~')
}

fn take_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_letter(letter)).unwrap_or(text.len()))
}

/// Reads `a.b`, `*a::B<T>` or `a?->b`, less type arguments and signs of pointers and null.
/// Anything else, such as an array type or a call, gives none.
pub fn read(text: &str) -> Option<Spelling<'_>> {
    let text = (text.len() <= MAX_BYTES)
        .then_some(text)?
        .trim_start_matches(['*', '&', '?']);
    let rooted = ["::", "\\", "global::"]
        .iter()
        .find_map(|root| text.strip_prefix(root));
    let (mut rest, mut names) = (rooted.unwrap_or(text), Vec::new());
    loop {
        let (name, after) = take_name(rest.trim_start());
        if QUALIFIERS.contains(&name)
            && after.starts_with(' ')
            && after.trim().starts_with(is_letter)
        {
            rest = after;
            continue;
        }
        names.push((!name.is_empty()).then_some(name)?);
        rest = skip_type_arguments(after.trim_start())?;
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || "?!*&".contains(it));
        if rest.is_empty() {
            return Some(Spelling {
                is_rooted: rooted.is_some(),
                names,
            });
        }
        rest = [".", "::", "->", "\\"]
            .iter()
            .find_map(|mark| rest.strip_prefix(mark))?;
    }
}

fn skip_type_arguments(text: &str) -> Option<&str> {
    if !text.starts_with('<') {
        return Some(text);
    }
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth == 0
    })?;
    Some(&text[end + 1..])
}

/// The `at` of the argument `at: 1`.
pub fn label(text: &str) -> Option<&str> {
    let (name, after) = take_name(text.trim_start_matches('`'));
    after
        .trim_start_matches(['`', ' '])
        .starts_with(':')
        .then_some(name)
}

/// The name in a C declarator such as `*const p` or `(*callback)(int)`.
pub fn declared_name(text: &str) -> &str {
    let mut words = text.split(|letter| !is_letter(letter));
    words
        .find(|word| !word.is_empty() && !QUALIFIERS.contains(word))
        .unwrap_or_default()
}

/// Splits the name of a definition, such as `A<T>::operator<`, into its owner and the plain name.
pub fn split_defined(text: &str) -> (Vec<&str>, &str) {
    let is_operator = |&(at, word): &(usize, &str)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    };
    if let Some((at, _)) = text.match_indices("operator").find(is_operator) {
        let owner = read(text[..at].trim_end().trim_end_matches("::"));
        let end = text[at..].find("()").filter(|&end| end > "operator ".len());
        return (
            owner.map_or(Vec::new(), |it| it.names),
            &text[at..end.map_or(text.len(), |it| at + it)],
        );
    }
    let mut names = read(text).map_or_else(|| vec![declared_name(text)], |it| it.names);
    let name = names.pop().unwrap_or_default();
    (names, name)
}

/// A type as two files may both spell it: without spaces and type arguments. With a `package`, each
/// of its own public names gets that qualifier, and otherwise no name has any.
pub fn plain_type(text: &str, package: Option<&str>) -> String {
    const ALIASES: [(&str, &str); 6] = [
        ("Boolean", "bool"),
        ("Double", "double"),
        ("Int32", "int"),
        ("Int64", "long"),
        ("Object", "object"),
        ("String", "string"),
    ];
    let mut rest = &text[..text.floor_char_boundary(MAX_BYTES)];
    let mut plain = String::new();
    while let Some(first) = rest.chars().next().filter(|it| !"\"`@/".contains(*it)) {
        let (name, after) = take_name(rest);
        let is_qualifier = after
            .strip_prefix('.')
            .is_some_and(|it| it.starts_with(is_letter));
        match package {
            _ if name.is_empty() => {
                plain.extend(Some(first).filter(|it| !it.is_whitespace() && *it != '?'));
                rest = &rest[first.len_utf8()..];
                continue;
            }
            None if is_qualifier => {
                rest = &after[1..];
                continue;
            }
            None => {
                plain += ALIASES
                    .iter()
                    .find(|it| it.0 == name)
                    .map_or(name, |it| it.1)
            }
            Some(package) if first.is_uppercase() && !plain.ends_with('.') => {
                plain.extend([package, ".", name])
            }
            Some(_) => plain += name,
        }
        rest = skip_type_arguments(after).unwrap_or_default();
    }
    plain.replace("interface{}", "any")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_and_other_expressions_are_not() {
        let names = |text| read(text).map(|it| it.names.join(" "));
        for text in [
            "a.b",
            "*a.b",
            "a<T<U>>::b<V>",
            "a?->b",
            "a!!\n  .b",
            "const a::b &",
            r"\a\b",
        ] {
            assert_eq!(names(text).as_deref(), Some("a b"), "{text}");
        }
        for text in [
            "a[]", "[]a", "a[0].b", "a().b", "a < b", "a + b", ".a", "a * b", "", "a.",
        ] {
            assert_eq!(names(text), None, "{text}");
        }
        assert_eq!(split_defined("A<T>::operator<"), (vec!["A"], "operator<"));
        assert_eq!(
            split_defined("operator bool() const"),
            (vec![], "operator bool")
        );
        assert_eq!(
            plain_type("map[Key] *db.Row", Some("a")),
            "map[a.Key]*db.Row"
        );
        assert_eq!(plain_type("a.List<T>[]", None), "List[]");
        assert_eq!(split_defined("A::~A"), (vec!["A"], "~A"));
        assert_eq!(split_defined("(*const run)(int)"), (vec![], "run"));
    }
}
