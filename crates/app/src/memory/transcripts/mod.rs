//! Imports the sessions that agents have recorded on the disk: [`find`] picks this project's, and
//! [`replay`] gives their events to the same capture as the hook does.

mod find;
mod import;
mod replay;

pub use import::{ImportedSessions, count_transcripts, import_rejections, import_transcripts};
