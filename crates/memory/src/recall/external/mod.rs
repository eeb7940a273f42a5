//! Recall from an index that another store keeps, such as a database.
//!
//! That store numbers its entries in the order in which they came; an entry's number is its
//! *position*. It holds entries by position and lists by key, and knows nothing of what the lists
//! mean.
//! The candidates drawn from it are ranked as those of the view are.

mod index;
mod reader;
mod search;

pub use index::{EntryPostings, ExternalIndex, IndexSize};
pub use search::recall_external;
