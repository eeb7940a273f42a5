//! Secrets that are known by their own shape, wherever they stand.

use super::{is_word, run};
use std::ops::Range;

/// Each prefix, with the least length of what follows it.
#[rustfmt::skip]
const VENDORS: &[(&str, usize)] = &[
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

/// The secret that starts with the word at `word`, if any.
pub(super) fn at(text: &str, word: Range<usize>) -> Option<(Range<usize>, &'static str)> {
    // A removed line of a diff starts with a dash.
    let start = word.start + run(&text[word.clone()], |it| it == b'-');
    let (name, rest) = (&text[start..word.end], &text[start..]);
    let dotted = || rest[..run(rest, |it| is_word(it) || it == b'.')].trim_end_matches('.');
    if name.len() == 20
        && (name.starts_with("AKIA") || name.starts_with("ASIA"))
        && name
            .bytes()
            .all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
    {
        return Some((start..word.end, "aws-key-id"));
    }
    if name.starts_with("eyJ") && name.len() >= 10 && dotted().matches('.').count() >= 2 {
        return Some((start..start + dotted().len(), "jwt"));
    }
    if matches!(name, "2a" | "2b" | "2y") && text[..start].ends_with('$') {
        let length = run(rest, |it| {
            it.is_ascii_alphanumeric() || b"$./".contains(&it)
        });
        return (length >= 59).then_some((start - 1..start + length, "bcrypt"));
    }
    let first = *name.as_bytes().first()?;
    let (prefix, least) = VENDORS
        .iter()
        .find(|(it, _)| it.as_bytes()[0] == first && rest.starts_with(it))?;
    let token = if prefix.ends_with('.') {
        dotted()
    } else {
        name
    };
    let body = token.get(prefix.len()..)?;
    // `npm_config_registry` and `sk-learn-style-estimator` are short words in lower case.
    let is_word = |part: &str| part.len() < 16 && part.bytes().all(|it| it.is_ascii_lowercase());
    let is_random = !body.split(['-', '_', '.']).all(is_word);
    (body.len() >= *least && is_random).then_some((start..start + token.len(), "vendor-key"))
}
