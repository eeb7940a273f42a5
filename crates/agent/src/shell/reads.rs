//! Finds the files that a command line prints, so that they get their line maps.

use super::command::SimpleCommand;
use super::lexer::simple_commands;
use crate::file_read::{END_OF_FILE, FileRead};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// A command that reads more files than this is a search, and gets no more maps.
const MAX_READS: usize = 4;
/// How many lines `head` prints unless it is told.
const HEAD_LINES: u32 = 10;

/// The files that `line` prints with `cat`, `head`, `tail`, `sed -n` or `nl`, if run in `folder`.
pub fn files_read(line: &str, folder: &Path) -> Vec<FileRead> {
    let commands = simple_commands(line);
    let is_whole = only_prints_one_file(&commands);

    // None after a `cd` to a place that cannot be known.
    let mut folder = Some(folder.to_owned());
    let mut reads = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        if matches!(command.program(), "cd" | "pushd" | "popd") {
            let target = command.arguments().first();
            folder = target.and_then(|word| resolve(word, folder.as_deref()));
        }
        if !command.outputs.is_empty() {
            continue;
        }
        let Some(printed) = Printed::by(command) else {
            continue;
        };

        // In `nl -ba a.py | sed -n '10,40p'` the second command picks the lines.
        let lines = if command.is_piped && printed.printer.prints_all() {
            let next = commands.get(index + 1).and_then(Printed::by);
            next.and_then(|next| next.lines)
        } else {
            printed.lines
        };
        for file in printed.files {
            if let Some(path) = resolve(file, folder.as_deref()) {
                reads.push(FileRead {
                    path,
                    lines: lines.clone(),
                    is_whole,
                });
            }
        }
    }
    reads.truncate(MAX_READS);
    reads
}

/// Whether the commands, `cd` aside, do nothing but print one whole file.
fn only_prints_one_file(commands: &[SimpleCommand]) -> bool {
    let mut others = commands.iter().filter(|command| command.program() != "cd");
    let Some(printed) = others.next().and_then(Printed::by) else {
        return false;
    };
    printed.printer.prints_all() && printed.files.len() == 1 && others.next().is_none()
}

/// The path that a word names, unless the shell would expand it or it stands for stdin.
fn resolve(word: &str, folder: Option<&Path>) -> Option<PathBuf> {
    if word.contains(['$', '`', '*']) || word == "-" {
        return None;
    }
    if let Some(in_home) = word.strip_prefix("~/") {
        return Some(std::env::home_dir()?.join(in_home));
    }
    if Path::new(word).is_absolute() {
        return Some(word.into());
    }
    Some(folder?.join(word))
}

/// What one simple command prints.
struct Printed<'a> {
    printer: Printer,
    files: Vec<&'a str>,
    lines: Option<RangeInclusive<u32>>,
}

/// A program that prints files.
#[derive(Clone, Copy, PartialEq)]
enum Printer {
    Cat,
    Nl,
    Head,
    Tail,
    /// Only with `-n`, with which it prints the lines that its script picks.
    Sed,
}

impl<'a> Printed<'a> {
    fn by(command: &'a SimpleCommand) -> Option<Self> {
        let printer = Printer::of(command)?;
        let is_sed = printer == Printer::Sed;

        let mut files = Vec::new();
        // The count of `head` or `tail`, or the script of `sed`.
        let mut selection = None;
        let mut words = command.arguments().iter().map(String::as_str);
        while let Some(word) = words.next() {
            match word.strip_prefix('-') {
                // It edits in place, and prints nothing.
                Some(flag) if is_sed && flag.starts_with('i') => return None,
                Some(_) if printer.flags_with_value().contains(&word) => {
                    selection = words.next();
                    // A count of bytes says nothing about lines.
                    if word == "-c" {
                        selection = None;
                    }
                }
                Some(_) if is_sed => {}
                // As in `-5`, `-n5` and `--lines=5`.
                Some(flag) => {
                    selection = Some(flag.trim_start_matches("-lines=").trim_start_matches('n'));
                }
                None if is_sed && selection.is_none() => selection = Some(word),
                None => files.push(word),
            }
        }
        files.extend(command.inputs.iter().map(String::as_str));

        let lines = match printer {
            Printer::Cat | Printer::Nl => None,
            Printer::Head => head_lines(selection),
            Printer::Tail => selection.and_then(tail_lines),
            Printer::Sed => selection.and_then(sed_lines),
        };
        Some(Self {
            printer,
            files,
            lines,
        })
    }
}

impl Printer {
    fn of(command: &SimpleCommand) -> Option<Self> {
        let is_quiet = |word: &String| word == "-n" || word == "-ne";
        match command.program() {
            "cat" => Some(Self::Cat),
            "nl" => Some(Self::Nl),
            "head" => Some(Self::Head),
            "tail" => Some(Self::Tail),
            "sed" if command.arguments().iter().any(is_quiet) => Some(Self::Sed),
            _ => None,
        }
    }

    fn prints_all(self) -> bool {
        matches!(self, Self::Cat | Self::Nl)
    }

    /// The flags whose value is the next word.
    fn flags_with_value(self) -> &'static [&'static str] {
        match self {
            Self::Cat => &[],
            Self::Nl => &["-b", "-n", "-s", "-w", "-v"],
            Self::Head | Self::Tail => &["-n", "-c", "--lines", "--bytes"],
            Self::Sed => &["-e", "-ne"],
        }
    }
}

fn head_lines(count: Option<&str>) -> Option<RangeInclusive<u32>> {
    let last = match count {
        Some(count) => line_number(count)?,
        None => HEAD_LINES,
    };
    Some(1..=last.max(1))
}

/// Only `+N` gives a range, since a count from the end depends on the file's length.
fn tail_lines(count: &str) -> Option<RangeInclusive<u32>> {
    let first = line_number(count.strip_prefix('+')?)?;
    Some(first.max(1)..=END_OF_FILE)
}

/// The range of a script that starts with `7p`, `7,9p`, `7,+2p` or `7,$p`.
fn sed_lines(script: &str) -> Option<RangeInclusive<u32>> {
    let range = script.split(';').next()?.trim().strip_suffix('p')?;
    let (start, end) = range.split_once(',').unwrap_or((range, range));
    let first = line_number(start)?.max(1);
    let last = if end.starts_with('+') {
        first.saturating_add(line_number(end)?)
    } else {
        line_number(end)?.max(first)
    };
    Some(first..=last)
}

fn line_number(text: &str) -> Option<u32> {
    if text == "$" {
        return Some(END_OF_FILE);
    }
    text.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(read: &FileRead) -> String {
        let path = read.path.display().to_string().replace('\\', "/");
        match &read.lines {
            Some(lines) => format!("{path} {}-{}", lines.start(), lines.end()),
            None => path,
        }
    }

    #[test]
    fn reads_are_found_with_their_lines() {
        for (line, expected) in [
            ("cat a.py 'b c.py' 2>/dev/null", "a.py; b c.py"),
            ("cd x && head -n 30 a.py", "x/a.py 1-30"),
            (
                "head -5 a.py; tail -n +7 b.py | grep x",
                "a.py 1-5; b.py 7-4294967295",
            ),
            ("tail -20 a\\ b.py", "a b.py"),
            ("sed -n '10,40p' a.py", "a.py 10-40"),
            ("sed -n -e 3,+2p < a.py", "a.py 3-5"),
            ("bash -lc \"nl -ba a.py | sed -n '5,9p'\"", "a.py 5-9"),
            ("LC_ALL=C /bin/cat -n a.py # b.py", "a.py"),
            ("cat > a.py <<'EOF'\ncat b.py\nEOF\ncat c.py", "c.py"),
            ("cat a.py > b.py; sed -i s/a/b/ a.py; echo 'cat a.py'", ""),
            ("cd $DIR && cat a.py", ""),
            ("cat 'unclosed", "unclosed"),
        ] {
            let reads = files_read(line, Path::new(""));
            let found: Vec<_> = reads.iter().map(describe).collect();
            assert_eq!(found.join("; "), expected, "{line}");
        }
    }

    #[test]
    fn a_read_is_whole_only_if_nothing_else_happens() {
        let is_whole = |line| files_read(line, Path::new(""))[0].is_whole;
        assert!(is_whole("cd x && cat a.py"));
        for line in ["cat a.py b.py", "cat a.py | wc", "head a.py"] {
            assert!(!is_whole(line), "{line}");
        }
    }
}
