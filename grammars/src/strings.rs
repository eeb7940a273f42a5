//! Decides which strings enter the facts. Routes need some, and any string may be a secret.
//!
//! A string is kept if it looks like a path or URL, or if it is a plain word in a call that
//! registers a route. A URL loses its credentials and its query, and a string that looks like a
//! key is dropped whole. Any other plain word leaves only a short hash.

use foreword_graph::facts::Word;
use std::borrow::Cow;

/// A longer string is never kept.
const MAX_BYTES: usize = 200;

/// These are kept wherever they stand, in capitals or not.
const HTTP_METHODS: [&str; 9] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "*",
];

/// Which of a file's strings are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    /// Paths, URLs, HTTP methods, and words in the calls that register routes.
    Usual,
    /// For a sensitive file: only HTTP methods and paths without a host, so that `credentials.py`
    /// still has its routes.
    RoutesOnly,
}

/// Where a string stands in the code.
#[derive(Clone, Copy, PartialEq)]
pub enum StringSite {
    /// Among the arguments of a call that takes parts of a route with no slash in them, as
    /// `@Controller("carts")` does.
    RouteCall,
    Elsewhere,
}

impl StringSite {
    /// The site of the arguments of `callee`, given the language's list of route calls.
    pub fn of_arguments(callee: &str, route_calls: &[&str]) -> Self {
        if route_calls.contains(&callee) {
            Self::RouteCall
        } else {
            Self::Elsewhere
        }
    }

    /// The same for the argument at `position`, in a language whose calls take a path first.
    pub fn of_argument(callee: &str, position: usize, route_calls: &[&str]) -> Self {
        match position {
            0 => Self::of_arguments(callee, route_calls),
            _ => Self::Elsewhere,
        }
    }
}

impl Strings {
    /// The rule for the file at `path`.
    pub fn of(path: &str) -> Self {
        if foreword_base::is_sensitive(path.as_ref()) {
            Self::RoutesOnly
        } else {
            Self::Usual
        }
    }

    /// The part of a string's content that may be stored.
    pub(crate) fn keep(self, content: &str, site: StringSite) -> Option<Cow<'_, str>> {
        if self == Self::RoutesOnly && !is_http_method(content) && !is_bare_path(content, site) {
            return None;
        }
        keep(content, site)
    }

    /// What may be stored of a string that is not kept, if it is a plain word.
    pub(crate) fn word(self, content: &str) -> Option<Word> {
        match self {
            Self::Usual => Word::of(content),
            Self::RoutesOnly => None,
        }
    }
}

fn is_http_method(content: &str) -> bool {
    content.len() <= "OPTIONS".len()
        && HTTP_METHODS
            .iter()
            .any(|method| method.eq_ignore_ascii_case(content))
}

/// Whether a string is empty, or a route's path with no host: `/carts`, or Django's `carts/`.
fn is_bare_path(content: &str, site: StringSite) -> bool {
    let is_path =
        content.starts_with('/') || (site == StringSite::RouteCall && content.ends_with('/'));
    content.is_empty() || (is_path && !content.contains("//"))
}

/// The part of a string that may be stored from a file that is not sensitive.
fn keep(content: &str, site: StringSite) -> Option<Cow<'_, str>> {
    let in_route = site == StringSite::RouteCall;
    if is_http_method(content) {
        return Some(Cow::Borrowed(content));
    }
    // In `host + ":" + port` and `name + "." + action`, these join parts of a URL.
    if matches!(content, "." | ":") {
        return Some(Cow::Borrowed(content));
    }
    // In `url + "?key=" + key`, the `?` tells where the path ends.
    if content.starts_with('?') && !in_route {
        return Some(Cow::Borrowed("?"));
    }

    // A pattern of Go's own router may start with a method: `GET /carts`.
    if let Some((method, path)) = content.split_once(' ')
        && is_http_method(method)
        && (path.is_empty() || path.starts_with('/'))
    {
        return Some(Cow::Owned(format!("{method} {}", keep(path, site)?)));
    }

    // The method may be a constant before it.
    if in_route && (content == " " || content.starts_with(" /")) {
        return Some(Cow::Owned(format!(" {}", keep(&content[1..], site)?)));
    }
    // JAX-RS allows spaces in a parameter: `{id : [0-9]+}`.
    if in_route && content.contains('{') && content.contains(": ") && content.len() <= MAX_BYTES {
        let unspaced = content.replace(" :", ":").replace(": ", ":");
        return Some(Cow::Owned(keep(&unspaced, site)?.into_owned()));
    }

    let may_be_path = in_route || content.is_empty() || content.contains('/');
    if content.len() > MAX_BYTES || !may_be_path || !content.bytes().all(may_stand_in_url) {
        return None;
    }

    let is_url = content.starts_with("http://") || content.starts_with("https://");
    if let Some((_, after_scheme)) = content.split_once("://") {
        // Such a login is a malformed password, or else a path with an `@` after a port that is
        // yet to be filled in. The two cannot be told apart.
        let (login, _) = split_login(after_scheme);
        if !is_url || login.contains(['/', '?', '#']) {
            return None;
        }
    }

    let without_fragment = match content.split_once('#') {
        Some((before, _)) if !in_route => before,
        _ => content,
    };
    let path = without_credentials(without_query(without_fragment));
    let is_path = in_route || is_url || path.starts_with('/') || is_relative_path(&path);
    if !is_path || path.contains(['@', '=']) || looks_like_key(&path) {
        return None;
    }
    Some(path)
}

fn may_stand_in_url(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`;".contains(&byte)
}

/// Capitals are ruled out, so that `api/v1` is a path and the password `Summer/2024` is not. They
/// may stand in a parameter, as in `carts/{cartId}`.
fn is_relative_path(path: &str) -> bool {
    path.trim_end_matches('?').split('/').all(|segment| {
        let is_parameter = segment.starts_with('{') && segment.ends_with('}');
        segment.bytes().all(|byte| {
            byte.is_ascii_lowercase()
                || byte.is_ascii_digit()
                || b"_-.:{}<>*".contains(&byte)
                || (is_parameter && byte.is_ascii_uppercase())
        })
    })
}

/// Drops what follows the `?` that starts a query. A `?` starts none if it is part of a pattern,
/// as in `(?P<id>..)`, `/?$` or `/:id?`.
fn without_query(text: &str) -> &str {
    for (at, _) in text.match_indices('?') {
        let after = &text.as_bytes()[at + 1..];
        let is_pattern = text[..at].ends_with('(')
            || matches!(after, [] | [b'$'] | [b'/' | b')' | b'(' | b'}', ..]);
        if !is_pattern {
            return &text[..=at];
        }
    }
    text
}

/// A URL without its login and its query. Any other text is returned as it is.
pub fn without_credentials(text: &str) -> Cow<'_, str> {
    let Some((scheme, after_scheme)) = text.split_once("://") else {
        return Cow::Borrowed(text);
    };
    let (_, location) = split_login(after_scheme);
    Cow::Owned(format!("{scheme}://{}", without_query(location)))
}

/// Splits a URL that has lost its scheme into the login, which may be empty, and the rest:
/// `ann:pw@host/a` is `ann:pw` and `host/a`.
pub fn split_login(url: &str) -> (&str, &str) {
    let authority = url.split('/').next().unwrap_or_default();
    let mut login_end = authority.rfind('@');
    // A password with a slash in it is malformed, but still a secret. In `ann:p/w@host`, it shows
    // as the port `p`.
    if login_end.is_none() && has_invalid_port(authority) {
        login_end = url.rfind('@');
    }
    match login_end {
        Some(at) => (&url[..at], &url[at + 1..]),
        None => ("", url),
    }
}

fn has_invalid_port(authority: &str) -> bool {
    let Some((_, port)) = authority.rsplit_once(':') else {
        return false;
    };
    // The last colon of `[::1]` starts no port.
    port.parse::<u16>().is_err() && !port.ends_with(']')
}

/// Whether a path holds something random. Words seldom change between digits, capitals and small
/// letters, and random keys often do.
fn looks_like_key(path: &str) -> bool {
    if path.split('/').any(is_mixed_segment) {
        return true;
    }

    let mut all_changes = 0;
    let mut all_letters = 0;
    for run in path.split(|letter: char| !letter.is_ascii_alphanumeric()) {
        let changes = count_class_changes(run.as_bytes());
        if is_random_run(run.as_bytes(), changes) {
            return true;
        }
        all_changes += changes;
        all_letters += run.len();
    }
    // A UUID is random as a whole, though most of its runs are short.
    all_letters >= 20 && all_changes * 4 >= all_letters
}

/// Whether a long segment has digits, capitals and small letters, and is no route's parameter.
fn is_mixed_segment(segment: &str) -> bool {
    segment.len() >= 14
        && segment.bytes().any(|byte| byte.is_ascii_lowercase())
        && segment.bytes().any(|byte| byte.is_ascii_digit())
        && segment.bytes().any(|byte| byte.is_ascii_uppercase())
        && !segment.contains(['{', '<', ':', '('])
}

/// Whether an unbroken run of letters and digits is too long, or changes too often, to be words.
fn is_random_run(run: &[u8], changes: usize) -> bool {
    let len = run.len();
    if len < 12 {
        return false;
    }
    if len >= 32 || changes * 4 >= len {
        return true;
    }
    run.iter().any(u8::is_ascii_digit) && (len >= 20 || changes * 5 >= len)
}

/// How often a run of letters and digits changes between digits, capitals and small letters.
fn count_class_changes(run: &[u8]) -> usize {
    let is_change = |before: u8, after: u8| {
        let is_same_class = before.is_ascii_digit() == after.is_ascii_digit()
            && before.is_ascii_uppercase() == after.is_ascii_uppercase();
        let opens_word = before.is_ascii_uppercase() && after.is_ascii_lowercase();
        !is_same_class && !opens_word
    };
    run.windows(2)
        .filter(|pair| is_change(pair[0], pair[1]))
        .count()
}

#[cfg(test)]
mod tests {
    use super::StringSite::{Elsewhere, RouteCall};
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
            assert_eq!(keep(path, Elsewhere).as_deref(), Some(path));
        }
        assert_eq!(
            keep(r"^y/(?P<year>\d+)/?$", RouteCall).as_deref(),
            Some(r"^y/(?P<year>\d+)/?$")
        );
    }

    #[test]
    fn words_are_kept_only_in_routes() {
        assert_eq!(keep("users", RouteCall).as_deref(), Some("users"));
        assert_eq!(keep("hunter2", Elsewhere), None);
        assert_eq!(keep("Summer/2024", Elsewhere), None);
    }

    #[test]
    fn credentials_and_queries_are_dropped() {
        let kept = keep("https://ann:pw@example.com/a?token=abc", Elsewhere);
        assert_eq!(kept.as_deref(), Some("https://example.com/a?"));

        assert_eq!(keep("/a#token", Elsewhere).as_deref(), Some("/a"));
        assert_eq!(keep("/a?$key:token", Elsewhere).as_deref(), Some("/a?"));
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
            assert_eq!(keep(secret, RouteCall), None, "{secret}");
        }
    }
}
