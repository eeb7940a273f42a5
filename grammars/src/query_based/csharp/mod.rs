use super::{Beyond, Description, starts_with_any};
use foreword_graph::LanguageId;
use foreword_graph::Visibility;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::CSharp,
    extensions: &["cs"],
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    query: include_str!("query.scm"),
    repair: super::conditionals::repair,
    visibility: |_, is_member| {
        if is_member {
            Visibility::Private
        } else {
            Visibility::Restricted
        }
    },
    bases: &["base"],
    is_standard: |name| starts_with_any(name, "System"),
    beyond: Beyond::OuterNamespaces,
    reopens_types: true,
    root_members: &["Equals", "GetHashCode", "GetType", "ToString"],
    has_overloads: true,
    ..Description::DEFAULT
};
