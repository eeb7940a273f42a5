//! Lua.

use super::description::{Description, first_part_is_any};
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Lua,
    extensions: &["lua"],
    grammar: || tree_sitter_lua::LANGUAGE.into(),
    query: include_str!("query.scm"),
    this: &["self"],
    bases: &[],
    // Nearly every module calls its table `M`, so no two files share a namespace.
    home: |path, _| path.replace('.', "/").into(),
    is_standard: |name| first_part_is_any(name, STANDARD),
    library_folders: &["", "lua", "lib", "src"],
    implied_extension: ".lua",
    // The usual `package.path` has `?.lua` and then `?/init.lua`.
    import_paths: |name| ["", "/init"].map(|end| name.replace('.', "/") + end).into(),
    implies_this: false,
    ..Description::DEFAULT
};

/// The libraries that come with Lua.
const STANDARD: &[&str] = &[
    "coroutine",
    "debug",
    "io",
    "math",
    "os",
    "package",
    "string",
    "table",
    "utf8",
];
