//! Git URLs, with their credentials kept apart from all that is printed or stored.

use crate::{Error, Result};
use gix::url::Scheme;
use std::ffi::OsStr;
use std::path::Path;

/// A repository elsewhere. It has no `Debug`, which would show the login.
#[derive(Clone)]
pub struct Remote {
    /// Without credentials.
    pub(super) url: String,
    /// The user and password that an HTTP URL came with.
    pub(super) login: Option<(String, String)>,
}

impl Remote {
    /// None if `place` is a path.
    pub fn parse(place: &OsStr) -> Result<Option<Self>> {
        let Some(text) = place.to_str().filter(|text| is_url(text)) else {
            return Ok(None);
        };
        // Git decodes the path of a file URL, and `gix` does not.
        let decoded = percent_encoding::percent_decode_str(text)
            .decode_utf8()
            .ok();
        let text = decoded
            .as_deref()
            .filter(|_| text.starts_with("file://"))
            .unwrap_or(text);
        let url = without_credentials(text).trim_end_matches('/').to_owned();
        let refuse = |reason| Error::Url {
            url: foreword_base::text::printable(&url).into(),
            reason,
        };
        let parsed = gix::url::parse(text)
            .ok()
            .filter(|_| !text.contains(char::is_control));
        let parsed = parsed.ok_or_else(|| refuse("it is malformed"))?;
        let login = match parsed.scheme {
            Scheme::Http | Scheme::Https => (parsed.user()).map(|user| {
                (
                    user.to_owned(),
                    parsed.password().unwrap_or_default().to_owned(),
                )
            }),
            Scheme::Ssh | Scheme::File => None,
            _ => return Err(refuse("only https, http, ssh and file URLs are fetched")),
        };
        Ok(Some(Self { url, login }))
    }

    /// Without credentials.
    pub fn url(&self) -> &str {
        &self.url
    }
}

/// Like git, this takes `host:path` for ssh, unless it names a drive or something on disk.
fn is_url(text: &str) -> bool {
    let is_host = |(host, _): (&str, &str)| host.len() > 1 && !host.contains(['/', '\\']);
    text.contains("://") || text.split_once(':').is_some_and(is_host) && !Path::new(text).exists()
}

/// A URL less its password and query, and over HTTP less its user, which is often a token.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.to_owned();
    };
    if scheme == "file" {
        return url.to_owned();
    }
    let (login, place) = foreword_grammars::split_login(rest);
    let place = place.split(['?', '#']).next().unwrap_or_default();
    match login
        .split(':')
        .next()
        .filter(|user| !user.is_empty() && scheme.contains("ssh"))
    {
        Some(user) => format!("{scheme}://{user}@{place}"),
        None => format!("{scheme}://{place}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_the_place_stays() {
        for (url, clean) in [
            (
                "https://me:secret@example.com/a.git",
                "https://example.com/a.git",
            ),
            (
                "https://secret@example.com:8443/a?token=secret",
                "https://example.com:8443/a",
            ),
            ("https://me:se/cret@example.com/a", "https://example.com/a"),
            ("https://me:se@cret@example.com/a", "https://example.com/a"),
            (
                "https://example.com:8443/@scope/a",
                "https://example.com:8443/@scope/a",
            ),
            (
                "ssh://git:secret@example.com/@scope/a",
                "ssh://git@example.com/@scope/a",
            ),
            ("git@example.com:a/b.git", "git@example.com:a/b.git"),
        ] {
            assert_eq!(without_credentials(url), clean);
        }
    }

    #[test]
    fn paths_are_not_taken_for_urls() {
        assert!(
            ["git@example.com:a/b", "example:a", "file:///a"]
                .into_iter()
                .all(is_url)
        );
        assert!(
            ![r"C:\code", "C:/code", "./a:b", "a/b:c", "."]
                .into_iter()
                .any(is_url)
        );
    }
}
