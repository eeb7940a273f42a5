//! Ruby.

use super::description::{Beyond, Description, first_part_is_any};
use foreword_graph::{LanguageId, Visibility};

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Ruby,
    extensions: &["rb", "rake"],
    grammar: || tree_sitter_ruby::LANGUAGE.into(),
    query: include_str!("query.scm"),
    visibility,
    this: &["self"],
    // `super` is a call, whose result may be anything.
    bases: &[],
    is_standard: |name| first_part_is_any(name, STANDARD),
    library_folders: &["lib"],
    implied_extension: ".rb",
    beyond: Beyond::Top,
    reopens_types: true,
    separates_statics: true,
    rebinds: true,
    names_in_block: |method| (!EVALUATORS.contains(&method)).then_some(&[]),
    constructor: Some("initialize"),
    ..Description::DEFAULT
};

fn visibility(name: &str, is_member: bool) -> Visibility {
    let is_constant = name.starts_with(char::is_uppercase);
    if is_member || is_constant {
        return Visibility::Public;
    }
    // A method outside any class or module belongs to a script, which others are unlikely to load.
    Visibility::Private
}

/// The methods that run their block on another object, and the classes whose `new` does.
#[rustfmt::skip]
const EVALUATORS: &[&str] = &[
    "Class", "Module", "Struct", "class_eval", "class_exec", "define", "define_method",
    "define_singleton_method", "instance_eval", "instance_exec", "module_eval", "module_exec",
    "refine",
];

/// The libraries that come with Ruby.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "base64", "benchmark", "cgi", "csv", "date", "delegate", "digest", "erb", "etc", "fileutils",
    "forwardable", "io", "ipaddr", "json", "logger", "monitor", "net", "open3", "openssl",
    "optparse", "ostruct", "pathname", "pp", "securerandom", "set", "shellwords", "singleton",
    "socket", "stringio", "strscan", "tempfile", "time", "timeout", "tmpdir", "uri", "yaml", "zlib",
];
