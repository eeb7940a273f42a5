//! What a search by words needs: one tokenizer, postings and BM25. It does no I/O.
//!
//! This crate is internal to foreword, and its interface changes freely.

mod identifier;
mod tokenizer;

pub use identifier::{Profile, split_identifier};
pub use tokenizer::{Class, Tokenizer, is_unspaced, parts, phrase_key};
