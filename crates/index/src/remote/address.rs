//! Tells a git URL from a path, and keeps its login apart from all that is printed or stored.

use crate::error::{Error, Result};
use crate::git::without_credentials;
use foreword_base::text::printable;
use gix::url::Scheme;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

/// A repository elsewhere. It has no `Debug`, which would show the login.
#[derive(Clone)]
pub struct Remote {
    /// Without credentials.
    pub(super) url: String,
    /// What an HTTP URL came with, or a credential helper gave.
    pub(super) login: Option<Login>,
}

#[derive(Clone)]
pub struct Login {
    pub user: String,
    /// Empty if the URL has only a user.
    pub password: String,
}

impl Remote {
    /// None if `place` is a path.
    pub fn parse(place: &OsStr) -> Result<Option<Self>> {
        let Some(text) = place.to_str().filter(|text| is_url(text)) else {
            return Ok(None);
        };
        let text = decode_file_url(text);
        let url = without_credentials(&text).trim_end_matches('/').to_owned();
        let refusal = |reason| Error::Url {
            url: printable(&url).into(),
            reason,
        };

        let parsed = match gix::url::parse(&*text) {
            Ok(parsed) if !text.contains(char::is_control) => parsed,
            _ => return Err(refusal("it is malformed")),
        };
        let login = match parsed.scheme {
            Scheme::Http | Scheme::Https => parsed.user().map(|user| Login {
                user: user.to_owned(),
                password: parsed.password().unwrap_or_default().to_owned(),
            }),
            Scheme::Ssh | Scheme::File => None,
            _ => return Err(refusal("only https, http, ssh and file URLs are fetched")),
        };
        Ok(Some(Self { url, login }))
    }

    /// Without credentials.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub(super) fn has_password(&self) -> bool {
        let login = self.login.as_ref();
        login.is_some_and(|login| !login.password.is_empty())
    }
}

/// Like git, this takes `host:path` for ssh, unless it names a drive or something on disk.
fn is_url(text: &str) -> bool {
    if text.contains("://") {
        return true;
    }
    let Some((host, _path)) = text.split_once(':') else {
        return false;
    };
    host.len() > 1 && !host.contains(['/', '\\']) && !Path::new(text).exists()
}

/// Git decodes the percent signs in the path of a file URL, and `gix` does not.
fn decode_file_url(url: &str) -> Cow<'_, str> {
    if url.starts_with("file://")
        && let Ok(decoded) = percent_encoding::percent_decode_str(url).decode_utf8()
    {
        return decoded;
    }
    Cow::Borrowed(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_not_taken_for_urls() {
        for url in ["git@example.com:a/b", "example:a", "file:///a"] {
            assert!(is_url(url), "{url}");
        }
        for path in [r"C:\code", "C:/code", "./a:b", "a/b:c", "."] {
            assert!(!is_url(path), "{path}");
        }
    }
}
