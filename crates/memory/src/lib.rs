//! Session memory: redaction, journals, promotion, recall and forgetting.
//!
//! Hooks append to journals and read a published view. One short-lived [`Writer`] at a time turns
//! the first into the second. This crate knows no hook protocol and no parser.

mod anchors;
mod brief;
mod disk;
mod entry;
mod error;
mod failure;
mod forget;
mod journal;
mod notes;
mod picture;
mod promote;
mod recall;
mod redact;
mod sessions;
mod store;
mod text;
mod time;
mod transfer;
mod view;
mod words;

pub use anchors::{Code, Current};
pub use brief::{Brief, excerpt, fix_hint, without_injected};
pub use entry::{Anchor, Call, Entry, Kind};
pub use error::{Error, Result};
pub use failure::{error_in, error_of_failure};
pub use forget::{Needle, Plan, Quotes, Selection};
pub use notes::{MAX_NOTE_BYTES, Passages};
pub use picture::picture;
pub use promote::{Retention, Thing, Writer, mentions};
pub use recall::{Filter, Hit};
pub use redact::{BadPattern, Redactor};
pub use sessions::{Session, Sessions, Told};
pub use store::{Dataset, Store, Stores, project_id, stored_project_id};
pub use text::{capped, one_line, without_colours};
pub use time::{BadTime, Time};
pub use transfer::{Imported, parse_import};
pub use view::{Freshness, View};
