//! The input of the snapshot's writer.

use crate::facts::Facts;
use crate::links::FileLinks;

/// One file as it enters a snapshot.
pub struct Entry<'a> {
    /// Relative to the repository, with `/` between folders.
    pub path: &'a str,
    /// As [`LanguageId::name`](crate::LanguageId::name) gives it.
    pub language: &'a str,
    /// A hash of the content, whatever its line ends.
    pub hash: [u8; 16],
    pub facts: Facts<'a>,
    pub links: &'a FileLinks,
}
