//! Finds entries: by a query in words, or by listing them.
//!
//! A search has four steps. [`query`] turns the text into terms, which [`widen`] adds to from a
//! vocabulary. [`seeds`] finds the best matches by words alone. The store, which is the view
//! ([`search`]) or an [`external`] index, adds the entries around those. Then [`rank`] scores these
//! candidates, and [`hits`] takes the best. A [`long_text`] takes several searches, one for each
//! of its [`requests`].
//!
//! [`episodes`] are ranked apart, and [`on_code`] follows the links from the code that the query is
//! about. [`merge`] makes one list of all three.

mod browse;
mod episodes;
mod external;
mod filter;
mod hits;
mod long_text;
mod merge;
mod on_code;
mod period;
mod query;
mod rank;
mod requests;
mod search;
mod seeds;
mod widen;

pub use external::{EntryPostings, ExternalIndex, IndexSize, recall_external};
pub use filter::{Filter, Near};
pub use hits::Hit;
pub use requests::gist_of;
