//! Import and export, as JSON Lines.
//!
//! An import is all or nothing, and holds only a small part of its file in memory. It has two
//! steps. [`StagedImport`] checks and masks each [`line`] and puts it in a temporary file, without
//! the store's lock, since its input may be a slow pipe. Under the lock, [`repeats`] then finds the
//! ids that are taken, and [`import`] writes the other entries into new journals.
//!
//! The [`sessions`] of agents' transcripts go where the hook would have put them.

mod export;
mod import;
mod import_log;
mod line;
mod repeats;
mod sessions;
mod staged;

pub use import::ImportCounts;
pub use sessions::SessionImport;
pub use staged::{MAX_IMPORT_BYTES, StagedImport};
