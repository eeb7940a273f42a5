//! The languages: for each, an extractor, a module locator and data about its library.
//!
//! Nothing here touches the disk, and an extractor sees one file alone.

// The shared parts serve all languages, so a build with fewer leaves some of them unused.
#![cfg_attr(not(feature = "all"), allow(unused))]

#[cfg(feature = "components")]
mod component;
pub mod family;
mod file_flags;
pub mod framework;
mod hash;
mod language;
mod lower;
mod manifest;
#[cfg(feature = "markdown")]
mod markdown;
#[cfg(feature = "python")]
mod python;
pub mod query_based;
#[cfg(feature = "rust")]
mod rust;
mod source;
mod strings;
mod syntax;
#[cfg(feature = "typescript")]
mod typescript;

pub use file_flags::file_flags;
pub use language::{FAMILIES, Language, is_manifest};
pub use source::{MAX_FILE_BYTES, content_hash, text_of};
pub use strings::{Strings, split_login};

use foreword_graph::FileFlags;
use foreword_graph::facts::{Builder, FileFacts, Summary};

/// Raised whenever the same files would give different facts or edges.
pub const VERSION: u32 = 8;

/// The stack that a thread needs to extract and resolve the most deeply nested code allowed.
pub const STACK_BYTES: usize = 32 << 20;

/// Reads one file. Any bytes are fine: the summary says why a file was skipped or is partial.
pub fn extract(language: Language, bytes: &[u8]) -> FileFacts {
    extract_keeping(Strings::Usual, language, bytes)
}

/// As [`extract`], for facts that will be stored.
pub fn extract_keeping(strings: Strings, language: Language, bytes: &[u8]) -> FileFacts {
    match source::decode(bytes) {
        Ok(text) if source::is_minified(&text) => skipped("minified"),
        Ok(text) => language
            .extract(&text, strings)
            .unwrap_or_else(|| skipped("too hard to parse")),
        Err(reason) => skipped(&reason),
    }
}

/// The facts of a file that is listed but not parsed.
pub fn skipped(reason: &str) -> FileFacts {
    let mut builder = Builder::new(Summary {
        flags: FileFlags::SKIPPED,
        ..Summary::default()
    });
    builder.summary.problem = builder.intern(reason);
    builder.finish()
}

/// The facts of a file over [`MAX_FILE_BYTES`], for a caller that would rather not read it.
pub fn too_large() -> FileFacts {
    skipped(&source::too_large())
}
