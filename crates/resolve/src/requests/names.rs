//! What the words of a name suggest. They only decide where to look, and never make a request.

use foreword_grammars::framework::VERBS;

/// The method of Spring's clients that may be given a function which builds the URL.
pub const URL_METHOD: &str = "uri";

const SENDING_WORDS: [&str; 16] = [
    "exchange", "uri", "request", "fetch", "fetcher", "api", "http", "ajax", "axios", "send",
    "call", "inject", "query", "mutation", "del", "stream",
];

/// As in Spring's `getForObject`, and in .NET's `PostAsJsonAsync` without its `Async`.
const CLIENT_METHOD_ENDINGS: [&str; 4] = ["ForObject", "ForEntity", "FromJson", "AsJson"];

const URL_WORDS: [&str; 12] = [
    "url",
    "urls",
    "uri",
    "path",
    "paths",
    "route",
    "routes",
    "endpoint",
    "endpoints",
    "resource",
    "href",
    "reverse",
];

const BASE_WORDS: [&str; 6] = ["base", "prefix", "host", "origin", "root", "server"];

const CLIENT_WORDS: [&str; 11] = [
    "client",
    "http",
    "request",
    "requests",
    "api",
    "axios",
    "ky",
    "fetch",
    "fetcher",
    "session",
    "transport",
];

/// As in `post`, `httpGet` or `fetch_json`.
pub fn suggests_sending(name: &str) -> bool {
    let name = name.strip_suffix("Async").unwrap_or(name);
    let is_verb = words(name).last().is_some_and(|last| is_among(last, VERBS));
    let is_client_method = CLIENT_METHOD_ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending));
    is_verb || is_client_method || has_word(name, &SENDING_WORDS)
}

/// Whether it is a browser's class that connects to a URL.
pub fn opens_connection(name: &str) -> bool {
    matches!(name, "WebSocket" | "EventSource")
}

/// As in `url`, `itemRoute` or `API_PATHS`.
pub fn suggests_url(name: &str) -> bool {
    has_word(name, &URL_WORDS)
}

/// As in `baseUrl` or `prefix`.
pub fn suggests_base(name: &str) -> bool {
    has_word(name, &BASE_WORDS)
}

/// As in `requests`, `httpClient` or `axiosInstance`.
pub fn suggests_client(name: &str) -> bool {
    let last = words(name).filter(|word| *word != "Instance").last();
    last.is_some_and(|last| is_among(last, &CLIENT_WORDS))
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).any(|word| is_among(word, wanted))
}

fn is_among(word: &str, wanted: &[&str]) -> bool {
    wanted.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// `get`, `User` and `URL` for `getUser_URL`.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.bytes().position(|byte| byte.is_ascii_alphabetic())?;
        let bytes = &rest.as_bytes()[start..];
        let ends_word = |pair: &[u8]| {
            !pair[1].is_ascii_alphabetic()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        };
        let last = bytes.windows(2).position(ends_word);
        let length = last.map_or(bytes.len(), |last| last + 1);
        let (word, after) = rest[start..].split_at(length);
        rest = after;
        Some(word)
    })
}
