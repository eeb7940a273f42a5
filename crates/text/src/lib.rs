//! What a search by words needs: one tokenizer, posting lists and BM25. It does no I/O, and knows
//! nothing of what is searched: a document is a number, and a term is a hash.
//!
//! ```
//! use foreword_text::{Bm25, PostingLists, Tokenizer, idf};
//!
//! let documents = ["fn load_cart()", "Uploads are retried twice."];
//! let mut tokenizer = Tokenizer::default();
//! let mut lists = PostingLists::default();
//! for (doc, text) in (0..).zip(documents) {
//!     tokenizer.for_each_term(text, |term, _| lists.add(term, doc));
//! }
//!
//! let bm25 = Bm25 { k1: 1.2, b: 0.75 };
//! let mut scores = [0.0; 2];
//! tokenizer.for_each_term("retrying an upload", |term, _| {
//!     let postings = lists.get(term);
//!     bm25.add_scores(&mut scores, postings, idf(2.0, postings.len() as f32));
//! });
//! assert!(scores[1] > scores[0]);
//! ```
//!
//! This crate is internal to foreword, and its interface changes freely.

mod bm25;
mod english;
mod identifier;
mod postings;
mod tokenizer;

pub use bm25::{Bm25, idf};
pub use identifier::{Profile, split_identifier};
pub use postings::{FlatLists, Posting, PostingLists, PostingTable, count_in};
pub use tokenizer::{TermClass, Tokenizer, is_unspaced, phrase_key};
