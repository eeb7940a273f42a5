//! Session memory: redaction, journals, promotion, recall and forgetting.
//!
//! Hooks append to journals and read a published view. One short-lived [`Writer`] at a time turns
//! the first into the second. This crate knows no hook protocol and no parser.

mod anchors;
mod brief;
pub mod disk;
mod entry;
mod error;
mod failure;
mod forget;
mod journal;
mod needle;
mod notes;
mod outbox;
mod picture;
mod promote;
mod recall;
mod records;
mod redact;
mod sessions;
mod store;
mod text;
mod time;
mod transfer;
mod vectors;
mod view;
mod vocabulary;

pub use anchors::{Code, Current};
pub use brief::{Brief, excerpt, fix_hint, without_injected};
pub use entry::{Anchor, Call, Concept, Entry, Kind};
pub use error::{Error, Result};
pub use failure::{error_in, error_of_failure};
pub use forget::{Plan, Quotes, Selection};
pub use needle::Needle;
pub use notes::{MAX_NOTE_BYTES, Passages};
pub use outbox::{Outbox, PendingRequests, UploadBatch};
pub use picture::picture;
pub use promote::{Retention, Thing, Writer, mentions};
pub use recall::{Filter, Hit, Near, Outside, Postings, Size, recall_outside};
pub use redact::{BadPattern, Redactor};
pub use sessions::{Session, Sessions, Told};
pub use store::{Dataset, Store, Stores, project_id, stored_project_id};
pub use text::{capped, one_line, without_colours};
pub use time::{BadTime, Time};
pub use transfer::{Imported, parse_import};
pub use vectors::Model;
pub use view::{Freshness, View};
pub use vocabulary::parse_vocabulary;
