//! The programs that print a file or pick lines from it, and what their options mean.

use super::scripts::{awk_cuts, sed_cuts};
use crate::file_read::{Cut, END_OF_FILE, Stretch};
use foreword_shell::SimpleCommand;

/// How many lines `head` and `tail` print unless they are told.
const USUAL_LINES: &str = "10";
/// Options that only `Get-Content` has, which PowerShell also calls `cat`.
const GET_CONTENT_OPTIONS: [&str; 9] = [
    "-totalcount",
    "-head",
    "-first",
    "-tail",
    "-last",
    "-path",
    "-literalpath",
    "-encoding",
    "-raw",
];

/// What one simple command prints.
#[derive(Default)]
pub(super) struct Printed<'a> {
    /// With none, it prints from its input.
    pub files: Vec<&'a str>,
    pub cuts: Vec<Cut>,
    /// Whether the cuts count the lines of each file apart.
    pub cuts_each_file: bool,
}

/// The arguments of a program that takes options in the way of getopt.
#[derive(Default)]
struct Arguments<'a> {
    /// Each short option's letter or long option's name, with its value or the empty text.
    options: Vec<(&'a str, &'a str)>,
    operands: Vec<&'a str>,
}

impl<'a> Printed<'a> {
    /// None for a command that does something else than show lines, or shows unknown ones.
    pub fn by(command: &'a SimpleCommand) -> Option<Self> {
        let words = command.arguments();
        let is_for_get_content =
            |word: &String| GET_CONTENT_OPTIONS.contains(&word.to_lowercase().as_str());
        let mut printed = match command.program().to_lowercase().as_str() {
            "cat" if words.iter().any(is_for_get_content) => get_content(words)?,
            "get-content" | "gc" | "type" => get_content(words)?,
            "cat" | "less" | "more" => Self::all_of(Arguments::of(words, &[])),
            "nl" => Self::all_of(Arguments::of(words, &["b", "i", "n", "s", "v", "w"])),
            "bat" | "batcat" => bat(words)?,
            "grep" | "rg" => grep_for_every_line(words)?,
            "head" => head(words)?,
            "tail" => tail(words)?,
            "sed" | "gsed" if !command.edits_in_place() => sed(words)?,
            "awk" | "gawk" | "mawk" if !command.edits_in_place() => awk(words)?,
            "select-object" | "select" => select_object(words)?,
            "out-string" | "out-host" | "expand" => Self::default(),
            // It only shortens long lines.
            "cut" if words.first()?.starts_with("-c") => Self::all_of(Arguments::of(words, &["c"])),
            _ => return None,
        };
        printed
            .files
            .extend(command.inputs.iter().map(String::as_str));
        Some(printed)
    }

    fn all_of(arguments: Arguments<'a>) -> Self {
        Self {
            files: arguments.operands,
            ..Self::default()
        }
    }

    fn from_each(files: Vec<&'a str>, cuts: Vec<Cut>) -> Self {
        Self {
            files,
            cuts,
            cuts_each_file: true,
        }
    }
}

impl<'a> Arguments<'a> {
    /// `with_value` names the options that take one. A count such as `-5` is the option `n`.
    fn of(words: &'a [String], with_value: &[&str]) -> Self {
        let mut arguments = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                arguments.operands.extend(&mut words);
            } else if let Some(long) = word.strip_prefix("--") {
                arguments.options.push(match long.split_once('=') {
                    Some(option) => option,
                    None if with_value.contains(&long) => (long, words.next().unwrap_or_default()),
                    None => (long, ""),
                });
            } else if let Some(letters) = word.strip_prefix('-').filter(|rest| !rest.is_empty()) {
                arguments.add_short_options(letters, with_value, &mut words);
            } else {
                arguments.operands.push(word);
            }
        }
        arguments
    }

    fn add_short_options(
        &mut self,
        letters: &'a str,
        with_value: &[&str],
        words: &mut impl Iterator<Item = &'a str>,
    ) {
        if letters.starts_with(|letter: char| letter.is_ascii_digit()) {
            self.options.push(("n", letters));
            return;
        }
        for (at, letter) in letters.char_indices() {
            let (name, rest) = letters[at..].split_at(letter.len_utf8());
            if with_value.contains(&name) {
                let value = if rest.is_empty() {
                    words.next()
                } else {
                    Some(rest)
                };
                self.options.push((name, value.unwrap_or_default()));
                return;
            }
            self.options.push((name, ""));
        }
    }

    /// The values of the options with one of these names, in order.
    fn values(&self, names: &[&str]) -> Vec<&'a str> {
        let options = self.options.iter().filter(|(name, _)| names.contains(name));
        options.map(|&(_, value)| value).collect()
    }

    fn value(&self, names: &[&str]) -> Option<&'a str> {
        self.values(names).pop()
    }

    fn has(&self, names: &[&str]) -> bool {
        self.value(names).is_some()
    }

    fn take_first_operand(&mut self) -> Option<&'a str> {
        (!self.operands.is_empty()).then(|| self.operands.remove(0))
    }
}

fn first_lines(count: u32) -> Option<Cut> {
    (count > 0).then(|| Cut::lines(1, count))
}

/// `grep -n "" FILE` is a common way to number a file's lines.
fn grep_for_every_line(words: &[String]) -> Option<Printed<'_>> {
    let mut arguments = Arguments::of(words, &[]);
    let only_numbers = arguments.options.iter().all(|&(name, _)| name == "n");
    let pattern = arguments.take_first_operand()?;
    (only_numbers && matches!(pattern, "" | "^")).then(|| Printed::all_of(arguments))
}

fn head(words: &[String]) -> Option<Printed<'_>> {
    let arguments = Arguments::of(words, &["n", "c", "lines", "bytes"]);
    let count = arguments.value(&["n", "lines"]).unwrap_or(USUAL_LINES);
    let cut = match (arguments.value(&["c", "bytes"]), count.strip_prefix('-')) {
        (Some(bytes), _) => Cut::FirstBytes(bytes.parse().ok()?),
        (None, Some(left_out)) => Cut::AllButLast(left_out.parse().ok()?),
        (None, None) => first_lines(count.parse().ok()?)?,
    };
    Some(Printed::from_each(arguments.operands, vec![cut]))
}

fn tail(words: &[String]) -> Option<Printed<'_>> {
    let mut arguments = Arguments::of(words, &["n", "c", "lines", "bytes"]);
    if arguments.has(&["c", "bytes"]) {
        return None;
    }
    let mut count = arguments.value(&["n", "lines"]).unwrap_or(USUAL_LINES);
    // The old form, `tail +20`.
    if arguments
        .operands
        .first()
        .is_some_and(|word| word.starts_with('+'))
    {
        count = arguments.take_first_operand()?;
    }
    let cut = match count.strip_prefix('+') {
        Some(first) => Cut::lines(first.parse::<u32>().ok()?.max(1), END_OF_FILE),
        None => Cut::Last(count.trim_start_matches('-').parse().ok()?),
    };
    Some(Printed::from_each(arguments.operands, vec![cut]))
}

fn bat(words: &[String]) -> Option<Printed<'_>> {
    let arguments = Arguments::of(
        words,
        &[
            "r",
            "l",
            "line-range",
            "language",
            "style",
            "color",
            "paging",
        ],
    );
    let mut stretches = Vec::new();
    for range in arguments.values(&["r", "line-range"]) {
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        let first: u32 = if first.is_empty() {
            1
        } else {
            first.parse().ok()?
        };
        let last = match last.strip_prefix('+') {
            Some(count) => first.saturating_add(count.parse().ok()?),
            None if last.is_empty() => END_OF_FILE,
            None => last.parse().ok()?,
        };
        stretches.push(Stretch::lines(first, last));
    }
    let cut = (!stretches.is_empty()).then_some(Cut::Stretches(stretches));
    Some(Printed::from_each(arguments.operands, Vec::from_iter(cut)))
}

fn sed(words: &[String]) -> Option<Printed<'_>> {
    let mut arguments = Arguments::of(words, &["e", "f", "expression", "file"]);
    if arguments.has(&["f", "file"]) {
        return None;
    }
    let mut scripts = arguments.values(&["e", "expression"]);
    if scripts.is_empty() {
        scripts.push(arguments.take_first_operand()?);
    }
    let is_quiet = arguments.has(&["n", "quiet", "silent"]);
    let is_extended = arguments.has(&["E", "r", "regexp-extended"]);
    Some(Printed {
        cuts: sed_cuts(&scripts.join("\n"), is_quiet, is_extended)?,
        cuts_each_file: arguments.has(&["s", "separate"]),
        files: arguments.operands,
    })
}

fn awk(words: &[String]) -> Option<Printed<'_>> {
    let mut arguments = Arguments::of(words, &["v", "F", "f"]);
    if arguments.has(&["f"]) {
        return None;
    }
    let program = arguments.take_first_operand()?;
    Some(Printed {
        cuts: awk_cuts(program, &arguments.values(&["v"]))?,
        cuts_each_file: program.contains("FNR"),
        files: arguments.operands,
    })
}

fn get_content(words: &[String]) -> Option<Printed<'_>> {
    let mut files = Vec::new();
    let mut cuts = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match word.to_lowercase().as_str() {
            "-totalcount" | "-head" | "-first" => {
                cuts.push(first_lines(words.next()?.parse().ok()?)?)
            }
            "-tail" | "-last" => cuts.push(Cut::Last(words.next()?.parse().ok()?)),
            "-encoding" | "-readcount" | "-erroraction" | "-ea" => {
                words.next();
            }
            "-path" | "-literalpath" | "-raw" | "-force" => {}
            option if option.starts_with('-') => return None,
            _ => files.extend(word.split(',').filter(|file| !file.is_empty())),
        }
    }
    Some(Printed::from_each(files, cuts))
}

fn select_object(words: &[String]) -> Option<Printed<'_>> {
    let mut skipped = 0u32;
    let mut taken = None;
    let mut cuts = Vec::new();
    for pair in words.chunks(2) {
        let value = pair.get(1)?;
        match pair[0].to_lowercase().as_str() {
            "-skip" => skipped = value.parse().ok()?,
            "-first" => taken = Some(first_lines(value.parse().ok()?)?),
            "-last" => taken = Some(Cut::Last(value.parse().ok()?)),
            "-skiplast" => cuts.push(Cut::AllButLast(value.parse().ok()?)),
            "-index" => taken = Some(indexed_lines(value)?),
            // As in `(…)[2..5] -join "`n"`.
            "-join" => {}
            _ => return None,
        }
    }
    // With `-Last`, lines are skipped from the end.
    match taken {
        _ if skipped == 0 => {}
        Some(Cut::Last(_)) => cuts.push(Cut::AllButLast(skipped)),
        _ => cuts.push(Cut::lines(skipped.saturating_add(1), END_OF_FILE)),
    }
    cuts.extend(taken);
    Some(Printed::from_each(Vec::new(), cuts))
}

/// The lines of `(9..19)` or `[9..19]`, which count from 0.
fn indexed_lines(index: &str) -> Option<Cut> {
    let range = index.trim_matches(['(', ')', '[', ']']);
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    let line = |index: &str| index.trim().parse::<u32>().ok()?.checked_add(1);
    Some(Cut::lines(line(first)?, line(last)?))
}
