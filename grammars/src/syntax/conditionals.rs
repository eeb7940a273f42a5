//! Blanks `#if`, `#else` and `#endif` before parsing, since a directive may stand where no
//! grammar expects one.
//!
//! All branches stay if each holds whole declarations or statements. If they are alternative
//! halves of one, such as two heads for one function body, only the first stays.

use std::borrow::Cow;
use std::ops::Range;

/// A directive that is longer than this is not searched for an open comment.
const MAX_DIRECTIVE_BYTES: usize = 4096;

/// A copy of `text` with spaces in place of its conditional directives and dropped branches.
pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut repair = Repair {
        output: Cow::Borrowed(text.as_bytes()),
        open: Vec::new(),
        code: CodeScanner::default(),
    };
    let mut start = 0;
    while start < text.len() {
        let end = line_end(text, start);
        let line = &text[start..end];
        start = match directive_in(line) {
            Some(directive) if !repair.code.in_comment => {
                let end = directive_end(text, start);
                repair.directive(directive, start..end);
                end
            }
            _ => {
                repair.code.scan(line.as_bytes());
                end
            }
        };
    }
    repair.output
}

struct Repair<'s> {
    output: Cow<'s, [u8]>,
    /// The current branch of each `#if` that is open, the innermost last.
    open: Vec<Branch>,
    code: CodeScanner,
}

struct Branch {
    start: usize,
    /// The brackets that were open at its start.
    depth: i32,
    is_dropped: bool,
    /// An outer branch is dropped, and blanks this one with the rest of its text.
    is_within_dropped: bool,
    /// An earlier branch of this `#if` was only half of a construct, so all later ones are dropped.
    drops_the_rest: bool,
    /// Each branch of this `#if` is a value for the `=` before it.
    is_value: bool,
}

impl Repair<'_> {
    /// Takes the directive on `lines`, whose first line is `directive` after the `#`.
    fn directive(&mut self, directive: &str, lines: Range<usize>) {
        let mut words = directive.split(|letter: char| !letter.is_ascii_alphabetic());
        let keyword = words.next().unwrap_or_default();
        match keyword {
            "if" | "ifdef" | "ifndef" => self.open_first_branch(directive, lines.end),
            "else" | "elif" | "elseif" | "elifdef" | "elifndef" | "endif" => {
                let Some(branch) = self.open.pop() else {
                    return;
                };
                let next = self.close_branch(branch, &lines);
                if keyword != "endif" {
                    self.open.push(next);
                }
            }
            _ => return,
        }
        blank(&mut self.output, lines);
    }

    fn open_first_branch(&mut self, directive: &str, start: usize) {
        // `#if 0` comments code out, and that code need not be valid.
        let is_never = directive.split_whitespace().nth(1) == Some("0") && !directive.contains('|');
        let outer = self.open.last();
        self.open.push(Branch {
            start,
            depth: self.code.depth,
            is_dropped: is_never,
            is_within_dropped: outer
                .is_some_and(|outer| outer.is_dropped || outer.is_within_dropped),
            drops_the_rest: false,
            is_value: self.code.last == b'=',
        });
        self.code.last = b';';
    }

    /// Ends a branch at the directive on `lines`, and returns the branch that would follow.
    fn close_branch(&mut self, branch: Branch, lines: &Range<usize>) -> Branch {
        let drops_the_rest = if branch.is_dropped {
            if !branch.is_within_dropped {
                blank(&mut self.output, branch.start..lines.start);
            }
            self.code.depth = branch.depth;
            branch.drops_the_rest
        } else {
            let is_whole = self.code.depth == branch.depth && b";},".contains(&self.code.last);
            branch.is_value || !is_whole
        };
        Branch {
            start: lines.end,
            depth: self.code.depth,
            is_dropped: drops_the_rest,
            drops_the_rest,
            ..branch
        }
    }
}

/// The runs of lines that stand under a condition. A header's include guard is no condition.
#[cfg(feature = "c")]
pub fn conditional_parts(text: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut depth = 0usize;
    // The depth up to which lines are unconditional: 1 inside an include guard.
    let mut guard_depth = 0;
    let mut start = 0;

    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        let directive = directive_in(line).unwrap_or_default();
        if directive.starts_with("if") {
            if depth == 0 {
                let is_guard = is_include_guard(directive, &text[end..]);
                guard_depth = if is_guard { 1 } else { 0 };
            }
            depth += 1;
        } else if directive.starts_with("endif") {
            depth = depth.saturating_sub(1);
        } else if depth > guard_depth {
            match parts.last_mut() {
                Some(part) if part.end == start => part.end = end,
                _ => parts.push(start..end),
            }
        }
        start = end;
    }
    parts
}

/// Whether this is `#ifndef NAME` with a `#define` in the next few lines.
#[cfg(feature = "c")]
fn is_include_guard(directive: &str, after: &str) -> bool {
    let is_negated = directive.starts_with("ifndef") || directive.contains("!defined");
    is_negated && after.lines().take(4).any(|line| line.contains("define"))
}

/// Overwrites `range` with spaces. Line ends stay, so that every line keeps its number.
pub fn blank(input: &mut Cow<[u8]>, range: Range<usize>) {
    for byte in &mut input.to_mut()[range] {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}

/// What follows the `#`, if the line starts with one.
fn directive_in(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#').map(str::trim_start)
}

/// A directive goes on over lines that end in a backslash, and to the end of a comment in it.
fn directive_end(text: &str, start: usize) -> usize {
    let mut end = line_end(text, start);
    while end < text.len() {
        let directive = &text[start..end];
        if !directive.trim_end().ends_with('\\') && !ends_in_comment(directive) {
            break;
        }
        end = line_end(text, end);
    }
    end
}

/// The offset just after the line that starts at `start`.
fn line_end(text: &str, start: usize) -> usize {
    match text[start..].find('\n') {
        Some(length) => start + length + 1,
        None => text.len(),
    }
}

/// In `#include <a/*.h>` or in a string, `/*` opens no comment.
fn ends_in_comment(directive: &str) -> bool {
    directive.len() < MAX_DIRECTIVE_BYTES
        && directive.rfind("/*") > directive.rfind("*/")
        && !directive.contains(['"', '<'])
}

/// Follows the code between directives far enough to tell whether a branch is whole.
#[derive(Default)]
struct CodeScanner {
    /// How many braces and parentheses are open.
    depth: i32,
    in_comment: bool,
    /// The last byte of code, outside comments and strings.
    last: u8,
}

impl CodeScanner {
    fn scan(&mut self, line: &[u8]) {
        let mut open_quote = None;
        let mut bytes = line.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            if self.in_comment {
                let is_end = byte == b'*' && bytes.next_if_eq(&b'/').is_some();
                self.in_comment = !is_end;
            } else if byte == b'\\' {
                bytes.next();
            } else if open_quote == Some(byte) {
                open_quote = None;
            } else if open_quote.is_some() || byte.is_ascii_whitespace() {
                continue;
            } else if byte == b'/' && bytes.peek() == Some(&b'/') {
                return;
            } else if byte == b'/' && bytes.next_if_eq(&b'*').is_some() {
                self.in_comment = true;
            } else {
                match byte {
                    b'"' | b'\'' => open_quote = Some(byte),
                    b'{' | b'(' => self.depth += 1,
                    b'}' | b')' => self.depth -= 1,
                    _ => {}
                }
                self.last = byte;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    /// The words that are left, after checking that no line was lost.
    fn repaired(text: &str) -> String {
        let output = String::from_utf8(super::repair(text).into()).unwrap();
        assert_eq!(output.lines().count(), text.lines().count());
        output.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn whole_branches_all_stay() {
        assert_eq!(repaired("#if A\na();\n#else\nb();\n#endif\n"), "a(); b();");
    }

    #[test]
    fn of_alternative_halves_only_the_first_stays() {
        assert_eq!(
            repaired("#if A\na() {\n#elif B\nb() {\n#else\nc() {\n#endif\n}\n"),
            "a() { }"
        );
        assert_eq!(
            repaired("# ifdef A\nint a()\n# else\nint b()\n# endif\n{}\n"),
            "int a() {}"
        );
        assert_eq!(repaired("a =\n#if A\n1;\n#else\n2;\n#endif\n"), "a = 1;");
    }

    #[test]
    fn code_under_if_0_goes_and_other_directives_stay() {
        assert_eq!(
            repaired("#if 0\n{ don't\n#else\nb();\n#endif\n#define C\n"),
            "b(); #define C"
        );
    }
}
