//! Matches a specifier against patterns with a `*`, as the `paths` of `tsconfig.json` and the
//! `exports` and `imports` of `package.json` have them.

/// How closely a pattern fits. A greater one fits better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// By the length of what stands before the `*`.
    Prefix(usize),
    Exact,
}

/// What the `*` of the best pattern stands for, and that pattern's entry. Of equals, the last wins.
pub fn best_match<'p, 's, T>(
    entries: impl Iterator<Item = (&'p str, T)>,
    specifier: &'s str,
) -> Option<(&'s str, T)> {
    let mut best = None;
    let mut best_fit = Fit::Prefix(0);
    for (pattern, entry) in entries {
        if let Some((fit, wildcard)) = match_pattern(pattern, specifier)
            && fit >= best_fit
        {
            best = Some((wildcard, entry));
            best_fit = fit;
        }
    }
    best
}

fn match_pattern<'s>(pattern: &str, specifier: &'s str) -> Option<(Fit, &'s str)> {
    match pattern.split_once('*') {
        Some((prefix, suffix)) => {
            let wildcard = specifier.strip_prefix(prefix)?.strip_suffix(suffix)?;
            Some((Fit::Prefix(prefix.len()), wildcard))
        }
        None if pattern == specifier => Some((Fit::Exact, "")),
        None => None,
    }
}
