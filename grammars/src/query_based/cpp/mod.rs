//! C++, which is described as C with classes.

use super::Description;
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

/// Whether a file that may be C, such as a header, has a line that can only be C++.
pub fn is_cpp(text: &str) -> bool {
    let starts = [
        "namespace ",
        "template <",
        "template<",
        "public:",
        "using ",
        "class ",
    ];
    text.lines().map(str::trim).any(|line| {
        starts.iter().any(|start| line.starts_with(start))
            && line.ends_with(['{', '}', ';', ':', '>'])
    })
}
