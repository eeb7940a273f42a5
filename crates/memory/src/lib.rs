//! Session memory. It knows no hook protocol and no parser.

mod redact;

pub use redact::{BadPattern, Redactor};
