//! Secrets in HTTP headers: `Authorization`, `Cookie`, and a lone `Bearer …` or `Basic …`.

use super::scan::{
    ends_with_any_case, has_digit, is_word_byte, starts_with_any_case, take_until, take_while,
    unquoted_word,
};
use super::values::split_at_separator;

/// The schemes of `Authorization` that one token follows.
const SCHEMES: &[&str] = &["bearer ", "basic ", "token ", "apikey ", "negotiate "];
const MIN_TOKEN_BYTES: usize = 8;

/// The secret in `after`, if `name` is a header or a scheme.
pub fn value<'a>(name: &str, after: &'a str) -> Option<&'a str> {
    if name.eq_ignore_ascii_case("bearer") || name == "Basic" {
        token_after_scheme(after)
    } else if ends_with_any_case(name, "cookie") {
        cookies(header_value(after)?)
    } else if ends_with_any_case(name, "authorization") {
        authorization(header_value(after)?)
    } else {
        None
    }
}

/// Prose also speaks of "Bearer tokens", so the token must look unlike a word.
fn token_after_scheme(after: &str) -> Option<&str> {
    let token = leading_token(after.strip_prefix(' ')?).trim_end_matches('.');
    let is_unlike_prose =
        |letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase() || letter == '=';
    (token.len() >= MIN_TOKEN_BYTES && token[1..].contains(is_unlike_prose)).then_some(token)
}

/// What follows the separator, up to the end of the line or of the string that holds the header.
fn header_value(after: &str) -> Option<&str> {
    let (_, rest) = split_at_separator(after)?;
    let unquoted = rest.trim_start_matches(['"', '\'', '\\']);
    Some(take_until(unquoted, b"\r\n\"'\\"))
}

/// The whole value, if it starts as `name=…` does.
fn cookies(value: &str) -> Option<&str> {
    leading_token(value).contains('=').then_some(value)
}

fn authorization(value: &str) -> Option<&str> {
    // A digest is a list of fields.
    if starts_with_any_case(value, "digest ") {
        return Some(value);
    }
    if let Some(scheme) = SCHEMES
        .iter()
        .find(|scheme| starts_with_any_case(value, scheme))
    {
        return Some(unquoted_word(value[scheme.len()..].trim_start()));
    }
    has_digit(leading_token(value)).then_some(value)
}

/// The characters that HTTP allows in a token, which include those of base 64.
fn leading_token(text: &str) -> &str {
    take_while(text, |byte| is_word_byte(byte) || b"._~+/=".contains(&byte))
}
