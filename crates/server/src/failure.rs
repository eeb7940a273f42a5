//! The server's one error type. Each variant stands for an HTTP status.

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why a request failed. No message quotes what is stored, because some are logged.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Invalid(String),
    #[error("the key is missing, unknown or revoked; send `Authorization: Bearer KEY`")]
    Unauthorised,
    /// Holds the verb, such as `read`. It is the same whether or not the dataset exists.
    #[error("this key may not {0} this dataset; ask for one that may")]
    Forbidden(&'static str),
    #[error("{0}")]
    NotFound(String),
    #[error("the request took too long; send it again")]
    Slow,
    #[error("{0}")]
    TooLarge(String),
    /// Holds the seconds to wait.
    #[error("there are too many requests; try again in {0} s")]
    TooMany(u64),
    /// Trying again may help. The cause is for the log, and not for the client.
    #[error("cannot use the database: {0}")]
    Unavailable(String),
    /// A fault of the server. The cause is for the log, and not for the client.
    #[error("{0}")]
    Internal(String),
}

impl Failure {
    pub(crate) fn invalid(problem: impl std::fmt::Display) -> Self {
        Self::Invalid(problem.to_string())
    }

    pub(crate) fn internal(error: impl std::error::Error) -> Self {
        Self::Internal(foreword_base::text::causes(&error))
    }
}

impl From<foreword_memory::Error> for Failure {
    fn from(error: foreword_memory::Error) -> Self {
        match error {
            foreword_memory::Error::Invalid(problem) => Self::Invalid(problem),
            other => Self::internal(other),
        }
    }
}
