//! Finds the calls and names in a component's markup, and writes them as statements on their lines.
//!
//! Scopes in markup are not followed. A name that it binds anywhere is certain nowhere, so a call
//! through that name stays unresolved.

use crate::Language;
use rustc_hash::FxHashSet;

/// A receiver that nothing is known of.
const UNKNOWN: &str = "__markup";
const KEYWORDS: &str = " as async await break case catch class const continue debugger default \
    delete do else enum export extends false finally for function if import in instanceof let new \
    null of return satisfies static super switch this throw true try type typeof undefined var void \
    while with yield ";
/// How far back the parameters of an arrow function are sought.
const MAX_PARAMETER_BYTES: usize = 200;
/// Each expression without an end costs a search through the rest of the markup.
const MAX_UNCLOSED: usize = 16;

pub struct Markup<'s> {
    language: Language,
    sees_script: bool,
    bound: FxHashSet<&'s str>,
}

/// An expression, with the attribute that holds it in Vue.
struct Code<'s> {
    attribute: &'s str,
    text: &'s str,
}

/// A name such as `cart.items.add`, outside strings and comments.
struct Name<'s> {
    path: &'s str,
    before: &'s str,
    after: &'s str,
}

pub fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

impl<'s> Markup<'s> {
    pub fn new(language: Language, parts: &[&'s str], sees_script: bool) -> Self {
        let mut patterns = Vec::new();
        for part in parts {
            expressions(language, part)
                .iter()
                .for_each(|code| code.patterns(&mut patterns));
            let slots = part.split("let:").skip(1);
            patterns.extend(slots.map(|rest| {
                let (name, after) = rest.split_at(rest.find(|it| !is_letter(it)).unwrap_or(0));
                let value = after.strip_prefix("={");
                value
                    .and_then(|it| Some(&it[..closing_brace(it)?]))
                    .unwrap_or(name)
            }));
        }
        let bound = patterns
            .into_iter()
            .flat_map(|it| it.split(|it| !is_letter(it)))
            .collect();
        Self {
            language,
            sees_script,
            bound,
        }
    }

    /// Appends as many lines as `part` has, none of them shorter, since a map's budget follows the size.
    pub fn lower(&self, part: &str, out: &mut String) {
        let codes = expressions(self.language, part);
        let mut names = codes
            .iter()
            .flat_map(|code| names_in(code.text, self.language == Language::Astro))
            .peekable();
        for line in part.split_inclusive('\n') {
            let (text, start) = (line.trim_end_matches('\n'), out.len());
            while let Some(name) =
                names.next_if(|it| it.path.as_ptr() < line.as_bytes().as_ptr_range().end)
            {
                self.write(&name, out);
            }
            out.extend(std::iter::repeat_n(
                ' ',
                text.len().saturating_sub(out.len() - start),
            ));
            *out += &line[text.len()..];
        }
    }

    fn write(
        &self,
        Name {
            path,
            before,
            after,
        }: &Name,
        out: &mut String,
    ) {
        let is_call = after.starts_with('(') || after.starts_with("?.(");
        let root = path.split(['.', '?']).next().unwrap_or_default();
        let before =
            &before[before.floor_char_boundary(before.len().saturating_sub(MAX_PARAMETER_BYTES))..];
        let is_member = before.trim_end().ends_with('.') && !before.trim_end().ends_with("...");
        // As in `{ done: a }` and `{ done() {`.
        let is_method = || {
            is_call
                && after
                    .chars()
                    .take(MAX_PARAMETER_BYTES)
                    .skip_while(|it| *it != ')')
                    .take(3)
                    .eq(") {".chars())
        };
        let is_key =
            before.trim_end().ends_with(['{', ',']) && (after.starts_with(':') || is_method());
        // Svelte's own words, as in `{#each` and `{@html`.
        let is_tag = before.len() == 1 && before.starts_with(['#', '@', ':', '/']);
        if is_key || is_tag || !is_member && KEYWORDS.contains(&format!(" {root} ")) {
            return;
        }
        let store = root
            .strip_prefix('$')
            .filter(|it| self.language == Language::Svelte && it.starts_with(char::is_alphabetic));
        let is_certain = self.sees_script && !is_member && !self.bound.contains(root);
        let named = store.unwrap_or(path);
        // In Astro, words may be the text of an element.
        if is_certain && (is_call || self.language != Language::Astro) {
            let new = if before.ends_with("new ") { "new " } else { "" };
            out.extend([
                ";",
                new,
                named,
                if is_call && store.is_none() {
                    "();"
                } else {
                    ";"
                },
            ]);
        }
        if is_call && (!is_certain || store.is_some()) {
            out.extend([
                ";",
                UNKNOWN,
                ".",
                path.rsplit('.').next().unwrap_or_default(),
                "();",
            ]);
        }
    }
}

impl<'s> Code<'s> {
    /// The parts of it that bind names.
    fn patterns(&self, found: &mut Vec<&'s str>) {
        let text = self.text;
        if self.attribute.starts_with("v-slot") || self.attribute.starts_with('#') {
            return found.push(text);
        }
        if self.attribute == "v-for" {
            found.extend(
                [" in ", " of "]
                    .iter()
                    .find_map(|word| Some(text.split_once(word)?.0)),
            );
        }
        let is_block = text.starts_with(['#', ':']);
        let binders = names_in(text, false)
            .filter(|it| ["as", "then", "catch", "snippet"].contains(&it.path));
        found.extend(binders.take(usize::from(is_block)).map(|it| it.after));
        for word in ["const ", "let ", "var ", "function"] {
            found.extend(text.split(word).skip(1).filter_map(|rest| {
                // In `{a = 1, b} = c`, the first sign only gives a default.
                let mut depth = 0;
                let is_end = |it| {
                    depth += i32::from("{[(".contains(it)) - i32::from("}])".contains(it));
                    depth <= 0 && "=;)".contains(it)
                };
                rest.split(is_end).next()
            }));
        }
        for (at, _) in text.match_indices("=>") {
            let head = text[text.ceil_char_boundary(at.saturating_sub(MAX_PARAMETER_BYTES))..at]
                .trim_end();
            let mut depth = 0;
            let is_start = |it| {
                depth += i32::from(it == ')') - i32::from(it == '(');
                depth == 0 && !is_letter(it)
            };
            found.extend(head.rsplit(is_start).next());
        }
    }
}

fn expressions(language: Language, markup: &str) -> Vec<Code<'_>> {
    let (mut found, mut rest, mut unclosed) = (Vec::new(), markup, 0);
    let is_vue = language == Language::Vue;
    while let Some(at) = rest.find(|it| it == '<' || it == '{' || is_vue && it == '=')
        && unclosed < MAX_UNCLOSED
    {
        let (head, tail) = rest.split_at(at);
        let (attribute, start, length) = if let Some(end) = end_of_hidden(tail, is_vue) {
            rest = &tail[tail.find(&end).unwrap_or(tail.len())..];
            continue;
        } else if is_vue && tail.starts_with("{{") {
            ("", 2, tail[2..].find("}}"))
        } else if !is_vue && tail.starts_with('{') {
            ("", 1, closing_brace(&tail[1..]))
        } else if let Some(attribute) =
            directive(head).filter(|_| tail.starts_with("=\"") || tail.starts_with("='"))
        {
            (attribute, 2, tail[2..].find(&tail[1..2]))
        } else {
            rest = &tail[1..];
            continue;
        };
        let Some(length) = length else {
            (rest, unclosed) = (&tail[start..], unclosed + 1);
            continue;
        };
        found.push(Code {
            attribute,
            text: &tail[start..start + length],
        });
        rest = &tail[start + length..];
    }
    found
}

/// What ends the comment or the element at the start, if it holds no expressions.
fn end_of_hidden(text: &str, is_vue: bool) -> Option<String> {
    if text.starts_with("<!--") {
        return Some("-->".to_owned());
    }
    let inside = text.strip_prefix('<')?.split(['<', '>']).next()?;
    let mut words = inside.split(char::is_whitespace);
    let name = words.next()?;
    let is_raw = is_vue && !inside.ends_with('/') && words.any(|it| it == "v-pre");
    (is_raw || ["style", "script", "docs"].contains(&name)).then(|| format!("</{name}"))
}

/// The Vue attribute that `head` ends in, if its value is code.
fn directive(head: &str) -> Option<&str> {
    let name = head.rsplit(char::is_whitespace).next()?;
    (name.starts_with([':', '@', '#']) || name.starts_with("v-")).then_some(name)
}

fn closing_brace(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
        at += literal_length(&text.as_bytes()[at..]).max(1);
    }
    None
}

/// The length of the string or comment at the start, or 0. A lone quote may be an apostrophe.
fn literal_length(text: &[u8]) -> usize {
    let line = || {
        text.iter()
            .take(2000)
            .take_while(|it| **it != b'\n')
            .enumerate()
    };
    let through = |end: &[u8]| {
        memchr::memmem::find(&text[2..], end).map_or(text.len(), |at| 2 + at + end.len())
    };
    match text {
        // As in a regular expression, where the sign after it stands for itself.
        [b'\\', sign, ..] if sign.is_ascii_punctuation() => 2,
        // In `https://` the slashes start no comment.
        [b':', b'/', b'/', ..] => 3,
        [b'/', b'/', ..] => text.iter().take_while(|it| **it != b'\n').count(),
        [b'/', b'*', ..] => through(b"*/"),
        [b'<', b'!', b'-', b'-', ..] => through(b"-->"),
        [quote @ (b'"' | b'\''), ..] => line()
            .skip(1)
            .find(|&(at, it)| it == quote && text[at - 1] != b'\\')
            .map_or(0, |(at, _)| at + 1),
        _ => 0,
    }
}

/// With `has_elements`, what follows a tag is text.
fn names_in(code: &str, has_elements: bool) -> impl Iterator<Item = Name<'_>> {
    // For each open template string, the braces that are open inside its `${`.
    let (mut at, mut templates) = (0, Vec::<usize>::new());
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = code.split_at(at);
            let first = rest.chars().next()?;
            let mut length = first.len_utf8();
            match (first, templates.last_mut()) {
                ('`', Some(0)) => drop(templates.pop()),
                ('$', Some(open @ 0)) if rest.starts_with("${") => (*open, length) = (1, 2),
                (_, Some(0)) => {}
                ('`', _) => templates.push(0),
                ('{', Some(open)) => *open += 1,
                ('}', Some(open)) => *open -= 1,
                ('>', _) if has_elements && !before.ends_with([' ', '=']) => {
                    length = rest.find(['<', '{']).unwrap_or(rest.len());
                }
                // A regular expression, since no operand stands before it.
                ('/', _)
                    if before.trim_end_matches(' ').ends_with(['(', ','])
                        && !rest[1..].starts_with(['/', '*']) =>
                {
                    let mut ends = rest.match_indices(['/', '\n']).skip(1).map(|(end, _)| end);
                    length = ends
                        .find(|&end| !rest[..end].ends_with('\\'))
                        .map_or(1, |end| end + 1);
                }
                _ if is_letter(first) => {
                    let (path, after) = rest.split_at(path_length(rest));
                    at += path.len();
                    if !first.is_numeric() {
                        return Some(Name {
                            path,
                            before,
                            after,
                        });
                    }
                    continue;
                }
                _ => {
                    length = rest
                        .ceil_char_boundary(literal_length(rest.as_bytes()))
                        .max(length)
                }
            }
            at += length;
        }
    })
}

fn path_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_letter);
    let is_name = |it: &&str| it.starts_with(|it| is_letter(it) && !it.is_numeric());
    while let Some(member) = rest
        .strip_prefix("?.")
        .or(rest.strip_prefix('.'))
        .filter(is_name)
    {
        rest = member.trim_start_matches(is_letter);
    }
    text.len() - rest.len()
}
