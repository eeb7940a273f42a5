//! What the operations that change a store share.

use crate::NotFound;
use crate::notices::Notices;
use foreword_memory::{Error, Writer};

/// Promotes what was just written. A failure is only a warning, because the journal is the record
/// and recall reads it too.
pub(super) fn promote_or_warn(writer: &mut Writer, notices: &mut dyn Notices) {
    if let Err(error) = writer.promote() {
        notices.warn(format!("{:#}", anyhow::Error::from(error)));
    }
}

/// Turns an unknown id into [`NotFound`], and leaves other errors as they are.
pub(super) fn not_found_if_unknown_id(error: Error) -> anyhow::Error {
    match error {
        Error::NoSuchId(_) => NotFound(error.to_string()).into(),
        other => other.into(),
    }
}
