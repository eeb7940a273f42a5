//! Secrets that are known by their own shape, wherever they stand.

use super::scan::{is_word_byte, take_while};
use super::secret::{Secret, SecretKind};
use std::ops::Range;

/// The prefix of each vendor's keys, with the least length of what follows it.
#[rustfmt::skip]
const VENDOR_PREFIXES: &[(&str, usize)] = &[
    ("sk-", 16), ("sk_live_", 10), ("sk_test_", 10), ("rk_live_", 10), ("rk_test_", 10),
    ("whsec_", 16), ("ghp_", 16), ("gho_", 16), ("ghu_", 16), ("ghs_", 16), ("ghr_", 16),
    ("github_pat_", 16), ("glpat-", 16), ("glrt-", 16), ("xoxb-", 10), ("xoxp-", 10),
    ("xoxa-", 10), ("xoxr-", 10), ("xoxs-", 10), ("xoxe-", 10), ("xapp-", 10), ("npm_", 30),
    ("pypi-", 30), ("hf_", 30), ("AIza", 30), ("GOCSPX-", 20), ("ya29.", 20), ("SG.", 40),
    ("dop_v1_", 30), ("shpat_", 30), ("shpss_", 30), ("dckr_pat_", 20), ("lin_api_", 30),
    ("gsk_", 30), ("xai-", 30), ("pplx-", 30), ("r8_", 30), ("hvs.", 20), ("sbp_", 30),
    ("sntrys_", 30), ("glsa_", 30), ("PMAK-", 30), ("ATATT", 30), ("tskey-", 20), ("ntn_", 30),
    ("AGE-SECRET-KEY-", 30), ("fwk_", 30),
];
const AWS_KEY_ID_BYTES: usize = 20;
const MIN_JWT_HEADER_BYTES: usize = 10;
/// Without its first `$`.
const BCRYPT_BYTES: usize = 59;
/// A run of this many small letters is no English word.
const MIN_RANDOM_LETTERS: usize = 16;

/// The secret that starts with this word, if any.
pub fn starting_at(text: &str, word: Range<usize>) -> Option<Secret> {
    // A removed line of a diff starts with a dash.
    let name = text[word.clone()].trim_start_matches('-');
    let start = word.end - name.len();
    let rest = &text[start..];

    if is_aws_key_id(name) {
        return Some(Secret::new(start..word.end, SecretKind::AwsKeyId));
    }
    if is_jwt(name, rest) {
        return Some(Secret::of_slice(text, with_dots(rest), SecretKind::Jwt));
    }
    if matches!(name, "2a" | "2b" | "2y") && text[..start].ends_with('$') {
        let hash = take_while(rest, |byte| {
            byte.is_ascii_alphanumeric() || b"$./".contains(&byte)
        });
        if hash.len() < BCRYPT_BYTES {
            return None;
        }
        return Some(Secret::new(
            start - 1..start + hash.len(),
            SecretKind::Bcrypt,
        ));
    }
    let key = vendor_key(name, rest)?;
    Some(Secret::of_slice(text, key, SecretKind::VendorKey))
}

fn is_aws_key_id(name: &str) -> bool {
    name.len() == AWS_KEY_ID_BYTES
        && (name.starts_with("AKIA") || name.starts_with("ASIA"))
        && name
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Three parts with dots between them, of which the first is `{"…` in base 64. `rest` starts with
/// `name`.
fn is_jwt(name: &str, rest: &str) -> bool {
    name.starts_with("eyJ")
        && name.len() >= MIN_JWT_HEADER_BYTES
        && with_dots(rest).matches('.').count() >= 2
}

/// `rest` starts with `name`.
fn vendor_key<'a>(name: &'a str, rest: &'a str) -> Option<&'a str> {
    // This runs at every word, and comparing one byte first is quicker.
    let first_byte = *name.as_bytes().first()?;
    let &(prefix, min_length) = VENDOR_PREFIXES
        .iter()
        .find(|(prefix, _)| prefix.as_bytes()[0] == first_byte && rest.starts_with(prefix))?;

    let key = if prefix.ends_with('.') {
        with_dots(rest)
    } else {
        name
    };
    let body = key.get(prefix.len()..)?;
    (body.len() >= min_length && !is_plain_words(body)).then_some(key)
}

/// Short words in lower case, as in `npm_config_registry` and `sk-learn-style-estimator`.
fn is_plain_words(text: &str) -> bool {
    let is_word = |part: &str| {
        part.len() < MIN_RANDOM_LETTERS && part.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    text.split(['-', '_', '.']).all(is_word)
}

/// The word at the start of `text`, with those that dots join to it.
fn with_dots(text: &str) -> &str {
    take_while(text, |byte| is_word_byte(byte) || byte == b'.').trim_end_matches('.')
}
