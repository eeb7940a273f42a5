//! C#.

use super::description::{Beyond, Description, first_part_is_any};
use foreword_graph::{LanguageId, Visibility};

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
    is_standard: |name| first_part_is_any(name, &["System"]),
    beyond: Beyond::OuterNamespaces,
    reopens_types: true,
    root_members: &["Equals", "GetHashCode", "GetType", "ToString"],
    has_overloads: true,
    ..Description::DEFAULT
};
