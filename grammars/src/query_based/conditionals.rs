//! Takes `#if` and its kin out of a parser's way, since a directive may stand anywhere.
//!
//! Both branches stay where each holds whole declarations or statements. Where they are rival
//! halves of one, only the first does.

use std::borrow::Cow;
use std::ops::Range;

/// An `#if` that is still open.
struct Open {
    /// Where the current branch starts, and the brackets that were open there.
    start: usize,
    depth: i32,
    is_dropped: bool,
    /// The outer branch blanks all of it, once.
    is_within_dropped: bool,
    drops_the_rest: bool,
    /// Each branch is a value for the `=` before it.
    is_value: bool,
}

pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut input = Cow::Borrowed(text.as_bytes());
    let (mut open, mut code, mut start) = (Vec::<Open>::new(), Code::default(), 0);
    while start < text.len() {
        let mut end = line_end(text, start);
        let directive = text[start..end]
            .trim_start()
            .strip_prefix('#')
            .filter(|_| !code.in_comment);
        let Some(directive) = directive.map(str::trim_start) else {
            code.scan(&text.as_bytes()[start..end]);
            start = end;
            continue;
        };
        while end < text.len()
            && (text[start..end].trim_end().ends_with('\\') || is_in_comment(&text[start..end]))
        {
            end = line_end(text, end);
        }
        let word = directive
            .split(|it: char| !it.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        match word {
            "if" | "ifdef" | "ifndef" => {
                let is_dropped =
                    directive.split_whitespace().nth(1) == Some("0") && !directive.contains('|');
                let is_within_dropped = open
                    .last()
                    .is_some_and(|it| it.is_dropped || it.is_within_dropped);
                open.push(Open {
                    start: end,
                    depth: code.depth,
                    is_dropped,
                    is_within_dropped,
                    drops_the_rest: false,
                    is_value: code.last == b'=',
                });
                code.last = b';';
            }
            "else" | "elif" | "elseif" | "elifdef" | "elifndef" | "endif" if !open.is_empty() => {
                let mut branch = open.pop().expect("it is not empty");
                if branch.is_dropped {
                    if !branch.is_within_dropped {
                        blank(&mut input, branch.start..start);
                    }
                    code.depth = branch.depth;
                } else {
                    branch.drops_the_rest = branch.is_value
                        || code.depth != branch.depth
                        || !b";},".contains(&code.last);
                }
                let is_dropped = branch.drops_the_rest;
                open.extend((word != "endif").then_some(Open {
                    start: end,
                    depth: code.depth,
                    is_dropped,
                    ..branch
                }));
            }
            _ => {
                start = end;
                continue;
            }
        }
        blank(&mut input, start..end);
        start = end;
    }
    input
}

/// The runs of lines that stand under a condition. A header's guard is none.
#[cfg(feature = "c")]
pub fn parts(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut depth, mut guard, mut start) = (Vec::<Range<usize>>::new(), 0usize, 0, 0);
    for line in text.split_inclusive('\n') {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .unwrap_or_default()
            .trim_start();
        if directive.starts_with("if") {
            let is_negated = directive.starts_with("ifndef") || directive.contains("!defined");
            let mut next = text[start..].lines().skip(1).take(4);
            if depth == 0 {
                guard = usize::from(is_negated && next.any(|it| it.contains("define")));
            }
            depth += 1;
        } else if directive.starts_with("endif") {
            depth = depth.saturating_sub(1);
        } else if depth > guard {
            let first = found
                .pop_if(|it| it.end == start)
                .map_or(start, |it| it.start);
            found.push(first..start + line.len());
        }
        start += line.len();
    }
    found
}

pub fn blank(input: &mut Cow<[u8]>, place: Range<usize>) {
    input.to_mut()[place]
        .iter_mut()
        .filter(|it| **it != b'\n')
        .for_each(|it| *it = b' ');
}

fn line_end(text: &str, start: usize) -> usize {
    text[start..]
        .find('\n')
        .map_or(text.len(), |at| start + at + 1)
}

fn is_in_comment(directive: &str) -> bool {
    directive.len() < 4096
        && directive.rfind("/*") > directive.rfind("*/")
        && !directive.contains(['"', '<'])
}

/// What the code so far leaves open, outside comments and strings.
#[derive(Default)]
struct Code {
    depth: i32,
    in_comment: bool,
    last: u8,
}

impl Code {
    fn scan(&mut self, line: &[u8]) {
        let (mut quote, mut at) = (None, 0);
        while let Some(&byte) = line.get(at) {
            at += 1;
            match (byte, line.get(at)) {
                (b'*', Some(b'/')) if self.in_comment => (self.in_comment, at) = (false, at + 1),
                _ if self.in_comment => {}
                (b'\\', _) => at += 1,
                _ if quote.is_some() => quote = quote.filter(|&open| open != byte),
                (b'/', Some(b'/')) => return,
                (b'/', Some(b'*')) => (self.in_comment, at) = (true, at + 1),
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    quote = Some(byte).filter(|it| b"\"'".contains(it));
                    self.depth +=
                        i32::from(b"{(".contains(&byte)) - i32::from(b")}".contains(&byte));
                    self.last = byte;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn whole_branches_stay_and_rival_halves_go() {
        let repaired = |text| {
            let input = String::from_utf8(super::repair(text).into()).unwrap();
            assert_eq!(input.lines().count(), str::lines(text).count());
            input.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        assert_eq!(repaired("#if A\na();\n#else\nb();\n#endif\n"), "a(); b();");
        assert_eq!(
            repaired("#if A\na() {\n#elif B\nb() {\n#else\nc() {\n#endif\n}\n"),
            "a() { }"
        );
        assert_eq!(
            repaired("# ifdef A\nint a()\n# else\nint b()\n# endif\n{}\n"),
            "int a() {}"
        );
        assert_eq!(repaired("a =\n#if A\n1;\n#else\n2;\n#endif\n"), "a = 1;");
        assert_eq!(
            repaired("#if 0\n{ don't\n#else\nb();\n#endif\n#define C\n"),
            "b(); #define C"
        );
    }
}
