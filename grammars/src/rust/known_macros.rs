//! Groups of macros that are known by their names, since no macro is expanded.

/// Macros whose arguments are not code that runs where it stands.
pub const QUOTING: [&str; 10] = [
    "quote",
    "quote_spanned",
    "parse_quote",
    "parse_quote_spanned",
    "stringify",
    "concat",
    "cfg",
    "env",
    "include_str",
    "compile_error",
];

/// The usual names of a macro that does what `?` does.
pub const TRYING: [&str; 4] = ["try", "tri", "ok", "some"];

/// The other macros whose value follows from their arguments.
pub const WITH_VALUE: [&str; 9] = [
    "vec",
    "routes",
    "services",
    "ready",
    "pin",
    "pin_mut",
    "dbg",
    "addr_of",
    "addr_of_mut",
];
