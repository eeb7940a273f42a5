//! A manifest as the indexer hands it over.

/// A file for which [`crate::is_manifest`] holds.
#[derive(Clone, Copy)]
pub struct Manifest<'a> {
    pub path: &'a str,
    pub text: &'a str,
}
