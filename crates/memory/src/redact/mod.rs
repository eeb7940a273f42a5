//! Masks secrets in text. It runs on the whole text, before anything is cut or written.
//!
//! The built-in rules are scanners and not regular expressions, because compiling those would
//! take longer than the rest of a capture.

mod assignments;
mod tokens;

use crate::text::without_colours;
use memchr::memmem;
use regex::Regex;
use std::ops::Range;

/// The built-in rules, and the user's own patterns.
#[derive(Default)]
pub struct Redactor {
    patterns: Vec<Regex>,
}

/// The pattern is not quoted, because it may spell a secret out.
#[derive(Debug, thiserror::Error)]
#[error("pattern {0} of the setting `capture_redact_patterns` is not a regular expression")]
pub struct BadPattern(usize);

/// The bytes to mask, and what kind of secret they are.
type Found = Vec<(Range<usize>, &'static str)>;

const DATABASES: [&str; 14] = [
    "amqp",
    "amqps",
    "clickhouse",
    "cockroachdb",
    "mariadb",
    "mongodb",
    "mssql",
    "mysql",
    "oracle",
    "postgres",
    "postgresql",
    "redis",
    "rediss",
    "sqlserver",
];
/// Whoever has such an address can post to it.
const WEBHOOKS: [&str; 3] = [
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
];
const MAX_URL_BYTES: usize = 2048;

impl Redactor {
    pub fn new(patterns: &[String]) -> Result<Self, BadPattern> {
        let compile = |(at, text): (usize, &String)| Regex::new(text).or(Err(BadPattern(at + 1)));
        Ok(Self {
            patterns: patterns
                .iter()
                .enumerate()
                .map(compile)
                .collect::<Result<_, _>>()?,
        })
    }

    /// The text with `[redacted:KIND]` for each secret, and `[private]` for each private span.
    pub fn redact(&self, text: &str) -> String {
        let text = replace_spans(&without_colours(text), "private", "[private]");
        let mut found = Found::new();
        private_keys(&text, &mut found);
        urls(&text, &mut found);
        for word in words(&text) {
            // This also keeps the scan linear: no rule reads a masked stretch again.
            if found
                .last()
                .is_none_or(|(last, _)| !(last.start + 1..last.end).contains(&word.start))
            {
                found.extend(tokens::at(&text, word.clone()));
                found.extend(assignments::at(&text, word));
            }
        }
        for pattern in &self.patterns {
            found.extend(pattern.find_iter(&text).map(|it| (it.range(), "custom")));
        }
        found.retain(|(range, _)| !range.is_empty());
        found.sort_by_key(|(range, kind)| (range.start, *kind == "credential"));
        let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
        for (range, kind) in found {
            if range.start >= done {
                masked.extend([&text[done..range.start], "[redacted:", kind, "]"]);
            }
            done = done.max(range.end);
        }
        masked + &text[done..]
    }
}

/// Replaces each `<tag>…</tag>`. Spans nest, and one that is not closed runs to the end.
pub(crate) fn replace_spans(text: &str, tag: &str, with: &str) -> String {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let (mut kept, mut done, mut depth) = (String::with_capacity(text.len()), 0, 0usize);
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        if starts_with(&text[at..], &open) {
            if depth == 0 {
                kept.extend([&text[done..at], with]);
            }
            depth += 1;
        } else if depth > 0 && starts_with(&text[at..], &close) {
            (depth, done) = (depth - 1, at + close.len());
        }
    }
    if depth == 0 {
        kept + &text[done..]
    } else {
        kept
    }
}

fn private_keys(text: &str, found: &mut Found) {
    let (mut start, mut done) = (None, 0);
    for at in memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        let lead = text.floor_char_boundary(at.saturating_sub(40));
        let marker = |name| text[lead..at].rfind(name).map(|offset| lead + offset);
        let (begin, end) = (marker("BEGIN "), marker("END "));
        if begin > end {
            start = start.or(begin.map(|begin| text[..begin].trim_end_matches('-').len()));
        } else if let Some(end) = end {
            // `tail` shows a key without its first line.
            let is_body = |it: char| it.is_ascii_alphanumeric() || "+/=-\r\n\\".contains(it);
            let body = || done + text[done.min(end)..end].trim_end_matches(is_body).len();
            let first = start.take().unwrap_or_else(body);
            let rest = text[at + "PRIVATE KEY".len()..].trim_start_matches(" BLOCK");
            done = text.len() - rest.trim_start_matches('-').len();
            found.push((first..done, "private-key"));
        }
    }
    found.extend(start.map(|start| (start..text.len(), "private-key")));
}

fn urls(text: &str, found: &mut Found) {
    for at in memmem::find_iter(text.as_bytes(), "://") {
        let start = text[..at].trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '+');
        let scheme = text[start.len()..at]
            .split('+')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let first = at + 3;
        let rest = &text[first..text.floor_char_boundary(first + MAX_URL_BYTES)];
        let rest = &rest[..run(rest, |it| {
            !it.is_ascii_whitespace() && !b"\"'`".contains(&it)
        })];
        let whole = start.len()..first + rest.len();
        if DATABASES.contains(&scheme.as_str()) && !rest.is_empty() {
            found.push((whole, "connection"));
        } else if WEBHOOKS.iter().any(|host| rest.starts_with(host)) {
            found.push((whole, "vendor-key"));
        } else if let Some(length) = user_info(rest) {
            found.push((first..first + length, "credential"));
        }
    }
}

/// The length of what stands before the host, in a URL without its scheme.
fn user_info(url: &str) -> Option<usize> {
    let authority = &url[..run(url, |it| !b"/?#".contains(&it))];
    if let Some(at) = authority.rfind('@') {
        return (&url[..at] != "git").then_some(at);
    }
    // People paste passwords without escaping `/` or `#`. A port is all digits.
    let (_, after) = authority
        .rsplit_once(':')
        .filter(|_| !url.starts_with('['))?;
    after
        .contains(|it: char| it.is_ascii_alphabetic())
        .then(|| url.find('@'))?
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let mut start = at + bytes[at..].iter().position(|&it| is_word(it))?;
        at = start + run(&text[start..], is_word);
        // In JSON or a string literal, the `n` of `\n` is no part of the word.
        if start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]) {
            start += 1;
        }
        Some(start..at)
    })
}

/// How many bytes at the start are `wanted`, which must treat all bytes above ASCII alike.
fn run(text: &str, wanted: impl Fn(u8) -> bool) -> usize {
    text.bytes()
        .position(|it| !wanted(it))
        .unwrap_or(text.len())
}

fn starts_with(text: &str, prefix: &str) -> bool {
    text.as_bytes()
        .get(..prefix.len())
        .is_some_and(|it| it.eq_ignore_ascii_case(prefix.as_bytes()))
}

fn ends_with(text: &str, suffix: &str) -> bool {
    let start = text.len().checked_sub(suffix.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}

#[cfg(test)]
mod tests;
