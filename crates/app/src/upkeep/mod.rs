//! The work that a hook leaves to a detached child, so that no agent waits for it: promoting
//! journals, shipping them to the team, and updating the snapshot.

mod run;
mod work;

pub use run::run;
pub use work::Work;
