//! Git repositories, read with `gix`. Nothing is checked out, and no hook or filter runs.

mod details;
mod lookup;
mod repository;
mod revision;
mod url;

pub use details::GitDetails;
pub use repository::Repository;
pub use revision::{BlobReader, Revision};
pub use url::without_credentials;
