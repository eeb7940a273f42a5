//! Elixir.

use super::description::{Beyond, Description, first_part_is_any};
use foreword_graph::LanguageId;

/// The first parts of the modules that come with Elixir.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "Access", "Agent", "Application", "Atom", "Base", "Bitwise", "Calendar", "Code", "Collectable",
    "Config", "Date", "DateTime", "Duration", "DynamicSupervisor", "EEx", "Enum", "Enumerable",
    "ExUnit", "Exception", "File", "Float", "Function", "GenServer", "IEx", "IO", "Inspect",
    "Integer", "Kernel", "Keyword", "List", "Logger", "Macro", "Map", "MapSet", "Mix", "Module",
    "NaiveDateTime", "Node", "OptionParser", "PartitionSupervisor", "Path", "Port", "Process",
    "Protocol", "Range", "Record", "Regex", "Registry", "Stream", "String", "StringIO",
    "Supervisor", "System", "Task", "Time", "Tuple", "URI", "Version",
];

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Elixir,
    extensions: &["ex", "exs"],
    grammar: || tree_sitter_elixir::LANGUAGE.into(),
    query: include_str!("query.scm"),
    is_standard: |name| first_part_is_any(name, STANDARD),
    beyond: Beyond::TopNamespaces,
    default_mark: r"\\",
    this: &["__MODULE__"],
    bases: &[],
    has_clauses: true,
    isolates_modules: true,
    ..Description::DEFAULT
};
