//! C++, which is described as C with classes.

use super::description::Description;
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Cpp,
    extensions: &["cc", "cpp", "cxx", "hh", "hpp", "hxx"],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    query: concat!(include_str!("../c/shared.scm"), include_str!("query.scm")),
    instead: |_| None,
    this: &["this"],
    ..super::c::C
};
