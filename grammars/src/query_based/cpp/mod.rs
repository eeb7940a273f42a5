//! C++, which is described as C with classes.

use super::description::Description;
use crate::syntax::Respelling;
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Cpp,
    extensions: &["cc", "cpp", "cxx", "hh", "hpp", "hxx"],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    query: concat!(include_str!("../c/shared.scm"), include_str!("query.scm")),
    newer_syntax: || &NEWER_SYNTAX,
    instead: |_| None,
    this: &["this"],
    keeps_arguments: true,
    ..super::c::C
};

static NEWER_SYNTAX: [Respelling; 7] = [
    // Modules, whose imports are not followed.
    Respelling::blank(r#"^((?:export )?(?:import|module)\b[\w .:<>/"]*;)"#),
    Respelling::blank(r"^[ \t]*(export)\s+\w"),
    // An explicit object parameter, which no call passes.
    Respelling::blank(r"\w\((this [\w:&<> ]+,?)"),
    Respelling::new(r"\bif (!? ?consteval)\b", &["(1)"]),
    Respelling::blank(r"\] ?(static) ?\("),
    // `auto(value)` reads as a call.
    Respelling::new(r"(?:[=(,]|\breturn) ?(a)uto\(", &["_"]),
    // The suffix of a `size_t`.
    Respelling::new(r"\b\d+[uU]?([zZ])[uU]?\b", &["l"]),
];
