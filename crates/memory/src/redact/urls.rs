//! URLs that are secrets as a whole, and the user and password in any other.

use super::scan::{is_listed, take_until, unquoted_word};
use super::secret::{Secret, SecretKind};
use memchr::memmem;

#[rustfmt::skip]
const DATABASE_SCHEMES: &[&str] = &[
    "amqp", "amqps", "clickhouse", "cockroachdb", "mariadb", "mongodb", "mssql", "mysql", "oracle",
    "postgres", "postgresql", "redis", "rediss", "sqlserver",
];
/// Whoever has an address that starts with one of these can post to it.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
];
const MAX_URL_BYTES: usize = 2048;

pub fn find(text: &str, secrets: &mut Vec<Secret>) {
    let is_in_scheme = |letter: char| letter.is_ascii_alphanumeric() || letter == '+';
    for colon in memmem::find_iter(text.as_bytes(), "://") {
        let url_start = text[..colon].trim_end_matches(is_in_scheme).len();
        let rest_start = colon + "://".len();
        let rest =
            unquoted_word(&text[rest_start..text.floor_char_boundary(rest_start + MAX_URL_BYTES)]);
        let whole_url = url_start..rest_start + rest.len();

        if is_database_scheme(&text[url_start..colon]) && !rest.is_empty() {
            secrets.push(Secret::new(whole_url, SecretKind::Connection));
        } else if WEBHOOKS.iter().any(|webhook| rest.starts_with(webhook)) {
            secrets.push(Secret::new(whole_url, SecretKind::VendorKey));
        } else if let Some(user_info) = user_info(rest) {
            secrets.push(Secret::of_slice(text, user_info, SecretKind::Credential));
        }
    }
}

/// A driver may follow the scheme, as in `mongodb+srv`.
fn is_database_scheme(scheme: &str) -> bool {
    is_listed(take_until(scheme, b"+"), DATABASE_SCHEMES)
}

/// What stands before the `@` and the host, in a URL without its scheme.
fn user_info(url: &str) -> Option<&str> {
    let authority = take_until(url, b"/?#");
    if let Some((user_info, _)) = authority.rsplit_once('@') {
        return (user_info != "git").then_some(user_info);
    }

    // People paste passwords without escaping `/` or `#`, and then the authority seems to end in a
    // port. A real port has no letters.
    let is_ipv6 = url.starts_with('[');
    let (_, port) = authority.rsplit_once(':')?;
    if is_ipv6 || !port.contains(|letter: char| letter.is_ascii_alphabetic()) {
        return None;
    }
    let (user_info, _) = url.split_once('@')?;
    Some(user_info)
}
