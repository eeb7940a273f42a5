//! How this program is named in an agent's settings, and known again there.

use foreword_shell::program_name;
use std::path::Path;

/// The name by which a project's files and the skills start foreword, which must be on PATH.
pub const PROGRAM_NAME: &str = "foreword";

/// Whether `program` is this program, wherever it was installed, and not a wrapper around it.
pub fn is_foreword(program: &str) -> bool {
    let name = program_name(program);
    name == PROGRAM_NAME
        || std::env::current_exe().is_ok_and(|own| program_name(&own.to_string_lossy()) == name)
}

/// The path as one word of a shell command.
pub fn shell_word(program: &Path) -> String {
    let mut path = program.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace('\\', "/");
    }

    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "/._-:".contains(letter);
    if path.chars().all(is_plain) {
        path
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
