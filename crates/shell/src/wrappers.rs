//! Commands that only start another: wrappers such as `env`, and shells with a script.

use crate::command::{Expansion, SimpleCommand, program_name};
use crate::dialect::Dialect;

struct Wrapper {
    program: &'static str,
    /// Its options whose value is the next word.
    options_with_value: &'static [&'static str],
    /// Its options with which it does something else than start the command where it stands.
    other_options: &'static [&'static str],
    /// How many words stand between its options and the command.
    operands: usize,
}

const WRAPPERS: [Wrapper; 10] = [
    Wrapper::plain("builtin"),
    Wrapper::plain("exec"),
    Wrapper::plain("nohup"),
    Wrapper::plain("stdbuf"),
    Wrapper::plain("time"),
    Wrapper {
        other_options: &["-v", "-V"],
        ..Wrapper::plain("command")
    },
    Wrapper {
        options_with_value: &["-u", "--unset"],
        other_options: &["-C", "--chdir", "-S", "--split-string"],
        ..Wrapper::plain("env")
    },
    Wrapper {
        options_with_value: &["-n"],
        ..Wrapper::plain("nice")
    },
    Wrapper {
        options_with_value: &["-u", "-g"],
        other_options: &["-D", "--chdir", "-i", "-s"],
        ..Wrapper::plain("sudo")
    },
    Wrapper {
        options_with_value: &["-s", "-k"],
        operands: 1,
        ..Wrapper::plain("timeout")
    },
];

/// What a command hands to a shell.
pub enum Script<'a> {
    /// Nothing, or a file, which is a program like any other.
    None,
    Inline(Dialect, &'a [String]),
    /// Commands that the line does not spell out.
    Hidden,
}

impl Wrapper {
    const fn plain(program: &'static str) -> Self {
        Self {
            program,
            options_with_value: &[],
            other_options: &[],
            operands: 0,
        }
    }
}

/// Leaves out the wrappers before the program.
pub fn unwrap(command: &mut SimpleCommand) {
    let mut start = 0;
    while let Some(length) = wrapper_length(&command.words[start..]) {
        start += length;
    }
    let dropped = command.words.drain(..start);
    let assignments = dropped.filter(|word| word.contains('=') && !word.starts_with('-'));
    command.assignments.extend(assignments);
    command.expansions.drain(..start);
}

/// How many words a wrapper takes, if one comes first and a command follows it.
fn wrapper_length(words: &[String]) -> Option<usize> {
    let program = program_name(words.first()?);
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.program == program)?;
    let mut length = 1;
    while let Some(word) = words.get(length) {
        let name = word.split('=').next().unwrap_or_default();
        if wrapper.other_options.contains(&name) {
            return None;
        }
        let is_assignment = name.len() < word.len() && !name.contains('/');
        if !word.starts_with('-') && !is_assignment {
            break;
        }
        length += 1 + usize::from(wrapper.options_with_value.contains(&word.as_str()));
    }
    length += wrapper.operands;
    (length < words.len()).then_some(length)
}

pub fn script_of(command: &SimpleCommand) -> Script<'_> {
    if command.expansions.first() != Some(&Expansion::Literal) {
        return Script::Hidden;
    }
    match command.program().to_lowercase().as_str() {
        "sh" | "bash" | "zsh" | "dash" | "ksh" => posix_script(command.arguments()),
        "powershell" | "pwsh" => powershell_script(command.arguments()),
        "eval" | "cmd" | "iex" | "invoke-expression" => Script::Hidden,
        _ => Script::None,
    }
}

fn posix_script(arguments: &[String]) -> Script<'_> {
    let mut is_inline = false;
    let mut index = 0;
    while let Some(option) = arguments.get(index).filter(|word| word.starts_with('-')) {
        if matches!(option.as_str(), "--version" | "--help") {
            return Script::None;
        }
        let letters = if option.starts_with("--") {
            ""
        } else {
            option.as_str()
        };
        if letters.contains('s') {
            return Script::Hidden;
        }
        is_inline |= letters.contains('c');
        index += 1 + usize::from(letters.ends_with('o'));
    }
    match arguments.get(index..=index) {
        Some(script) if is_inline => Script::Inline(Dialect::Posix, script),
        Some(_) => Script::None,
        None => Script::Hidden,
    }
}

fn powershell_script(arguments: &[String]) -> Script<'_> {
    for (index, argument) in arguments.iter().enumerate() {
        match argument.to_lowercase().as_str() {
            "-c" | "-command" => {
                return Script::Inline(Dialect::PowerShell, &arguments[index + 1..]);
            }
            "-f" | "-file" => return Script::None,
            _ => {}
        }
    }
    Script::Hidden
}
