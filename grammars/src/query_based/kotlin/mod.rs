use super::{Beyond, Description, starts_with_any};
use foreword_graph::LanguageId;
use std::borrow::Cow;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Kotlin,
    extensions: &["kt", "kts"],
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    query: include_str!("query.scm"),
    repair,
    realm: Some("jvm"),
    is_standard: |name| starts_with_any(name, "java javax jdk kotlin"),
    beyond: Beyond::TopNamespaces,
    root_members: &["equals", "hashCode", "toString"],
    doubts_recursion: true,
    has_overloads: true,
    ..Description::DEFAULT
};

/// The grammar loses a class whose members end on its own line, and takes the names in
/// `override(a)` and `dynamic.a` for keywords.
fn repair(text: &str) -> Cow<'_, [u8]> {
    let (mut input, mut start) = (Cow::Borrowed(text.as_bytes()), 0);
    for line in text.split_inclusive('\n') {
        let has = |words: &[&str]| line.split(' ').any(|it| words.contains(&it));
        if let Some(members) = line.trim_end().strip_suffix(" }")
            && !members.trim_end().ends_with([';', '{', ','])
            && has(&["class", "interface", "object"])
            && has(&["fun", "val", "var"])
        {
            input.to_mut()[start + members.len()] = b';';
        }
        start += line.len();
    }
    for (at, _) in text
        .match_indices("override(")
        .chain(text.match_indices("dynamic."))
    {
        input.to_mut()[at] = b'_';
    }
    input
}
