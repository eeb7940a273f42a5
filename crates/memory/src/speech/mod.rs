//! Reads prompts and answers by their wording alone: what a prompt is for, and which sentences of
//! either say the most. The word lists are English. In another language each prompt is a new
//! request, and its start stands for it.

mod corrections;
mod gists;
mod prompts;
mod words;

pub use prompts::{asks_to_resume, purposes_asked_for};

pub(crate) use corrections::Correction;
pub(crate) use gists::{answer_gist, left_to_do, request_gist, request_lines};
pub(crate) use prompts::{is_follow_up, is_pleasantry};
pub(crate) use words::words_of;
