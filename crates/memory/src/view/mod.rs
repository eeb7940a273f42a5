//! The recall view: what readers use, without a lock and without sled.
//!
//! A store's view has up to three layers, each a *segment*. The writer publishes a large `base` and
//! a small `recent` segment, and a reader builds a third from the journals that have grown since.
//! Each layer holds whole journals, and hides their older copies in the layers below. A segment of
//! its own holds the rules.

mod builder;
pub(crate) mod keys;
mod layer;
mod open;
mod published;
mod segment;
mod writer;

pub use open::{Freshness, View};

pub(crate) use builder::SegmentBuilder;
pub(crate) use layer::Layer;
pub(crate) use published::Published;
pub(crate) use segment::{Doc, Segment, VERSION};
pub(crate) use writer::SegmentWriter;
