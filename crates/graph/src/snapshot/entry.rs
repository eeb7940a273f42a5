//! The input of the snapshot's writer.

use crate::LanguageId;
use crate::facts::Facts;
use crate::links::FileLinks;

/// One file as it enters a snapshot.
pub struct SnapshotEntry<'a> {
    /// Relative to the repository, with `/` between folders.
    pub path: &'a str,
    pub language: LanguageId,
    /// A hash of the content, whatever its line ends.
    pub hash: [u8; 16],
    pub facts: Facts<'a>,
    pub links: &'a FileLinks,
}
