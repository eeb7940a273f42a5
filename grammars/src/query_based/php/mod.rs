//! PHP.

use super::description::{Beyond, Description};
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Php,
    extensions: &["php"],
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    query: include_str!("query.scm"),
    this: &["$this", "self", "static"],
    bases: &["parent"],
    is_standard: |name| !name.contains('\\'),
    implies_this: false,
    beyond: Beyond::TopFunctions,
    rebinds: true,
    constructor: Some("__construct"),
    ..Description::DEFAULT
};
