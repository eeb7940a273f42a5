mod macros;

use super::{Beyond, Description, starts_with_any};
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = C;

pub const C: Description = Description {
    id: LanguageId::C,
    extensions: &["c", "h"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    query: concat!(include_str!("shared.scm"), include_str!("query.scm")),
    repair: macros::repair,
    #[cfg(feature = "cpp")]
    instead: |text| super::cpp::is_cpp(text).then_some(&super::cpp::DESCRIPTION),
    static_is_private: true,
    this: &[],
    bases: &[],
    realm: Some("c"),
    is_standard: |header| !header.contains('.') || starts_with_any(header, STANDARD),
    library_folders: &["include"],
    beyond: Beyond::OuterNamespaces,
    needs_import: true,
    conditional_parts: super::conditionals::parts,
    // A `.h` file is resolved as C, even if it was read as C++.
    forwarder: Some("operator->"),
    ..Description::DEFAULT
};

const STANDARD: &str = "arpa assert complex ctype dirent dlfcn errno fcntl fenv float inttypes \
    limits locale math netdb netinet poll pthread setjmp signal stdalign stdarg stdatomic stdbool \
    stddef stdint stdio stdlib string strings sys termios threads time unistd wchar wctype";
