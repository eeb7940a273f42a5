use super::Description;
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Shell,
    extensions: &["sh", "bash"],
    grammar: || tree_sitter_bash::LANGUAGE.into(),
    query: include_str!("query.scm"),
    this: &[],
    bases: &[],
    needs_import: true,
    // The last is git's way, which many projects have taken over: `t1400-update-ref.sh`.
    is_test_file: |name| {
        let is_numbered = |rest: &str| rest.bytes().take(4).all(|it| it.is_ascii_digit());
        name.starts_with("test_")
            || name.contains("_test.")
            || name.strip_prefix('t').is_some_and(is_numbered)
    },
    ..Description::DEFAULT
};
