//! The vectors that a model gave a store's entries, for recall by meaning.
//!
//! They are derived, but costly, so forgetting takes out single ones where it rebuilds the rest.

mod embed;
pub(crate) mod file;
mod model;

pub use model::Model;
