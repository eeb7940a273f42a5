//! PHP.

use super::description::{Beyond, Description};
use crate::syntax::Respelling;
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Php,
    extensions: &["php"],
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    query: include_str!("query.scm"),
    newer_syntax: || &NEWER_SYNTAX,
    this: &["$this", "self", "static"],
    bases: &["parent"],
    receiver_type: Some("static"),
    hides_private_methods: true,
    is_standard: |name| !name.contains('\\'),
    implies_this: false,
    beyond: Beyond::TopFunctions,
    rebinds: true,
    constructor: Some("__construct"),
    ..Description::DEFAULT
};

static NEWER_SYNTAX: [Respelling; 3] = [
    // `clone($cart, [...])` reads as a call.
    Respelling::new(r"\b(c)lone\([^()\n]*,", &["_"]),
    Respelling::blank(r"(\(void\))"),
    Respelling::blank(r"[(,]\s*(final)\s+(?:public|protected|private)\b"),
];
