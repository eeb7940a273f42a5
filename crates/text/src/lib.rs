//! What a search by words needs: one tokenizer, postings and BM25. It does no I/O.
//!
//! This crate is internal to foreword, and its interface changes freely.

mod tokenizer;

pub use tokenizer::{Class, Tokenizer, is_unspaced, parts, phrase_key};
