use super::{Beyond, Description, starts_with_any};
use foreword_graph::LanguageId;
use foreword_graph::Visibility;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Java,
    extensions: &["java"],
    grammar: || tree_sitter_java::LANGUAGE.into(),
    query: include_str!("query.scm"),
    visibility: |_, _| Visibility::Restricted,
    realm: Some("jvm"),
    is_standard: |name| starts_with_any(name, "java javax jdk"),
    beyond: Beyond::TopNamespaces,
    root_members: &[
        "clone",
        "equals",
        "finalize",
        "getClass",
        "hashCode",
        "notify",
        "notifyAll",
        "toString",
        "wait",
    ],
    has_overloads: true,
    ..Description::DEFAULT
};
