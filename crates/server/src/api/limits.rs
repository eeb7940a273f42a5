//! The limits on a request that several parts of the server, or its clients, keep to.

pub(crate) const MAX_BODY_BYTES: usize = 8 << 20;
/// The most memories in a batch, and the most ids to forget at once.
pub const MAX_BATCH: usize = 1000;
/// The highest `limit` of a search or a question.
pub const MAX_RESULTS: usize = 200;
