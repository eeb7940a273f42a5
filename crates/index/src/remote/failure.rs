//! Why a transfer failed, told from the errors of gix, and what the user can do about it.

use crate::error::Error;
use foreword_base::text::{causes, printable};
use std::error::Error as StdError;
use std::io;
use std::time::Duration;

// An ssh client and an HTTP server tell their reasons only in words.
const REFUSED_WORDS: [&str; 3] = [
    "No credentials were returned",
    "HTTP status 403",
    "HTTP status 401",
];
const NO_REPOSITORY_WORDS: [&str; 3] = [
    "HTTP status 404",
    "is a valid git directory",
    "'smart' protocol",
];
const UNREACHABLE_WORDS: [&str; 5] = [
    "(Connect)",
    "dns error",
    "tcp connect",
    "connect to host",
    "resolve hostname",
];

pub type TransferResult<T> = Result<T, Failure>;

/// Where a variant holds a `String`, that is the cause in gix's words.
pub enum Failure {
    Unreachable(String),
    /// The remote sent nothing for this long.
    TimedOut(Duration),
    LoginRefused,
    LoginOverPlainHttp,
    NoRepository,
    /// With what to say of the remote, after its URL.
    UnknownRevision(&'static str),
    TooLarge {
        limit_bytes: usize,
    },
    /// ssh ended early, and has printed why.
    Ssh(String),
    Other(String),
}

impl<E: StdError + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let text = printable(&causes(&error)).into_owned();
        let says_any = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));

        if says_any(&REFUSED_WORDS) {
            Self::LoginRefused
        } else if says_any(&NO_REPOSITORY_WORDS) {
            Self::NoRepository
        } else if says_any(&UNREACHABLE_WORDS) || is_connection_refused(&error) {
            Self::Unreachable(printable(&root_cause(&error).to_string()).into_owned())
        } else {
            Self::Other(text)
        }
    }
}

fn is_connection_refused(error: &(dyn StdError + 'static)) -> bool {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::ConnectionRefused)
}

fn root_cause<'e>(error: &'e (dyn StdError + 'static)) -> &'e dyn StdError {
    let mut cause = error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause
}

impl Failure {
    /// The error for a failed fetch of the revision `name` from `url`.
    pub fn into_error(self, url: &str, name: &str) -> Error {
        let cannot_fetch = |problem: &str, advice| Error::Fetch {
            url: url.to_owned(),
            problem: problem.to_owned(),
            advice,
        };
        match self {
            Self::Other(cause) => Error::Git {
                action: format!("fetch {url}"),
                cause,
            },
            Self::UnknownRevision(predicate) => Error::UnknownRevision {
                name: name.to_owned(),
                advice: format!("{url} {predicate}"),
            },
            Self::Unreachable(cause) => cannot_fetch(
                &format!("the host is unreachable ({cause})"),
                "check the URL and the network",
            ),
            Self::TimedOut(timeout) => cannot_fetch(
                &format!("the host did not answer for {} s", timeout.as_secs()),
                "check the network, or raise the setting `fetch_timeout`",
            ),
            Self::LoginRefused => cannot_fetch(
                "the login was refused, or none was found",
                "foreword never prompts, so use an ssh agent or a git credential helper, or clone \
                 the repository with git and index the folder",
            ),
            Self::Ssh(cause) => cannot_fetch(
                &format!("ssh ended early ({cause})"),
                "check the URL, and connect once with ssh if the host's key is new",
            ),
            Self::LoginOverPlainHttp => {
                cannot_fetch("a login is not sent over plain http", "use an https URL")
            }
            Self::NoRepository => cannot_fetch(
                "there is no git repository there",
                "check the URL, and that you may read it",
            ),
            Self::TooLarge { limit_bytes } => cannot_fetch(
                &format!("the commit is larger than {} GiB", limit_bytes >> 30),
                "clone the repository with git and index the folder",
            ),
        }
    }
}
