//! C. Its names are global, and a file sees those that it or an included header declares.

mod macros;

use super::description::{Beyond, Description, first_part_is_any};
use crate::syntax::Respelling;
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = C;

/// A constant, so that C++ can start from it.
pub const C: Description = Description {
    id: LanguageId::C,
    extensions: &["c", "h"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    query: concat!(include_str!("shared.scm"), include_str!("query.scm")),
    newer_syntax: || &NEWER_SYNTAX,
    repair: macros::repair,
    #[cfg(feature = "cpp")]
    instead: |text| is_cpp(text).then_some(LanguageId::Cpp),
    static_is_private: true,
    this: &[],
    bases: &[],
    realm: Some("c"),
    is_standard: |header| !header.contains('.') || first_part_is_any(header, STANDARD),
    library_folders: &["include"],
    beyond: Beyond::OuterNamespaces,
    needs_import: true,
    conditional_parts: crate::syntax::conditionals::conditional_parts,
    // A `.h` file is resolved as C, even if it was read as C++.
    forwarder: Some("operator->"),
    seeks_by_arguments: true,
    ..Description::DEFAULT
};

/// The headers of C and POSIX, or their folders. Those of C++ have no extension.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "arpa", "assert", "complex", "ctype", "dirent", "dlfcn", "errno", "fcntl", "fenv", "float",
    "inttypes", "limits", "locale", "math", "netdb", "netinet", "poll", "pthread", "setjmp",
    "signal", "stdalign", "stdarg", "stdatomic", "stdbool", "stddef", "stdint", "stdio", "stdlib",
    "string", "strings", "sys", "termios", "threads", "time", "unistd", "wchar", "wctype",
];

/// Whether a file that may be C, such as a header, has a line that can only be C++.
fn is_cpp(text: &str) -> bool {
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

static NEWER_SYNTAX: [Respelling; 6] = [
    // A digit separator: `1'000`.
    Respelling::new(r"\d(')\d\d", &["0"]),
    // The underlying type of an enum.
    Respelling::blank(r"\benum(?: \w+)? ?(:[\w ]+)\s*\{"),
    Respelling::new(
        r"\b(typeof(?:_unqual)?\([^()\n]*\)|_BitInt\(\w+\))",
        &["int"],
    ),
    Respelling::new(r"^[ \t]*(#embed .*)", &["0"]),
    Respelling::blank(r"\w\((\.\.\.)\)[ \t]*[;{]"),
    // A label before a declaration, or at the end of a block.
    Respelling::blank(r"^[ \t]*(\w+:)\s*(?:\}|(?:auto|bool|char|const|int|long|struct)\b)"),
];
