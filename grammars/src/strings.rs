//! Decides which strings enter the facts. Routes need some, and any string may be a secret.
//!
//! A string is kept if it looks like a path or URL, or if it is a plain word in a call that
//! registers a route. Credentials, the query and whatever looks like a key are dropped first.

use std::borrow::Cow;

const MAX_BYTES: usize = 200;

/// These are kept wherever they stand.
const METHODS: [&str; 9] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "*",
];

/// Which of a file's strings are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    Usual,
    /// In a sensitive file: only a path without a host, so that `credentials.py` has its routes.
    RoutesOnly,
}

impl Strings {
    pub fn of(path: &str) -> Self {
        if foreword_base::is_sensitive(path.as_ref()) {
            Self::RoutesOnly
        } else {
            Self::Usual
        }
    }

    /// The part of a string's content that may be stored.
    pub(crate) fn keep(self, content: &str, in_route: bool) -> Option<Cow<'_, str>> {
        let is_route = || {
            let is_path = content.starts_with('/') || in_route && content.ends_with('/');
            content.is_empty() || is_path && !content.contains("//")
        };
        keep(content, in_route).filter(|_| self == Self::Usual || is_method(content) || is_route())
    }
}

fn is_method(content: &str) -> bool {
    content.len() <= 7
        && METHODS
            .iter()
            .any(|method| method.eq_ignore_ascii_case(content))
}

/// The part of a string that may be stored from a file that is not sensitive.
pub fn keep(content: &str, in_route: bool) -> Option<Cow<'_, str>> {
    if is_method(content) {
        return Some(Cow::Borrowed(content));
    }
    // What follows in a URL is its query.
    if content.starts_with('?') && !in_route {
        return Some(Cow::Borrowed("?"));
    }
    if content.len() > MAX_BYTES || !(in_route || content.is_empty() || content.contains('/')) {
        return None;
    }
    if !content
        .bytes()
        .all(|byte| byte.is_ascii_graphic() && !b"\"'`;".contains(&byte))
    {
        return None;
    }
    let is_url = content.starts_with("http://") || content.starts_with("https://");
    if !is_url && content.contains("://") {
        return None;
    }
    // It is a malformed password, or a path with an `@` after a port that is yet to be filled in.
    if content
        .split_once("://")
        .is_some_and(|(_, rest)| split_login(rest).0.contains(['/', '?', '#']))
    {
        return None;
    }
    let content = content
        .split('#')
        .next()
        .filter(|_| !in_route)
        .unwrap_or(content);
    let path = without_credentials(without_query(content));
    let is_plain = |byte: u8| {
        byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"/_-.:{}<>*".contains(&byte)
    };
    let is_path = in_route || is_url || path.starts_with('/') || path.bytes().all(is_plain);
    (is_path && !path.contains(['@', '=']) && !looks_like_key(&path)).then_some(path)
}

/// A `?` starts a query unless it is part of a pattern, as in `(?P<id>..)`, `/?$` or `/:id?`.
fn without_query(text: &str) -> &str {
    let starts_query = |&(at, _): &(usize, &str)| {
        !text[..at].ends_with('(')
            && !matches!(
                &text.as_bytes()[at + 1..],
                [] | [b'$'] | [b'/' | b')' | b'(' | b'}', ..]
            )
    };
    text.match_indices('?')
        .find(starts_query)
        .map_or(text, |(at, _)| &text[..=at])
}

pub fn without_credentials(text: &str) -> Cow<'_, str> {
    let Some((scheme, rest)) = text.split_once("://") else {
        return Cow::Borrowed(text);
    };
    Cow::Owned(format!("{scheme}://{}", without_query(split_login(rest).1)))
}

/// The login and the rest of a URL without its scheme.
pub fn split_login(url: &str) -> (&str, &str) {
    let authority = url.split('/').next().unwrap_or_default();
    let has_odd_port = (authority.rsplit_once(':'))
        .is_some_and(|(_, port)| port.parse::<u16>().is_err() && !port.ends_with(']'));
    // A password with a slash in it is malformed, but still a secret.
    let end = authority
        .rfind('@')
        .or(url.rfind('@').filter(|_| has_odd_port));
    end.map_or(("", url), |at| (&url[..at], &url[at + 1..]))
}

/// Words change between digits, capitals and small letters seldom, and random keys often.
fn looks_like_key(text: &str) -> bool {
    let class =
        |byte: u8| u8::from(byte.is_ascii_digit()) + 2 * u8::from(byte.is_ascii_uppercase());
    let is_mixed = |part: &str| {
        (0..=2).all(|sort| {
            part.bytes()
                .any(|byte| byte.is_ascii_alphanumeric() && class(byte) == sort)
        })
    };
    if text
        .split('/')
        .any(|part| part.len() >= 14 && is_mixed(part) && !part.contains(['{', '<', ':', '(']))
    {
        return true;
    }
    let (mut changes, mut letters) = (0, 0);
    for run in text
        .split(|c: char| !c.is_ascii_alphanumeric())
        .map(str::as_bytes)
    {
        // A capital that opens a word is no change.
        let in_run = (run.windows(2))
            .filter(|pair| {
                class(pair[0]) != class(pair[1]) && (class(pair[0]), class(pair[1])) != (2, 0)
            })
            .count();
        if run.len() >= 12
            && (in_run * 4 >= run.len()
                || (in_run * 5 >= run.len() || run.len() >= 20)
                    && run.iter().any(u8::is_ascii_digit))
            || run.len() >= 32
        {
            return true;
        }
        (changes, letters) = (changes + in_run, letters + run.len());
    }
    letters >= 20 && changes * 4 >= letters
}

#[cfg(test)]
mod tests {
    use super::keep;

    #[test]
    fn paths_are_kept() {
        for path in [
            "/carts/{id}",
            "api/v1/",
            "/users/:id?",
            "https://example.com/a",
            "/getUserProfileById",
            "",
        ] {
            assert_eq!(keep(path, false).as_deref(), Some(path));
        }
        assert_eq!(
            keep(r"^y/(?P<year>\d+)/?$", true).as_deref(),
            Some(r"^y/(?P<year>\d+)/?$")
        );
    }

    #[test]
    fn words_are_kept_only_in_routes() {
        assert_eq!(keep("users", true).as_deref(), Some("users"));
        assert_eq!(keep("hunter2", false), None);
        assert_eq!(keep("Summer/2024", false), None);
    }

    #[test]
    fn credentials_and_queries_are_dropped() {
        let kept = keep("https://ann:pw@example.com/a?token=abc", false);
        assert_eq!(kept.as_deref(), Some("https://example.com/a?"));

        assert_eq!(keep("/a#token", false).as_deref(), Some("/a"));
        assert_eq!(keep("/a?$key:token", false).as_deref(), Some("/a?"));
        for secret in [
            "postgres://ann:pw@db/shop",
            "https://ann:p/w@example.com/a",
            "https://ann:pw?x@example.com/a",
            "https://ann:pw#x@example.com/a",
            "https://example.com/key/dQw4-w9WgX_cQabcDE",
            "wJalrXUtnFEMI/K7MDENG/bPxRfiCYzQ8aB3kLm9",
            "https://hooks.example.com/services/T0001/B0002/x9Yq2LmZ8pR4sT6vW1aB3cD5",
            "/bot/3f2a9c1e-7b4d-4e8a-9c3f-1a2b3c4d5e6f",
        ] {
            assert_eq!(keep(secret, true), None, "{secret}");
        }
    }
}
