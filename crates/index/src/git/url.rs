//! Makes a git URL fit to print or store.

/// A URL less its password and query. Except over ssh it also loses its user, which is often a
/// token. Any other text stays as it is.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.to_owned();
    };
    if scheme == "file" {
        return url.to_owned();
    }

    let (login, location) = foreword_grammars::split_login(rest);
    let location = location.split(['?', '#']).next().unwrap_or_default();
    let user = login.split(':').next().unwrap_or_default();
    if scheme.contains("ssh") && !user.is_empty() {
        format!("{scheme}://{user}@{location}")
    } else {
        format!("{scheme}://{location}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_the_location_stays() {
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
}
