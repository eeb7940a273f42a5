//! An *episode* is one piece of work: a request, the prompts that followed it up, and all that the
//! agent did for them. Its summary is what later sessions are told, in place of the turns.

mod changes;
mod hand_over;
mod split;
mod summary;

pub(crate) use hand_over::{Piece, last_pieces};
pub(crate) use split::Episode;
pub(crate) use summary::{Detail, as_one_line, shortened, with_answer};
