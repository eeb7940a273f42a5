//! Secrets that are known by the name before them: assignments, headers and flags.
//!
//! Code handles passwords and tokens all the time, so a value that reads as an expression or a
//! type stays. In doubt it is masked.

use super::{ends_with, is_word, run, starts_with};
use std::ops::Range;

/// Whatever such a name is given is a secret.
#[rustfmt::skip]
const STRONG: &[&str] = &[
    "password", "passwd", "passphrase", "_pass", "-pass", "_pwd", "secret", "apikey", "api_key",
    "api-key", "accesskey", "access_key", "access-key", "secretkey", "secret_key", "secret-key",
    "privatekey", "private_key", "private-key", "accountkey", "secret_key_base", "_auth",
    "signing_key", "encryption_key", "master_key", "license_key", "client-key-data",
];
/// These also name harmless things, such as a lexer's tokens.
const WEAK: &[&str] = &[
    "token",
    "credential",
    "credentials",
    "pwd",
    "_key",
    "-key",
    "signature",
    "_dsn",
];
/// After a name, these only say which secret it is, as in `SECRET_KEY_PROD`.
const VARIANTS: &[&str] = &[
    "prod",
    "production",
    "staging",
    "dev",
    "test",
    "live",
    "old",
    "new",
    "value",
];
/// After a name, these make it the name of something else, as in `PASSWORD_FILE`.
#[rustfmt::skip]
const ABOUT: &[&str] = &[
    "file", "path", "dir", "url", "name", "id", "arn", "length", "type", "header", "field",
    "algorithm", "timeout", "ttl", "policy", "version",
];
#[rustfmt::skip]
const NOT_VALUES: &[&str] = &[
    "none", "null", "nil", "undefined", "true", "false", "str", "string", "bytes", "int", "bool",
    "boolean", "number", "any", "await", "new", "self", "this", "required", "optional", "not",
    "if", "match", "lambda", "function", "async", "yes", "no", "the", "a", "secretstr", "unknown",
];
const OWNERS: [&str; 9] = [
    "self", "this", "process", "os", "env", "config", "settings", "args", "var",
];
const SCHEMES: [&str; 6] = [
    "bearer ",
    "basic ",
    "token ",
    "digest ",
    "apikey ",
    "negotiate ",
];
/// How far a line or a quoted value is followed.
const MAX_VALUE_BYTES: usize = 8192;
const MAX_NAME_BYTES: usize = 80;

/// The secret that the word at `word` introduces, if any.
pub(super) fn at(text: &str, word: Range<usize>) -> Option<(Range<usize>, &'static str)> {
    let (name, after) = (&text[word.clone()], &text[word.end..]);
    if !after.starts_with([' ', '\t', '=', ':', '"', '\'', '\\', '>', '`', '*'])
        && !name.starts_with("-p")
    {
        return None;
    }
    let place = |value: &str| {
        let start = value.as_ptr() as usize - text.as_ptr() as usize;
        start..start + value.len()
    };
    let after = &after[..after.floor_char_boundary(MAX_VALUE_BYTES)];
    if let Some(value) = header(name, after).filter(|value| !is_placeholder(value)) {
        return Some((place(value), "authorization"));
    }
    let value = match name.starts_with('-') {
        true => flag(
            &text[..word.start],
            &text[word.start..word.end + after.len()],
            name,
        ),
        false => None,
    };
    let before = &text[..word.start];
    let value = value.or_else(|| assigned(before, paired(before, name).unwrap_or(name), after))?;
    (!is_placeholder(value)).then(|| (place(value), "credential"))
}

fn header<'a>(name: &str, after: &'a str) -> Option<&'a str> {
    let is_token = |it| is_word(it) || b"._~+/=".contains(&it);
    if name.eq_ignore_ascii_case("bearer") || name == "Basic" {
        let rest = after.strip_prefix(' ')?;
        let value = rest[..run(rest, is_token)].trim_end_matches('.');
        let is_odd = |it: char| it.is_ascii_digit() || it.is_ascii_uppercase() || it == '=';
        return (value.len() >= 8 && value[1..].contains(is_odd)).then_some(value);
    }
    let is_cookie = ends_with(name, "cookie");
    if !is_cookie && !ends_with(name, "authorization") {
        return None;
    }
    let rest = separated(after)?.1.trim_start_matches(['"', '\'', '\\']);
    let line = &rest[..run(rest, |it| !b"\r\n\"'\\".contains(&it))];
    if is_cookie {
        return (line[..run(line, is_token)].contains('=')).then_some(line);
    }
    match SCHEMES.iter().find(|scheme| starts_with(line, scheme)) {
        Some(&"digest ") => Some(line),
        Some(scheme) => Some(bare(line[scheme.len()..].trim_start())),
        None => line[..run(line, is_token)]
            .contains(|it: char| it.is_ascii_digit())
            .then_some(line),
    }
}

/// `curl -u me:secret` and `mysql -psecret`. The flag is the start of `rest`.
fn flag<'a>(before: &str, rest: &'a str, name: &str) -> Option<&'a str> {
    let line = || {
        near(before)
            .rsplit(['\n', ';', '|', '&'])
            .next()
            .unwrap_or_default()
    };
    let word = |rest: &'a str| quoted(rest).unwrap_or_else(|| bare(rest));
    match name {
        "-u" | "--user" if line().contains("curl") => Some(
            word(rest[name.len()..].trim_start_matches([' ', '=']))
                .split_once(':')?
                .1,
        ),
        "-p" if line().contains("sshpass") || line().contains(" login") => {
            Some(word(rest[2..].trim_start()))
        }
        "-a" if line().contains("redis-cli") || line().contains("valkey-cli") => {
            Some(word(rest[2..].trim_start()))
        }
        _ if name.starts_with("-p") && line().contains("mysql") => Some(word(&rest[2..])),
        _ => None,
    }
}

/// The end of the text before a word, which is all that a rule looks back at.
fn near(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(300))..]
}

fn last_line(before: &str) -> &str {
    near(before).rsplit('\n').next().unwrap_or_default()
}

/// With a list's dash and a diff's sign.
fn indent(line: &str) -> usize {
    run(line, |it| b" \t+-".contains(&it))
}

/// For the `value` after `name: DB_PASSWORD`, that name.
fn paired<'a>(before: &'a str, word: &str) -> Option<&'a str> {
    ends_with(word, "value").then_some(())?;
    let words = near(before).rsplit(|it: char| !it.is_ascii() || !is_word(it as u8));
    let mut words = words.filter(|it| !matches!(*it, "" | "-"));
    let (name, label) = (words.next()?, words.next()?);
    (ends_with(label, "name") || label.eq_ignore_ascii_case("key")).then_some(name)
}

/// How surely a name stands for a secret.
#[derive(Clone, Copy, PartialEq)]
enum Strength {
    Weak,
    /// Its value is masked if it looks like a password.
    Likely,
    Strong,
}

fn is_one_of(names: &[&str], name: &str) -> bool {
    let last = name.as_bytes().last().map(u8::to_ascii_lowercase);
    names
        .iter()
        .any(|it| it.as_bytes().last() == last.as_ref() && ends_with(name, it))
}

fn is_loud(name: &str) -> bool {
    !name.contains(|it: char| it.is_ascii_lowercase())
}

/// What the end of a name says.
fn by_ending(name: &str) -> Option<Strength> {
    let is_token = ends_with(name, "token") && (is_loud(name) || name.len() > "_token".len());
    if is_token || is_one_of(STRONG, name) {
        return Some(Strength::Strong);
    }
    let is_weak = is_one_of(WEAK, name) && !matches!(name, "PWD" | "OLDPWD") || name == "key";
    is_weak.then_some(Strength::Weak)
}

/// What the other parts of a name say, when it is given a value with `separator`.
fn by_parts(before: &str, name: &str, separator: &str) -> Option<Strength> {
    let is_shell = separator == "=" && is_loud(name);
    // Tests pass too, and print `PASS: name`.
    if is_shell && name.ends_with("PASS") && !name.ends_with("BYPASS") {
        return Some(Strength::Strong);
    }
    if name == "pass" || name == "auth" {
        let line = last_line(before);
        let is_key = name == "pass" && (indent(line) == line.len() || line.ends_with(['"', '\'']));
        return Some(if is_key {
            Strength::Strong
        } else {
            Strength::Likely
        });
    }
    let bytes = name.as_bytes();
    let is_cut = |&at: &usize| {
        b"_-".contains(&bytes[at])
            || bytes[at].is_ascii_digit() && bytes[at - 1].is_ascii_alphabetic()
            || bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase()
            || at + 1 == bytes.len() && bytes[at].eq_ignore_ascii_case(&b's')
    };
    let mut cuts = (1..name.len().min(MAX_NAME_BYTES)).rev().filter(is_cut);
    let (at, strength) = cuts.find_map(|at| Some((at, by_ending(&name[..at])?)))?;
    let (stem, rest) = (&name[..at], name[at..].trim_start_matches(['_', '-']));
    let is_variant = |part: &str| {
        part.bytes().all(|it| it.is_ascii_digit())
            || VARIANTS.iter().any(|it| it.eq_ignore_ascii_case(part))
    };
    match strength {
        _ if rest.split(['_', '-']).all(is_variant) => Some(strength),
        _ if is_one_of(ABOUT, rest) => None,
        Strength::Strong if is_shell && is_one_of(STRONG, stem) && !ends_with(stem, "auth") => {
            Some(Strength::Strong)
        }
        Strength::Strong => Some(Strength::Likely),
        _ => Some(strength),
    }
}

/// The lines of a YAML block, if `rest` opens one.
fn block<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    let (sign, lines) = rest.strip_prefix(['|', '>'])?.split_once('\n')?;
    sign.trim_matches(['-', '+', ' ', '\r'])
        .is_empty()
        .then_some(())?;
    let depth = indent(last_line(before));
    let inside = lines
        .split_inclusive('\n')
        .take_while(|it| indent(it) > depth || it.trim().is_empty());
    Some(lines[..inside.map(str::len).sum()].trim())
}

fn assigned<'a>(before: &str, name: &str, after: &'a str) -> Option<&'a str> {
    let ending = by_ending(name);
    let parts = || by_parts(before, name, separated(after)?.0);
    let strength = match ending {
        Some(Strength::Strong) => ending,
        _ => parts()
            .filter(|it| *it != Strength::Weak || ending.is_none())
            .or(ending),
    }?;
    let (is_strong, is_token) = (strength == Strength::Strong, ends_with(name, "token"));
    if before.ends_with('<') {
        let value = after.strip_prefix('>')?;
        let (value, rest) = value.split_at(run(value, |it| !b"<\n".contains(&it)));
        return (rest.starts_with("</") && is_strong).then_some(value);
    }
    let spoken = after
        .strip_prefix(" is ")
        .map(|rest| (" is ", rest.trim_start_matches(": ")));
    let is_argument = name.starts_with("--")
        || before.ends_with("configure set ")
        || before.ends_with("config set ");
    let flagged = || Some((" ", after.strip_prefix(' ').filter(|_| is_argument)?));
    let (separator, rest) = separated(after).or(spoken).or_else(flagged)?;
    let has_digit = |value: &str| value.contains(|it: char| it.is_ascii_digit());
    let is_random = |value: &str| match is_token {
        true => value.len() >= 6 && has_digit(value) || value.len() >= 20,
        false if strength == Strength::Likely => {
            let is_mixed = has_digit(value) && value.contains(char::is_alphabetic);
            let is_encoded = name == "auth"
                && value.len() >= 16
                && !is_loud(value)
                && value.contains(char::is_uppercase)
                && quoted(rest).is_some();
            value.len() >= 8 && (is_mixed || value.ends_with('=')) || is_encoded
        }
        false => value.len() >= 16 && has_digit(value) && name != "key",
    };
    if let Some(value) = quoted(rest) {
        return (is_strong || is_random(value) && !value.contains(' ')).then_some(value);
    }
    let is_yaml = separator.trim_end() == ":";
    if let Some(lines) = (is_yaml && is_strong)
        .then(|| block(before, rest))
        .flatten()
    {
        return Some(lines);
    }
    let mut value = bare(rest);
    if before.ends_with(['?', '&', ';']) {
        value = value.split(['&', ';']).next().unwrap_or_default();
    }
    let is_shell = separator == "=" && is_loud(name);
    // Connection strings and queries hold no code.
    let is_setting = separator == "="
        && !value.contains(['(', '['])
        && (before.ends_with(['?', '&', ';'])
            || name.starts_with(char::is_uppercase)
                && (value.contains(';') || value.starts_with(char::is_uppercase)));
    let core = value.trim_end_matches([',', ';', ')', '}', '.', ':']);
    let is_listed = value.len() > core.len() && !value.ends_with('.');
    if core.starts_with(['-', '(', '[', '{', '&', '|', '>', '/', '~']) && !has_digit(core)
        || NOT_VALUES.iter().any(|it| it.eq_ignore_ascii_case(core))
        || !is_shell && name.trim_start_matches('_') == core
        || core.len() < 4 && core.bytes().all(|it| it.is_ascii_digit())
        || !is_shell && !is_setting && is_code(core, is_listed, is_yaml || separator == "=")
    {
        return None;
    }
    let line = last_line(before);
    let is_key = indent(line) == line.len() || ends_with(line, "my ");
    if is_yaml && is_strong && is_key && !is_listed && !core.is_empty() && !is_placeholder(core) {
        // A plain YAML value runs to the end of its line.
        let words = &rest[..run(rest, |it| !b"\r\n".contains(&it))];
        return words.split(" #").next().map(str::trim_end);
    }
    let is_odd = || core.len() >= 6 && core.contains(|it: char| !it.is_alphabetic() && it != '-');
    let is_secret = if is_strong {
        separator != " is " || is_odd()
    } else {
        is_random(core)
    };
    is_secret.then_some(if is_shell { value } else { core })
}

/// What joins a name to its value, and the text from the value on.
fn separated(after: &str) -> Option<(&str, &str)> {
    let rest = after.trim_start_matches(['\\', '"', '\'', '`', '*']);
    let rest = rest.strip_prefix(']').unwrap_or(rest);
    let sign = rest.trim_start_matches([' ', '\t']);
    let length = ["===", "==", "=>", ":=", "::", ":**", "=", ":"]
        .iter()
        .find(|it| sign.starts_with(**it))?
        .len();
    let value = sign[length..].trim_start_matches([' ', '\t']);
    if sign.starts_with("::") || sign.starts_with("==") && quoted(value).is_none() {
        return None;
    }
    // A type may stand between: `password: str = "…"`.
    let typed = value[run(value, |it| is_word(it) || b"&[]<>".contains(&it))..].strip_prefix(" = ");
    let value = typed.filter(|_| sign.starts_with(':')).unwrap_or(value);
    Some((&rest[..rest.len() - value.len()], value))
}

/// The inside of the string that `rest` starts with.
fn quoted(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix(['b', 'r', 'f']).unwrap_or(rest);
    let quote = ["\"\"\"", "\\\"", "\"", "'", "`"]
        .into_iter()
        .find(|it| rest.starts_with(it))?;
    let inside = &rest[quote.len()..];
    let is_end = |&(at, _): &(usize, &str)| quote.len() > 1 || !inside[..at].ends_with('\\');
    let line = run(inside, |it| it != b'\n' || quote.len() == 3);
    Some(
        &inside[..inside[..line]
            .match_indices(quote)
            .find(is_end)
            .map_or(line, |(at, _)| at)],
    )
}

fn bare(rest: &str) -> &str {
    &rest[..run(rest, |it| {
        !it.is_ascii_whitespace() && !b"\"'`".contains(&it)
    })]
}

/// A call, an index, a member, a type, or a variable. `is_listed` says that `,` or `;` follows,
/// and `may_be_data` that a settings file would be written the same way.
fn is_code(value: &str, is_listed: bool, may_be_data: bool) -> bool {
    let (head, rest) = value.split_at(run(value, |it| is_word(it) || b".:?".contains(&it)));
    let has_digit = head.contains(|it: char| it.is_ascii_digit());
    if rest.starts_with(['(', '[', '<']) || rest.starts_with("!(") {
        return !has_digit || head.contains(['.', '_', ':']);
    }
    // `new_password` and `userToken` are variables, but `mypassword` is a password.
    let is_compound = head.contains('_') || head.bytes().skip(1).any(|it| it.is_ascii_uppercase());
    let names_a_secret = is_compound && STRONG.iter().chain(WEAK).any(|it| ends_with(head, it));
    // `user.password` and `self.word` are members, but `my.secret.word` is a password.
    let is_telling = |(owner, member): (&str, &str)| {
        let (owner, member) = (
            owner.split('.').next().unwrap_or_default(),
            member.to_lowercase(),
        );
        OWNERS.contains(&owner)
            || ["pass", "pw", "secret", "key", "token", "auth"]
                .iter()
                .any(|it| member.contains(it))
    };
    let is_member = head.contains(':')
        || head
            .rsplit_once('.')
            .is_some_and(|it| !may_be_data || is_telling(it));
    rest.is_empty()
        && !has_digit
        && !head.contains('-')
        && (is_member || is_listed || names_a_secret)
}

/// A stand-in for a value that is kept elsewhere, or one that is masked already.
fn is_placeholder(value: &str) -> bool {
    let variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || name.bytes().all(|it| it.is_ascii_uppercase() || it == b'_')
    });
    variable
        || value.starts_with("[redacted:")
        || value.starts_with("[private")
        || value.starts_with('{') && (value.ends_with('}') || value.starts_with("{{"))
        || value.starts_with('<') && value.ends_with('>')
        || value.chars().all(|it| "*.…".contains(it))
}
