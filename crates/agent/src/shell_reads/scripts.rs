//! The lines that a script of sed or awk prints, if it does no more than pick stretches of them.

use crate::file_read::{Address, Cut, END_OF_FILE, Stretch};

/// A script that picks more stretches than this is not followed.
const MAX_STRETCHES: usize = 32;
/// In a basic regular expression these are operators only after a backslash.
const BASIC_LITERALS: &str = "(){}|+?";

/// `is_quiet` stands for `-n`, and `is_extended` for `-E`.
pub(super) fn sed_cuts(script: &str, is_quiet: bool, is_extended: bool) -> Option<Vec<Cut>> {
    let is_separator = |letter: char| letter == ';' || letter.is_whitespace();
    let mut stretches = Vec::new();
    let mut cuts = Vec::new();
    let mut rest = script.trim_start_matches(is_separator);
    while !rest.is_empty() && stretches.len() + cuts.len() < MAX_STRETCHES {
        let from = take_address(&mut rest, is_extended)?;
        let mut to = None;
        if let Some(after_comma) = rest.trim_start().strip_prefix(',') {
            rest = after_comma.trim_start();
            to = Some(take_address(&mut rest, is_extended)?);
        }

        let (command, after) = match rest.trim_start().strip_prefix('{') {
            Some(block) => block.split_once('}')?,
            None => rest.split_once([';', '\n']).unwrap_or((rest, "")),
        };
        rest = after.trim_start_matches(is_separator);

        // `=` prints a line's number, and `q` after `p` only saves time.
        match (
            command.replace(is_separator, "").trim_start_matches('='),
            from,
            to,
        ) {
            ("p" | "pq", from, to) if is_quiet => stretches.push(stretch(from, to, false)?),
            ("!d", from, to) if !is_quiet => {
                cuts.push(Cut::Stretches(vec![stretch(from, to, false)?]))
            }
            ("q", Address::Line(last), None) if !is_quiet => cuts.insert(0, Cut::lines(1, last)),
            ("q" | "", ..) if is_quiet => {}
            _ => return None,
        }
    }
    if is_quiet {
        cuts.push(Cut::Stretches(stretches));
    }
    rest.is_empty().then_some(cuts)
}

/// `assignments` are the values of `-v`.
pub(super) fn awk_cuts(program: &str, assignments: &[&str]) -> Option<Vec<Cut>> {
    let mut stretches = Vec::new();
    let mut rest = program.trim();
    while !rest.is_empty() {
        let (condition, action, after) = split_awk_rule(rest)?;
        rest = after.trim_start_matches([';', ' ', '\n']);

        let action = action.trim().trim_end_matches(';');
        if action == "exit" {
            continue;
        }
        let prints_line =
            action == "print" || (action.starts_with("print") && action.contains("$0"));
        if !prints_line {
            return None;
        }
        match condition.trim() {
            "" | "1" => return Some(Vec::new()),
            condition => stretches.extend(awk_stretches(condition, assignments)?),
        }
    }
    (stretches.len() <= MAX_STRETCHES).then(|| vec![Cut::Stretches(stretches)])
}

/// The first rule's condition and action, and the rest of the program.
fn split_awk_rule(program: &str) -> Option<(&str, &str, &str)> {
    let Some((condition, rest)) = program.split_once('{') else {
        let (condition, after) = program.split_once(';').unwrap_or((program, ""));
        return Some((condition, "print", after));
    };
    if let Some((first, _)) = condition.split_once(';') {
        return Some((first, "print", &program[first.len() + 1..]));
    }
    let (action, after) = rest.split_once('}')?;

    // The one rule `{ if (condition) action }`.
    if condition.trim().is_empty()
        && let Some(rest) = action.trim_start().strip_prefix("if")
    {
        let (condition, action) = rest.split_at(rest.find("print")?);
        return Some((condition, action, after));
    }
    Some((condition, action, after))
}

fn awk_stretches(condition: &str, assignments: &[&str]) -> Option<Vec<Stretch>> {
    let mut rest = condition;
    if let Some(from) = take_awk_address(&mut rest, assignments)
        && let Some(after_comma) = rest.trim_start().strip_prefix(',')
    {
        rest = after_comma.trim_start();
        let to = take_awk_address(&mut rest, assignments)?;
        return rest
            .trim()
            .is_empty()
            .then_some(vec![stretch(from, Some(to), true)?]);
    }

    let mut stretches = Vec::new();
    for alternative in condition.split("||") {
        let mut first = 1;
        let mut last = END_OF_FILE;
        for comparison in alternative.split("&&") {
            let (least, most) = awk_bounds(comparison, assignments)?;
            first = first.max(least);
            last = last.min(most);
        }
        if first <= last {
            stretches.push(Stretch::lines(first, last));
        }
    }
    Some(stretches)
}

/// Takes a pattern or `NR==7` from the start of `rest`.
fn take_awk_address(rest: &mut &str, assignments: &[&str]) -> Option<Address> {
    if rest.starts_with('/') {
        return take_address(rest, true);
    }
    let (comparison, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
    *rest = after;
    // The 0 of `/start/,0` is never true, so that the stretch never ends.
    if comparison.trim() == "0" {
        return Some(Address::Line(END_OF_FILE));
    }
    let (first, _) = awk_bounds(comparison, assignments)?;
    Some(Address::Line(first))
}

/// The first and the last line for which a comparison such as `NR >= 10` or `10 <= NR` holds.
fn awk_bounds(comparison: &str, assignments: &[&str]) -> Option<(u32, u32)> {
    let text = comparison.replace([' ', '(', ')'], "");
    let is_sign = |letter: char| matches!(letter, '<' | '>' | '=');
    let (left, rest) = text.split_at(text.find(is_sign)?);
    let right = rest.trim_start_matches(is_sign);
    let sign = &rest[..rest.len() - right.len()];

    let (operand, is_mirrored) = match (left, right) {
        ("NR" | "FNR", operand) => (operand, false),
        (operand, "NR" | "FNR") => (operand, true),
        _ => return None,
    };
    let mut values = assignments
        .iter()
        .filter_map(|assignment| assignment.split_once('='));
    let number = values
        .find(|(name, _)| *name == operand)
        .map_or(operand, |(_, value)| value);
    let line: u32 = number.parse().ok()?;

    match (sign, is_mirrored) {
        ("==", _) => Some((line, line)),
        (">=", false) | ("<=", true) => Some((line, END_OF_FILE)),
        (">", false) | ("<", true) => Some((line.checked_add(1)?, END_OF_FILE)),
        ("<=", false) | (">=", true) => Some((1, line)),
        ("<", false) | (">", true) => Some((1, line.checked_sub(1)?)),
        _ => None,
    }
}

/// None for a pattern alone, which is a search.
fn stretch(from: Address, to: Option<Address>, may_end_at_once: bool) -> Option<Stretch> {
    let to = match (&from, to) {
        (_, Some(to)) => to,
        (Address::Line(_), None) => from.clone(),
        (_, None) => return None,
    };
    Some(Stretch {
        from,
        to,
        may_end_at_once,
    })
}

/// Takes `7`, `$`, `+2` or `/pattern/` from the start of `rest`.
fn take_address(rest: &mut &str, is_extended: bool) -> Option<Address> {
    if let Some(after) = rest.strip_prefix('$') {
        *rest = after;
        return Some(Address::Line(END_OF_FILE));
    }
    if let Some(after) = rest.strip_prefix('/') {
        *rest = after;
        return take_pattern(rest, is_extended).map(Address::Pattern);
    }

    let is_relative = rest.starts_with('+');
    let digits = &rest[usize::from(is_relative)..];
    let after = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number: u32 = digits[..digits.len() - after.len()].parse().ok()?;
    *rest = after;
    Some(if is_relative {
        Address::After(number)
    } else {
        Address::Line(number.max(1))
    })
}

/// Takes a pattern and its closing slash, and spells it as the crate `regex` does.
fn take_pattern(rest: &mut &str, is_extended: bool) -> Option<String> {
    let mut pattern = String::new();
    let mut letters = rest.chars();
    loop {
        let mut letter = letters.next()?;
        if letter == '/' {
            *rest = letters.as_str();
            return Some(pattern);
        }
        let is_escaped = letter == '\\';
        if is_escaped {
            letter = letters.next()?;
        }
        let is_swapped = !is_extended && BASIC_LITERALS.contains(letter);
        if is_escaped != is_swapped {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
}
