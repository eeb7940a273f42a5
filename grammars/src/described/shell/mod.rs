use super::Description;

pub static DESCRIPTION: Description = Description {
    name: "shell",
    extensions: &["sh", "bash"],
    grammar: || tree_sitter_bash::LANGUAGE.into(),
    query: include_str!("query.scm"),
    this: &[],
    bases: &[],
    needs_import: true,
    ..Description::DEFAULT
};
