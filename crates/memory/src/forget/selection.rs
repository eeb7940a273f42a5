//! What the user asked to have forgotten.

use super::needle::Needle;
use crate::entry::Entry;

/// An entry must meet every condition that is set.
#[derive(Default)]
pub struct Selection {
    /// If not empty, its id must be one of these.
    pub ids: Vec<String>,
    pub matching: Option<Needle>,
    pub session: Option<String>,
    pub tag: Option<String>,
    /// Keeps the entries, and replaces only the matching text.
    pub mask: bool,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.ids.is_empty()
            && self.matching.is_none()
            && self.session.is_none()
            && self.tag.is_none()
    }

    pub fn chooses(&self, entry: &Entry) -> bool {
        (self.ids.is_empty() || self.ids.contains(&entry.id))
            && self
                .session
                .as_ref()
                .is_none_or(|session| *session == entry.session)
            && self.tag.as_ref().is_none_or(|tag| entry.tags.contains(tag))
            && self
                .matching
                .as_ref()
                .is_none_or(|needle| needle.mask(entry).is_some())
    }

    /// The text to mask, if entries are masked instead of removed.
    pub(super) fn needle_to_mask(&self) -> Option<&Needle> {
        if self.mask {
            self.matching.as_ref()
        } else {
            None
        }
    }
}
