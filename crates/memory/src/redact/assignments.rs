//! Secrets that are given to a name: in code, settings files, XML, long flags and sentences.
//!
//! Code handles passwords and tokens all the time, so a value that reads as an expression or a
//! type stays. In doubt it is masked.

use super::names::{self, Strength};
use super::scan::{
    ends_with_any_case, has_digit, is_all_digits, is_listed, is_only_indent, is_upper_case,
    is_word_byte, line_before, look_back, prefix_length, take_until, unquoted_word,
};
use super::values::{Separator, is_placeholder, quoted, split_at_separator, yaml_block};

/// Keywords, types and common words, which are no secret in any case.
#[rustfmt::skip]
const NOT_VALUES: &[&str] = &[
    "none", "null", "nil", "undefined", "true", "false", "str", "string", "bytes", "int", "bool",
    "boolean", "number", "any", "await", "new", "self", "this", "required", "optional", "not", "if",
    "match", "lambda", "function", "async", "yes", "no", "the", "a", "secretstr", "unknown",
];
/// A dotted value that starts with one of these is code, as `self.word` is.
#[rustfmt::skip]
const KNOWN_OWNERS: &[&str] = &[
    "self", "this", "process", "os", "env", "config", "settings", "args", "var",
];
/// So is one whose last part holds one of these, as `user.password` does.
const SECRET_MEMBERS: &[&str] = &["pass", "pw", "secret", "key", "token", "auth"];
/// A value without digits that starts with one of these is a flag, a path or syntax.
const SYNTAX_STARTS: [char; 9] = ['-', '(', '[', '{', '&', '|', '>', '/', '~'];
/// At the end of a value that is not quoted, these belong to the text around it.
const TRAILING_PUNCTUATION: [char; 6] = [',', ';', ')', '}', '.', ':'];
/// What stands before a name in a URL's query or in a connection string.
const PARAMETER_STARTS: [char; 3] = ['?', '&', ';'];

/// The secret that `word` is given, if it names one. `before` and `after` are the text around it.
pub fn value<'a>(before: &str, word: &str, after: &'a str) -> Option<&'a str> {
    let name = name_of_pair(before, word).unwrap_or(word);
    let strength = names::strength(before, name, after)?;
    if before.ends_with('<') {
        return if strength == Strength::Strong {
            element_text(after)
        } else {
            None
        };
    }
    let (separator, rest) =
        split_at_separator(after).or_else(|| split_at_space(before, name, after))?;
    Assignment {
        before,
        name,
        strength,
        separator,
        rest,
    }
    .secret()
}

/// If `word` is the `value` that follows `name: DB_PASSWORD` or `key: DB_PASSWORD`, that name.
fn name_of_pair<'a>(before: &'a str, word: &str) -> Option<&'a str> {
    if !ends_with_any_case(word, "value") {
        return None;
    }
    let mut words_backwards = look_back(before)
        .rsplit(|letter: char| !letter.is_ascii() || !is_word_byte(letter as u8))
        .filter(|word| !matches!(*word, "" | "-"));
    let name = words_backwards.next()?;
    let label = words_backwards.next()?;
    (ends_with_any_case(label, "name") || label.eq_ignore_ascii_case("key")).then_some(name)
}

/// For `<password>…</password>` on one line, the text between the tags.
fn element_text(after_name: &str) -> Option<&str> {
    let content = after_name.strip_prefix('>')?;
    let text = take_until(content, b"<\n");
    content[text.len()..].starts_with("</").then_some(text)
}

/// A value without a sign before it: `the password is …`, `--token …` or `config set token …`.
fn split_at_space<'a>(before: &str, name: &str, after: &'a str) -> Option<(Separator, &'a str)> {
    if let Some(rest) = after.strip_prefix(" is ") {
        return Some((Separator::Is, rest.trim_start_matches(": ")));
    }
    let takes_argument = name.starts_with("--")
        || before.ends_with("configure set ")
        || before.ends_with("config set ");
    if !takes_argument {
        return None;
    }
    Some((Separator::Other, after.strip_prefix(' ')?))
}

/// A name that may be a secret's, and is given a value.
struct Assignment<'context, 'a> {
    /// The text before the name.
    before: &'context str,
    name: &'context str,
    strength: Strength,
    separator: Separator,
    /// The text from the value on.
    rest: &'a str,
}

/// A value without quotes.
struct BareValue<'a> {
    /// Up to the next space, or the next parameter.
    whole: &'a str,
    /// The same without [`TRAILING_PUNCTUATION`].
    trimmed: &'a str,
}

impl<'a> Assignment<'_, 'a> {
    fn secret(&self) -> Option<&'a str> {
        if let Some(value) = quoted(self.rest) {
            let is_secret = self.is_strong() || (self.looks_random(value) && !value.contains(' '));
            return is_secret.then_some(value);
        }
        let is_strong_yaml = self.is_strong() && self.separator == Separator::Colon;
        if is_strong_yaml && let Some(lines) = yaml_block(self.before, self.rest) {
            return Some(lines);
        }

        let value = self.bare_value();
        if self.is_harmless(&value) {
            return None;
        }
        if is_strong_yaml && self.runs_to_end_of_line(&value) {
            let line = take_until(self.rest, b"\r\n");
            let without_comment = line.split(" #").next()?;
            return Some(without_comment.trim_end());
        }
        if !self.is_secret(value.trimmed) {
            return None;
        }
        // In a shell, punctuation is part of the value.
        Some(if self.is_environment_variable() {
            value.whole
        } else {
            value.trimmed
        })
    }

    fn bare_value(&self) -> BareValue<'a> {
        let mut whole = unquoted_word(self.rest);
        if self.before.ends_with(PARAMETER_STARTS) {
            whole = take_until(whole, b"&;");
        }
        BareValue {
            whole,
            trimmed: whole.trim_end_matches(TRAILING_PUNCTUATION),
        }
    }

    /// Whether the value is syntax, a keyword, a small number or code, whatever the name.
    fn is_harmless(&self, value: &BareValue) -> bool {
        let text = value.trimmed;
        let is_syntax = text.starts_with(SYNTAX_STARTS) && !has_digit(text);
        let is_small_number = text.len() < 4 && is_all_digits(text);
        if is_syntax || is_small_number || is_listed(text, NOT_VALUES) {
            return true;
        }
        if self.is_environment_variable() {
            return false;
        }
        // As in `self._password = password`.
        let is_namesake = self.name.trim_start_matches('_') == text;
        is_namesake || (!self.is_parameter(value.whole) && self.is_code(value))
    }

    /// Whether it is part of a connection string or of a URL's query, which hold no code.
    fn is_parameter(&self, value: &str) -> bool {
        if self.separator != Separator::BareEquals || value.contains(['(', '[']) {
            return false;
        }
        let is_like_connection_string = self.name.starts_with(char::is_uppercase)
            && (value.contains(';') || value.starts_with(char::is_uppercase));
        self.before.ends_with(PARAMETER_STARTS) || is_like_connection_string
    }

    /// Whether the value is a call, an index, a type, a member or a variable.
    fn is_code(&self, value: &BareValue) -> bool {
        let path_length = prefix_length(value.trimmed, |byte| {
            is_word_byte(byte) || b".:?".contains(&byte)
        });
        let (path, after_path) = value.trimmed.split_at(path_length);

        let has_arguments = after_path.starts_with(['(', '[', '<']) || after_path.starts_with("!(");
        if has_arguments {
            return !has_digit(path) || path.contains(['.', '_', ':']);
        }
        if !after_path.is_empty() || has_digit(path) || path.contains('-') {
            return false;
        }
        value.is_in_list() || self.is_member(path) || is_variable_of_a_secret(path)
    }

    fn is_member(&self, path: &str) -> bool {
        if path.contains(':') {
            return true;
        }
        let Some((owners, member)) = path.rsplit_once('.') else {
            return false;
        };
        let could_be_settings_file =
            matches!(self.separator, Separator::Colon | Separator::BareEquals);
        if !could_be_settings_file {
            return true;
        }
        // There, `user.password` and `self.word` are members, but `my.secret.word` is a password.
        let member = member.to_lowercase();
        KNOWN_OWNERS.contains(&take_until(owners, b"."))
            || SECRET_MEMBERS.iter().any(|part| member.contains(part))
    }

    /// Whether it is a plain YAML value, or follows "my password:". Either may hold spaces.
    fn runs_to_end_of_line(&self, value: &BareValue) -> bool {
        let line = line_before(self.before);
        let is_key = is_only_indent(line) || ends_with_any_case(line, "my ");
        is_key && !value.is_in_list() && !is_placeholder(value.trimmed)
    }

    /// Judges a value without quotes that is not harmless.
    fn is_secret(&self, value: &str) -> bool {
        if !self.is_strong() {
            return self.looks_random(value);
        }
        if self.separator == Separator::Is {
            // "The password is wrong" gives none away.
            return value.len() >= 6
                && value.contains(|letter: char| !letter.is_alphabetic() && letter != '-');
        }
        true
    }

    /// Whether the value is a secret although the name leaves doubt.
    fn looks_random(&self, value: &str) -> bool {
        if ends_with_any_case(self.name, "token") {
            return value.len() >= 20 || (value.len() >= 6 && has_digit(value));
        }
        if self.strength == Strength::Likely {
            let is_mixed = has_digit(value) && value.contains(char::is_alphabetic);
            let is_like_password = value.len() >= 8 && (is_mixed || value.ends_with('='));
            return is_like_password || self.is_encoded_login(value);
        }
        value.len() >= 16 && has_digit(value) && self.name != "key"
    }

    /// `"auth": "…"` with a user and a password in base 64, as in Docker's settings.
    fn is_encoded_login(&self, value: &str) -> bool {
        let has_both_cases = !is_upper_case(value) && value.contains(char::is_uppercase);
        self.name == "auth" && value.len() >= 16 && has_both_cases && quoted(self.rest).is_some()
    }

    fn is_strong(&self) -> bool {
        self.strength == Strength::Strong
    }

    fn is_environment_variable(&self) -> bool {
        names::is_environment_variable(self.name, self.separator)
    }
}

impl BareValue<'_> {
    /// Whether punctuation other than a full stop follows, as in a list of arguments.
    fn is_in_list(&self) -> bool {
        self.whole.len() > self.trimmed.len() && !self.whole.ends_with('.')
    }
}

/// `new_password` and `userToken` are variables, but `mypassword` is a password.
fn is_variable_of_a_secret(word: &str) -> bool {
    let is_compound =
        word.contains('_') || word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    is_compound && names::has_secret_ending(word)
}
