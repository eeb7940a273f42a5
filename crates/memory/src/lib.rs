//! Session memory: redaction, journals, promotion, recall and forgetting.
//!
//! - An [`Entry`] is one record: a note, a prompt, a tool call and so on.
//! - A [`Store`] is the folder of one [`Dataset`]. Its *journals* are the record, and all else in
//!   it is derived from them.
//! - *Promotion* derives a graph from the journals, and publishes a [`View`] of it, which is a
//!   memory-mapped inverted index. One short-lived [`Writer`] at a time does that.
//! - Hooks only append to journals and read the view, so they never wait for a writer.
//!
//! This crate knows no hook protocol and no parser. It is internal to foreword, and its interface
//! changes freely.

mod anchors;
mod brief;
mod dataset;
mod derive;
pub mod disk;
mod documents;
mod entry;
mod episode;
mod error;
mod excerpt;
mod expire;
mod failure;
mod forget;
mod graph;
mod ids;
mod journal;
mod model;
mod note_file;
mod notes;
mod outbox;
mod passages;
mod picture;
mod project;
mod promote;
mod recall;
mod records;
mod redact;
mod remask;
mod rules;
mod run;
mod scratch;
mod sessions;
mod speech;
mod store;
mod text;
mod time;
mod transfer;
mod vector_file;
mod vectors;
mod view;
mod vocabulary;
mod writer;

pub use anchors::{AnchorIndex, FileOnDisk};
pub use brief::{Brief, FileState, fix_hint, without_injected};
pub use dataset::Dataset;
pub use derive::{EntityKind, mentions};
pub use documents::PassageCounts;
pub use entry::{Anchor, Call, Concept, Entry, Kind};
pub use error::{Error, Result};
pub use excerpt::excerpt;
pub use expire::{AgeCheck, Retention};
pub use failure::{error_lines, error_of_failure, is_for_want_of_set_up, summary_lines};
pub use forget::{Needle, Quotes, Removal, Selection};
pub use ids::entry_id_for;
pub use model::EmbeddingModel;
pub use note_file::{note_file_name, parse_note_file, render_note_file};
pub use notes::{MAX_NOTE_BYTES, check_note_text, is_blank};
pub use outbox::{Delivery, Outbox, PendingRequests, Provenance, Upload, UploadBatch};
pub use picture::picture;
pub use project::stored_project_id;
pub use recall::{
    EntryPostings, ExternalIndex, Filter, Hit, IndexSize, Near, gist_of, recall_external,
};
pub use redact::{BadPattern, RULES_VERSION, Redactor};
pub use rules::{Evidence, Rule, RuleKind, Trigger};
pub use run::{Ecosystem, Invocation, Outcome, Purpose};
pub use sessions::{Injected, SessionState, SessionStates};
pub use speech::{asks_to_resume, purposes_asked_for};
pub use store::{Store, Stores};
pub use text::{OMISSION, head_and_tail, one_line, without_colours};
pub use time::{BadTime, Time};
pub use transfer::{ImportCounts, MAX_IMPORT_BYTES, SessionImport, StagedImport};
pub use view::{Freshness, View};
pub use vocabulary::parse_vocabulary;
pub use writer::Writer;
