use super::{Beyond, Description, starts_with_any};

pub static DESCRIPTION: Description = Description {
    name: "kotlin",
    extensions: &["kt", "kts"],
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    query: include_str!("query.scm"),
    realm: Some("jvm"),
    is_standard: |name| starts_with_any(name, "java javax jdk kotlin"),
    beyond: Beyond::TopNamespaces,
    root_members: &["equals", "hashCode", "toString"],
    has_overloads: true,
    ..Description::DEFAULT
};
