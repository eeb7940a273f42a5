//! The one error that callers tell from the others.

/// The named thing does not exist. A command exits with status 1 on it, and 2 on other errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotFound(pub String);
