//! The part of a command's help that doc comments cannot give.

/// The text for clap's `after_help`. Each example is a command line without the program's name.
pub fn examples(lines: &[&str]) -> String {
    let mut text = "Examples:".to_owned();
    for line in lines {
        text.push_str("\n  foreword ");
        text.push_str(line);
    }
    text
}
