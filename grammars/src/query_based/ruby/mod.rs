use super::{Beyond, Description, starts_with_any};
use foreword_graph::LanguageId;
use foreword_graph::Visibility;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Ruby,
    extensions: &["rb", "rake"],
    grammar: || tree_sitter_ruby::LANGUAGE.into(),
    query: include_str!("query.scm"),
    // A method outside any class or module belongs to a script, which others are unlikely to load.
    visibility: |name, is_member| match is_member || name.starts_with(char::is_uppercase) {
        true => Visibility::Public,
        false => Visibility::Private,
    },
    this: &["self"],
    is_standard: |name| starts_with_any(name, STANDARD),
    library_folders: &["lib"],
    implied_extension: ".rb",
    beyond: Beyond::Top,
    reopens_types: true,
    separates_statics: true,
    rebinds: true,
    constructor: Some("initialize"),
    ..Description::DEFAULT
};

const STANDARD: &str = "base64 benchmark cgi csv date delegate digest erb etc fileutils forwardable \
    io ipaddr json logger monitor net open3 openssl optparse ostruct pathname pp securerandom set \
    shellwords singleton socket stringio strscan tempfile time timeout tmpdir uri yaml zlib";
