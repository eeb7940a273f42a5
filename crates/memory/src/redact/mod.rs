//! Masks secrets in text. It runs on the whole text, before anything is cut or written.
//!
//! The built-in rules are scanners and not regular expressions, because compiling those would
//! take longer than the rest of a capture. Two read the whole text: [`private_keys`] and [`urls`].
//! The others are tried at each word: [`tokens`] knows a secret by its shape, and [`headers`],
//! [`flags`] and [`assignments`] by the name before it.

mod assignments;
mod flags;
mod headers;
mod names;
mod private_keys;
mod scan;
mod secret;
mod spans;
mod tokens;
mod urls;
mod values;

pub(crate) use spans::replace_spans;

use crate::text::without_colours;
use regex::Regex;
use secret::{Secret, SecretKind};
use std::ops::Range;

/// How far a line or a quoted value is followed.
const MAX_VALUE_BYTES: usize = 8192;
/// A word can name a secret only if one of these follows it.
const AFTER_NAME: [char; 10] = [' ', '\t', '=', ':', '"', '\'', '\\', '>', '`', '*'];

/// The built-in rules, and the user's own patterns.
#[derive(Default)]
pub struct Redactor {
    patterns: Vec<Regex>,
}

/// Holds the number of the pattern, from 1. It is not quoted, because it may spell a secret out.
#[derive(Debug, thiserror::Error)]
#[error("pattern {0} of the setting `capture_redact_patterns` is not a regular expression")]
pub struct BadPattern(usize);

impl Redactor {
    pub fn new(patterns: &[String]) -> Result<Self, BadPattern> {
        let mut compiled = Vec::new();
        for (number, pattern) in (1..).zip(patterns) {
            compiled.push(Regex::new(pattern).map_err(|_| BadPattern(number))?);
        }
        Ok(Self { patterns: compiled })
    }

    /// The text with `[redacted:KIND]` for each secret, and `[private]` for each private span.
    pub fn redact(&self, text: &str) -> String {
        let text = replace_spans(&without_colours(text), "private", "[private]");
        let mut secrets = built_in_secrets(&text);
        for pattern in &self.patterns {
            for found in pattern.find_iter(&text) {
                secrets.push(Secret::new(found.range(), SecretKind::Custom));
            }
        }
        mask(&text, secrets)
    }
}

/// They are in no order, and may overlap or be empty.
fn built_in_secrets(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    private_keys::find(text, &mut secrets);
    urls::find(text, &mut secrets);
    for word in scan::words(text) {
        // This also keeps the scan linear: no rule reads a masked stretch again.
        let is_inside_last = secrets
            .last()
            .is_some_and(|last| last.range.start < word.start && word.start < last.range.end);
        if is_inside_last {
            continue;
        }
        if let Some(secret) = tokens::starting_at(text, word.clone()) {
            secrets.push(secret);
        }
        if let Some(secret) = secret_named_by(text, word) {
            secrets.push(secret);
        }
    }
    secrets
}

/// The secret that follows a word, if that is a header, a flag or the name in an assignment.
fn secret_named_by(text: &str, word: Range<usize>) -> Option<Secret> {
    let name = &text[word.clone()];
    let after = &text[word.end..];
    // In `mysql -psecret`, the secret is in the word itself.
    if !after.starts_with(AFTER_NAME) && !name.starts_with("-p") {
        return None;
    }
    let before = &text[..word.start];
    let after = &after[..after.floor_char_boundary(MAX_VALUE_BYTES)];

    if let Some(value) = headers::value(name, after)
        && !values::is_placeholder(value)
    {
        return Some(Secret::of_slice(text, value, SecretKind::Authorization));
    }
    let from_name_on = &text[word.start..word.end + after.len()];
    let value = flags::value(before, name, from_name_on)
        .or_else(|| assignments::value(before, name, after))?;
    if values::is_placeholder(value) {
        return None;
    }
    Some(Secret::of_slice(text, value, SecretKind::Credential))
}

/// Secrets that overlap get one mask, which has the kind of the first.
fn mask(text: &str, mut secrets: Vec<Secret>) -> String {
    secrets.retain(|secret| !secret.range.is_empty());
    // Of two that start together, the vaguest kind comes last.
    secrets.sort_by_key(|secret| (secret.range.start, secret.kind == SecretKind::Credential));

    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for Secret { range, kind } in secrets {
        if range.start >= done {
            masked.extend([&text[done..range.start], "[redacted:", kind.label(), "]"]);
        }
        done = done.max(range.end);
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests;
