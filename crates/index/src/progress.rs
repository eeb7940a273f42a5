//! How fetching and indexing tell their caller how far they are.

/// Is called with a step, how much of it is done, and how much there is in all, or 0 if that is
/// unknown. Several threads may call it at once.
pub type Progress<'a> = &'a (dyn Fn(Phase, usize, usize) + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Another process is indexing the same work tree, or fetching the same URL.
    Waiting,
    /// Counted in bytes.
    Fetching,
    /// Counted in files.
    Parsing,
    /// Counted in files.
    Resolving,
    /// Reading the transcripts of agents. Counted in sessions.
    Importing,
}
