//! Removes entries so that their bytes are in no file of ours.
//!
//! A [`Selection`] chooses entries. What repeats or quotes those is *related*, and goes too. An
//! entry of one store may be quoted in another, so each step is done in all stores before the next:
//!
//! 1. [`Store::choose`](crate::Store::choose) collects the [`Quotes`] of the chosen entries.
//! 2. [`Store::plan`](crate::Store::plan) gives a [`Removal`] that can be shown.
//! 3. [`Writer::forget_related`](crate::Writer::forget_related) removes the related entries.
//! 4. [`Writer::forget`](crate::Writer::forget) removes the rest.
//!
//! The graph and the view are deleted and built again, because sled keeps what is removed from it.

mod apply;
mod needle;
mod plan;
mod quotes;
mod selection;
mod straddling;
mod summaries;

pub use needle::Needle;
pub use plan::Removal;
pub use quotes::Quotes;
pub use selection::Selection;
