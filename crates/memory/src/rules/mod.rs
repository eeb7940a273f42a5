//! Learns from what recurs across sessions.
//!
//! Each journal gives [observations](Observation), which the graph files under their [`Subject`].
//! Whenever a subject has gained or lost one, [`join`] reads all of its observations, and gives its
//! rule and the fixes that no longer hold. Both steps are pure.

mod join;
mod observe;
mod rule;

pub use rule::{Evidence, Rule, RuleKind, Trigger};

pub(crate) use join::{Withdrawal, join, reconciled, rule_id};
pub(crate) use observe::{Observation, Observations, Subject, observe};
